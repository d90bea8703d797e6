#pragma once

#include <memory>

namespace skulk {

class Renderer;

/// What draws the visibility map.
enum class Backend {
  kAuto,  ///< OpenGL on a hardware renderer, and vector code otherwise.
  kGl,    ///< OpenGL, even on a software renderer.
  kCpu,   ///< Vector code.
};

/// Logs what it picked and why. For kGl, throws GpuError if there is no usable OpenGL.
[[nodiscard]] std::shared_ptr<Renderer> make_renderer(Backend backend);

}  // namespace skulk
