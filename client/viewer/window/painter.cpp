#include "client/viewer/window/painter.hpp"

#include <cstddef>

#include "server/gl/program.hpp"
#include "shaders/sources.hpp"

namespace skulk::viewer {
namespace {

/// As in shaders/view.
enum Uniform : GLint { kCentre, kZoom, kWindow, kScale, kSharpness, kCorners, kFaint, kFull };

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
void upload(const gl::Buffer& buffer, std::span<const Item> items) {
  glNamedBufferData(buffer.id(), items.size_bytes(), items.data(), GL_DYNAMIC_DRAW);
}

std::array<float, 4> premultiplied(Colour colour) {
  const std::uint32_t pixel = pixel_of(colour);
  const auto channel = [&](int shift) { return static_cast<float>(pixel >> shift & 255) / 255; };
  return {channel(16), channel(8), channel(0), channel(24)};
}

void set_uniform(Uniform uniform, Vec2 value) {
  glUniform2f(uniform, static_cast<float>(value.x), static_cast<float>(value.y));
}

}  // namespace

Sheet& Sheet::load(const std::shared_ptr<const Sketch>& sketch) {
  if (sketch == sketch_) return *this;
  sketch_ = sketch;
  upload(corners_, sketch->corners());
  upload(marks_, sketch->marks());
  if (const std::optional<Raster>& raster = sketch->raster()) {
    const GLuint cells = cells_.emplace(GL_TEXTURE_2D).id();
    glTextureStorage2D(cells, 1, GL_R8, raster->columns, raster->rows);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTextureSubImage2D(cells, 0, 0, 0, raster->columns, raster->rows, GL_RED, GL_UNSIGNED_BYTE,
                        raster->cells.data());
    for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER}) {
      glTextureParameteri(cells, filter, GL_NEAREST);
    }
  }
  return *this;
}

Painter::Painter()
    : raster_(link_view("raster", shaders::kViewRasterVert, shaders::kViewRasterFrag)),
      fill_(link_view("fill", shaders::kViewFillVert, shaders::kViewFillFrag)),
      mark_(link_view("mark", shaders::kViewMarkVert, shaders::kViewMarkFrag)) {
  lay_out(corner_layout_, {{2, offsetof(Corner, place)},
                           {GL_BGRA, offsetof(Corner, colour)},
                           {1, offsetof(Corner, pattern)}});
  lay_out(mark_layout_, {{4, offsetof(Mark, from)},
                         {4, offsetof(Mark, world_radius)},
                         {3, offsetof(Mark, dash)},
                         {GL_BGRA, offsetof(Mark, fill)},
                         {GL_BGRA, offsetof(Mark, edge)}});
  glVertexArrayBindingDivisor(mark_layout_.id(), 0, 1);
}

void Painter::begin_frame(Vec2 pixels, double scale, Colour background) {
  pixels_ = pixels;
  scale_ = static_cast<float>(scale);
  draw_calls_ = 0;
  glViewport(0, 0, static_cast<int>(pixels.x), static_cast<int>(pixels.y));
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glClearBufferfv(GL_COLOR, 0, premultiplied(background).data());
}

void Painter::use(const gl::Program& program, const Sketch& sketch, const Camera& camera) {
  glUseProgram(program.id());
  set_uniform(kCentre, camera.centre - sketch.origin());
  set_uniform(kZoom, {camera.zoom, camera.y_down ? -camera.zoom : camera.zoom});
  set_uniform(kWindow, camera.window);
  ++draw_calls_;
}

void Painter::paint(const Sheet& sheet, const Camera& camera) {
  const Sketch& sketch = *sheet.sketch_;
  if (const std::optional<Raster>& raster = sketch.raster()) {
    use(raster_, sketch, camera);
    glUniform4f(kCorners, raster->min[0], raster->min[1], raster->max[0], raster->max[1]);
    glUniform4fv(kFaint, 1, premultiplied(raster->ramp.faint).data());
    glUniform4fv(kFull, 1, premultiplied(raster->ramp.full).data());
    glBindTextureUnit(0, sheet.cells_->id());
    glBindVertexArray(no_layout_.id());
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  }
  if (!sketch.corners().empty()) {
    use(fill_, sketch, camera);
    glUniform1f(kScale, scale_);
    glVertexArrayVertexBuffer(corner_layout_.id(), 0, sheet.corners_.id(), 0, sizeof(Corner));
    glBindVertexArray(corner_layout_.id());
    glDrawArrays(GL_TRIANGLES, 0, std::ssize(sketch.corners()));
  }
  if (!sketch.marks().empty()) {
    use(mark_, sketch, camera);
    glUniform1f(kScale, scale_);
    glUniform1f(kSharpness, static_cast<float>(pixels_.x / camera.window.x));
    glVertexArrayVertexBuffer(mark_layout_.id(), 0, sheet.marks_.id(), 0, sizeof(Mark));
    glBindVertexArray(mark_layout_.id());
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, std::ssize(sketch.marks()));
  }
}

}  // namespace skulk::viewer
