#include "server/gl/context.hpp"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glew.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <vector>

#include "server/engine/core/error.hpp"

namespace skulk::gl {
namespace {

void check_egl(bool succeeded, std::string_view action) {
  if (!succeeded) throw GpuError(fmt::format("cannot {} (EGL error {:#x})", action, eglGetError()));
}

template <typename Function>
Function egl_extension(const char* name) {
  const auto function = reinterpret_cast<Function>(eglGetProcAddress(name));
  if (function == nullptr) throw GpuError(fmt::format("no EGL driver offers {}", name));
  return function;
}

std::vector<EGLDeviceEXT> list_devices() {
  const auto query = egl_extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT");
  std::vector<EGLDeviceEXT> devices(64);
  EGLint count = 0;
  check_egl(query(static_cast<EGLint>(devices.size()), devices.data(), &count), "list devices");
  if (count == 0) throw GpuError("EGL has no device");
  devices.resize(count);
  return devices;
}

/// Checks without loading the device's driver, which is slow to load and stays in memory.
bool admits_to_software(EGLDeviceEXT device) {
  const auto query = egl_extension<PFNEGLQUERYDEVICESTRINGEXTPROC>("eglQueryDeviceStringEXT");
  const char* extensions = query(device, EGL_EXTENSIONS);
  return extensions != nullptr &&
         std::string_view(extensions).find("EGL_MESA_device_software") != std::string_view::npos;
}

}  // namespace

void load_functions() {
  static std::once_flag once;
  std::call_once(once, [] {
    glewExperimental = GL_TRUE;
    // GLEW looks for an X display only after it has loaded the functions.
    const GLenum result = glewInit();
    if (result != GLEW_OK && result != GLEW_ERROR_NO_GLX_DISPLAY) {
      throw GpuError(fmt::format("cannot load OpenGL's functions (GLEW error {})", result));
    }
  });
}

Context::Context(Devices devices) : context_(nullptr, Close{}) {
  const std::vector<EGLDeviceEXT> all = list_devices();
  if (devices.index >= all.size()) {
    throw GpuError(
        fmt::format("EGL has no device {}: its last is {}", *devices.index, all.size() - 1));
  }
  std::map<std::size_t, std::string> faults;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (devices.index.value_or(i) == i) faults[i] = "is a software renderer";
  }
  for (const bool hardware : {true, false}) {
    if (!hardware && !devices.allows_software) break;
    for (auto& [i, fault] : faults) {
      if (hardware && admits_to_software(all[i])) continue;
      try {
        open(all[i]);
        if (!hardware || is_hardware()) return;
      } catch (const GpuError& error) {
        fault = error.what();
      }
    }
  }
  std::vector<std::string> lines;
  lines.reserve(faults.size());
  for (const auto& [i, fault] : faults) lines.push_back(fmt::format("EGL device {} {}", i, fault));
  throw GpuError(fmt::format("{}", fmt::join(lines, "; ")));
}

bool Context::is_hardware() const {
  // Mesa also falls back on these for a graphics card that it has no driver for.
  constexpr std::array kSoftware{"llvmpipe",    "softpipe", "swrast",
                                 "SwiftShader", "LLVMPIPE", "Basic Render Driver"};
  return std::ranges::none_of(
      kSoftware, [&](const char* name) { return renderer_.find(name) != std::string::npos; });
}

void Context::open(void* device) {
  context_.reset();
  // The display is never terminated: EGL gives the whole process one for each device, and keeps no
  // count of its users.
  EGLDisplay display = egl_extension<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT")(
      EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  check_egl(eglInitialize(display, nullptr, nullptr), "be initialised");
  check_egl(eglBindAPI(EGL_OPENGL_API), "run desktop OpenGL");

  // Without reset notification, a driver may render garbage or end the process after a reset.
  constexpr std::array<EGLint, 9> kAttributes{EGL_CONTEXT_MAJOR_VERSION,
                                              4,
                                              EGL_CONTEXT_MINOR_VERSION,
                                              5,
                                              EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                              EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                              EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                              EGL_LOSE_CONTEXT_ON_RESET,
                                              EGL_NONE};
  context_ = {eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, kAttributes.data()),
              Close{display}};
  check_egl(context_ != nullptr, "make an OpenGL 4.5 context");
  check_egl(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context_.get()),
            "draw without a window");
  load_functions();
  renderer_ = reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

void Context::Close::operator()(void* context) const {
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display, context);
  eglReleaseThread();
}

void check_errors(std::string_view action) {
  if (eglGetCurrentContext() == EGL_NO_CONTEXT || glGetGraphicsResetStatus() != GL_NO_ERROR) {
    throw GpuError(fmt::format("cannot {} (the context is lost)", action));
  }
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  // A driver may hold a flag for each kind of error, and a lost context never runs out of them.
  for (int flags = 0; flags < 8 && glGetError() != GL_NO_ERROR; ++flags) {
  }
  throw GpuError(fmt::format("cannot {} (OpenGL error {:#x})", action, error));
}

}  // namespace skulk::gl
