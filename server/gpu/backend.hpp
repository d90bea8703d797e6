#pragma once

#include <functional>
#include <memory>
#include <optional>

namespace skulk {

class Renderer;

/// What draws the visibility map.
enum class Backend {
  kAuto,  ///< For each draw, the faster of the CPU and OpenGL on a hardware renderer.
  kGpu,   ///< Like kAuto, but there must be a hardware renderer.
  kGl,    ///< OpenGL, even on a software renderer.
  kCpu,   ///< SIMD code on the CPU.
};

/// Callbacks from a renderer, called on any thread. Either may be empty.
struct RenderEvents {
  std::function<void(double seconds)> drew;
  std::function<void()> gl_failed;
};

/// Logs the chosen back end and the reason. Throws GpuError if there is no usable OpenGL, for kGl,
/// kGpu, or kAuto with a `gpu`, which is an index among EGL's devices. The renderer recovers from
/// later OpenGL failures.
[[nodiscard]] std::shared_ptr<Renderer> make_renderer(Backend backend,
                                                      const RenderEvents& events = {},
                                                      std::optional<std::size_t> gpu = {});

}  // namespace skulk
