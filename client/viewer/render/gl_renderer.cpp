#include "client/viewer/render/gl_renderer.hpp"

#include <cstddef>

#include "server/gl/program.hpp"
#include "shaders/sources.hpp"

namespace skulk::viewer {
namespace {

/// As in shaders/view.
enum Uniform : GLint { kCentre, kZoom, kWindow, kScale, kSharpness, kMin, kMax, kFaint, kFull };

gl::Program link_view(const char* name, const char* vertex, const char* fragment) {
  return gl::link_program({{"camera", GL_VERTEX_SHADER, shaders::kViewCameraVert},
                           {name, GL_VERTEX_SHADER, vertex},
                           {name, GL_FRAGMENT_SHADER, fragment}});
}

/// `size` is a number of floats, or GL_BGRA for a colour.
struct Attribute {
  GLint size;
  std::size_t offset;
};

void lay_out(const gl::VertexArray& layout, std::initializer_list<Attribute> attributes) {
  GLuint location = 0;
  for (const Attribute& attribute : attributes) {
    const bool colour = attribute.size == GL_BGRA;
    glEnableVertexArrayAttrib(layout.id(), location);
    glVertexArrayAttribFormat(layout.id(), location, attribute.size,
                              colour ? GL_UNSIGNED_BYTE : GL_FLOAT, colour ? GL_TRUE : GL_FALSE,
                              attribute.offset);
    glVertexArrayAttribBinding(layout.id(), location++, 0);
  }
}

template <class Item>
void upload(const gl::Buffer& buffer, const std::vector<Item>& items) {
  glNamedBufferData(buffer.id(), items.size() * sizeof(Item), items.data(), GL_DYNAMIC_DRAW);
}

std::array<float, 4> premultiplied(draw::Colour colour) {
  const std::uint32_t pixel = pixel_of(colour);
  const auto channel = [&](int shift) { return static_cast<float>(pixel >> shift & 255) / 255; };
  return {channel(16), channel(8), channel(0), channel(24)};
}

void set_uniform(Uniform uniform, Vec2 value) {
  glUniform2f(uniform, static_cast<float>(value.x), static_cast<float>(value.y));
}

}  // namespace

GpuMesh& GpuMesh::load(const std::shared_ptr<const Mesh>& mesh) {
  if (mesh == mesh_) return *this;
  mesh_ = mesh;
  upload(vertices_, mesh->vertices);
  upload(marks_, mesh->marks);
  rasters_.clear();
  for (const draw::Raster& raster : mesh->rasters) {
    const GLuint cells = rasters_.emplace_back(GL_TEXTURE_2D).id();
    glTextureStorage2D(cells, 1, GL_R8, raster.columns, raster.rows());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTextureSubImage2D(cells, 0, 0, 0, raster.columns, raster.rows(), GL_RED, GL_UNSIGNED_BYTE,
                        raster.cells.data());
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
      glTextureParameteri(cells, filter, GL_NEAREST);
    }
  }
  return *this;
}

GlRenderer::GlRenderer()
    : raster_(link_view("raster", shaders::kViewRasterVert, shaders::kViewRasterFrag)),
      fill_(link_view("fill", shaders::kViewFillVert, shaders::kViewFillFrag)),
      mark_(link_view("mark", shaders::kViewMarkVert, shaders::kViewMarkFrag)) {
  lay_out(fill_layout_, {{2, offsetof(FillVertex, place)},
                         {GL_BGRA, offsetof(FillVertex, colour)},
                         {GL_BGRA, offsetof(FillVertex, hatch_colour)},
                         {4, offsetof(FillVertex, hatch_spacing)}});
  lay_out(mark_layout_, {{4, offsetof(MarkInstance, from)},
                         {4, offsetof(MarkInstance, world_radius)},
                         {4, offsetof(MarkInstance, dash)},
                         {GL_BGRA, offsetof(MarkInstance, fill)},
                         {GL_BGRA, offsetof(MarkInstance, edge)}});
  glVertexArrayBindingDivisor(mark_layout_.id(), 0, 1);
}

void GlRenderer::begin_frame(Vec2 pixels, double scale, draw::Colour background) {
  pixels_ = pixels;
  scale_ = static_cast<float>(scale);
  draw_calls_ = 0;
  glViewport(0, 0, static_cast<int>(pixels.x), static_cast<int>(pixels.y));
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glClearBufferfv(GL_COLOR, 0, premultiplied(background).data());
}

void GlRenderer::use(const gl::Program& program, const Mesh& mesh, const draw::Camera& camera) {
  glUseProgram(program.id());
  set_uniform(kCentre, camera.centre - mesh.origin);
  set_uniform(kZoom, {camera.zoom, camera.y_down ? -camera.zoom : camera.zoom});
  set_uniform(kWindow, camera.window);
  ++draw_calls_;
}

void GlRenderer::render(const GpuMesh& buffers, const draw::Camera& camera) {
  const Mesh& mesh = *buffers.mesh_;
  const auto use_shapes = [&](const gl::Program& program, const gl::VertexArray& layout,
                              const gl::Buffer& buffer, GLsizei stride) {
    use(program, mesh, camera);
    glUniform1f(kScale, scale_);
    glUniform1f(kSharpness, static_cast<float>(pixels_.x / camera.window.x));
    glVertexArrayVertexBuffer(layout.id(), 0, buffer.id(), 0, stride);
    glBindVertexArray(layout.id());
  };
  if (!mesh.vertices.empty()) {
    use_shapes(fill_, fill_layout_, buffers.vertices_, sizeof(FillVertex));
    glDrawArrays(GL_TRIANGLES, 0, std::ssize(mesh.vertices));
  }
  for (std::size_t i = 0; i < mesh.rasters.size(); ++i) {
    const draw::Raster& raster = mesh.rasters[i];
    use(raster_, mesh, camera);
    set_uniform(kMin, raster.box.min);
    set_uniform(kMax, raster.box.max);
    glUniform4fv(kFaint, 1, premultiplied(raster.ramp.faint).data());
    glUniform4fv(kFull, 1, premultiplied(raster.ramp.full).data());
    glBindTextureUnit(0, buffers.rasters_[i].id());
    glBindVertexArray(no_layout_.id());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
  if (!mesh.marks.empty()) {
    use_shapes(mark_, mark_layout_, buffers.marks_, sizeof(MarkInstance));
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, std::ssize(mesh.marks));
  }
}

}  // namespace skulk::viewer
