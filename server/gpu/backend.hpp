#pragma once

#include <functional>
#include <memory>

namespace skulk {

class Renderer;

/// What draws the visibility map.
enum class Backend {
  kAuto,  ///< OpenGL on a hardware renderer, and vector code otherwise.
  kGl,    ///< OpenGL, even on a software renderer.
  kCpu,   ///< Vector code.
};

/// What a renderer tells of its work, on any thread. Either may be empty.
struct RenderEvents {
  std::function<void(double seconds)> drew;
  std::function<void()> gl_failed;
};

/// Logs what it picked and why. For kGl, throws GpuError if there is no usable OpenGL.
/// OpenGL that fails later is recovered from.
[[nodiscard]] std::shared_ptr<Renderer> make_renderer(Backend backend,
                                                      const RenderEvents& events = {});

}  // namespace skulk
