#include "server/gpu/backend.hpp"

#include <spdlog/spdlog.h>

#include <string_view>

#include "server/engine/core/error.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "server/gpu/gl_renderer.hpp"

namespace skulk {
namespace {

std::shared_ptr<Renderer> picked(std::shared_ptr<Renderer> renderer, std::string_view reason) {
  spdlog::info("back end {}: {}", renderer->description(), reason);
  return renderer;
}

}  // namespace

std::shared_ptr<Renderer> make_renderer(Backend backend) {
  if (backend == Backend::kCpu) return picked(std::make_shared<CpuRenderer>(), "as asked");
  try {
    if (backend == Backend::kGl) {
      return picked(std::make_shared<GlRenderer>(gl::Devices::kAny), "as asked");
    }
    return picked(std::make_shared<GlRenderer>(gl::Devices::kHardware), "it is hardware");
  } catch (const GpuError& error) {
    if (backend == Backend::kGl) {
      throw GpuError(fmt::format(
          "the gl back end has no usable OpenGL: {}. Install a driver for EGL, or use the cpu one",
          error.what()));
    }
    return picked(std::make_shared<CpuRenderer>(),
                  fmt::format("no hardware OpenGL ({})", error.what()));
  }
}

}  // namespace skulk
