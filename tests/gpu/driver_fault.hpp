#pragma once

#include <EGL/egl.h>
#include <GL/glew.h>

#include <functional>
#include <mutex>
#include <utility>

#include "server/gl/context.hpp"

namespace skulk::test {

/// Really destroys the calling thread's context.
inline void destroy_current_context() {
  EGLDisplay display = eglGetCurrentDisplay();
  EGLContext context = eglGetCurrentContext();
  eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display, context);
}

/// Gets onto a renderer's own thread in the middle of a draw, through GLEW's table of functions.
/// Make and destroy it while nothing draws.
class DriverFault {
 public:
  enum class Moment {
    kBeforeReading,  ///< The canvas is untouched.
    kAfterReading,   ///< The canvas has been drawn on.
  };

  DriverFault() {
    const gl::Context loads_the_table(gl::Devices::kAny);
    real_map = std::exchange(glMapNamedBufferRange, map);
    real_unmap = std::exchange(glUnmapNamedBuffer, unmap);
  }
  DriverFault(const DriverFault&) = delete;
  DriverFault& operator=(const DriverFault&) = delete;
  ~DriverFault() {
    glMapNamedBufferRange = real_map;
    glUnmapNamedBuffer = real_unmap;
    next = {};
  }

  /// Runs `fault` once, in the next draw.
  void in_next_draw(Moment moment, std::function<void()> fault) {
    const std::scoped_lock lock(mutex);
    next = {moment, std::move(fault)};
  }

 private:
  static void reach(Moment moment) {
    std::unique_lock lock(mutex);
    if (next.first != moment || !next.second) return;
    const std::function<void()> fault = std::exchange(next.second, nullptr);
    lock.unlock();
    fault();
  }

  static void* map(GLuint buffer, GLintptr offset, GLsizeiptr length, GLbitfield access) {
    reach(Moment::kBeforeReading);
    return real_map(buffer, offset, length, access);
  }

  static GLboolean unmap(GLuint buffer) {
    const GLboolean intact = real_unmap(buffer);
    reach(Moment::kAfterReading);
    return intact;
  }

  static inline PFNGLMAPNAMEDBUFFERRANGEPROC real_map = nullptr;
  static inline PFNGLUNMAPNAMEDBUFFERPROC real_unmap = nullptr;
  static inline std::mutex mutex;
  static inline std::pair<Moment, std::function<void()>> next;
};

}  // namespace skulk::test
