#pragma once

#include <string>

#include "server/engine/visibility/renderer.hpp"
#include "server/gpu/draw_queue.hpp"

namespace skulk {

/// Draws with OpenGL, on its own thread; calls from several threads share submissions. Keeps no
/// map, since a reset of the device loses its buffers: a call draws only the given fans, and copies
/// the tiles that they change to the canvas.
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
