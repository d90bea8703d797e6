#pragma once

#include <memory>
#include <vector>

#include "client/draw/camera.hpp"
#include "client/viewer/render/mesh.hpp"
#include "server/gl/handles.hpp"

namespace skulk::viewer {

/// A mesh in the GPU's memory.
class GpuMesh {
 public:
  /// Uploads the mesh, unless it is the one that was uploaded last.
  GpuMesh& load(const std::shared_ptr<const Mesh>& mesh);

 private:
  friend class GlRenderer;

  std::shared_ptr<const Mesh> mesh_;
  gl::Buffer vertices_, marks_;
  std::vector<gl::Texture> rasters_;
};

/// Renders meshes into the framebuffer that is bound.
class GlRenderer {
 public:
  GlRenderer();

  /// Clears the framebuffer. `scale` is that of all sizes that do not follow the zoom.
  void begin_frame(Vec2 pixels, double scale, draw::Colour background);

  /// Takes one draw call for all fills, then one for each raster, and then one for all strokes and
  /// markers. So only within each of these three do shapes keep the display list's order.
  void render(const GpuMesh& buffers, const draw::Camera& camera);

  /// Since begin_frame.
  [[nodiscard]] int draw_calls() const { return draw_calls_; }

 private:
  void use(const gl::Program& program, const Mesh& mesh, const draw::Camera& camera);

  gl::Program raster_, fill_, mark_;
  gl::VertexArray no_layout_, fill_layout_, mark_layout_;
  Vec2 pixels_;
  float scale_ = 1;
  int draw_calls_ = 0;
};

}  // namespace skulk::viewer
