#pragma once

#include <string>

#include "server/engine/visibility/renderer.hpp"
#include "server/gpu/draw_queue.hpp"

namespace skulk {

/// Draws with OpenGL, on its own thread; calls from several threads share submissions. Keeps no
/// map: a call draws only the given fans, and adds the tiles that they touch to the canvas.
class GlRenderer final : public Renderer {
 public:
  /// Throws GpuError if none of `devices` is usable.
  explicit GlRenderer(gl::Devices devices) : queue_(devices) {}

  /// Throws GpuError, which may leave the canvas partly drawn and so invalid.
  void draw(std::span<const Fan> fans, MapCanvas& canvas) override;
  [[nodiscard]] std::string description() const override;
  [[nodiscard]] DrawCounts counts() const { return queue_.counts(); }

 private:
  DrawQueue queue_;
};

}  // namespace skulk
