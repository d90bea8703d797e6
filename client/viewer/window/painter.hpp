#pragma once

#include <memory>
#include <optional>

#include "client/viewer/desk/camera.hpp"
#include "client/viewer/sketch/sketch.hpp"
#include "server/gl/handles.hpp"

namespace skulk::viewer {

/// A sketch in the GPU's memory.
class Sheet {
 public:
  /// Copies it, unless it is the one that it holds.
  Sheet& load(const std::shared_ptr<const Sketch>& sketch);
  Sheet& load(Sketch sketch) { return load(std::make_shared<const Sketch>(std::move(sketch))); }

 private:
  friend class Painter;

  std::shared_ptr<const Sketch> sketch_;
  gl::Buffer corners_, marks_;
  std::optional<gl::Texture> cells_;
};

/// Draws sheets into the framebuffer that is bound.
class Painter {
 public:
  Painter();

  /// Clears it. `scale` is that of all that does not follow the zoom.
  void begin_frame(Vec2 pixels, double scale, Colour background);
  void paint(const Sheet& sheet, const Camera& camera);

  /// Since begin_frame.
  [[nodiscard]] int draw_calls() const { return draw_calls_; }

 private:
  void use(const gl::Program& program, const Sketch& sketch, const Camera& camera);

  gl::Program raster_, fill_, mark_;
  gl::VertexArray no_layout_, corner_layout_, mark_layout_;
  Vec2 pixels_;
  float scale_ = 1;
  int draw_calls_ = 0;
};

}  // namespace skulk::viewer
