#include "server/gpu/fan_pipeline.hpp"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <memory>

#include "server/engine/core/error.hpp"
#include "server/gl/context.hpp"
#include "server/gl/program.hpp"
#include "shaders/sources.hpp"

namespace skulk {
namespace {

/// The index that ends one triangle fan and begins the next.
constexpr std::uint32_t kRestart = std::numeric_limits<std::uint32_t>::max();

std::size_t bytes_of(CellRect rect) { return sizeof(float) * rect.columns * rect.rows; }

}  // namespace

void FanPipeline::GrowingBuffer::reserve(std::size_t bytes, GLenum usage) {
  if (bytes <= capacity) return;
  capacity = 0;
  const std::size_t roomy = bytes + bytes / 2;
  glNamedBufferData(buffer.id(), static_cast<GLsizeiptr>(roomy), nullptr, usage);
  gl::check_errors("allocate a buffer");
  capacity = roomy;
}

template <typename Item>
void FanPipeline::GrowingBuffer::upload(const std::vector<Item>& items) {
  const std::size_t bytes = items.size() * sizeof(Item);
  reserve(bytes, GL_STREAM_DRAW);
  glNamedBufferSubData(buffer.id(), 0, static_cast<GLsizeiptr>(bytes), items.data());
}

FanPipeline::FanPipeline()
    : program_(gl::link_program({
          {"fan.vert", GL_VERTEX_SHADER, shaders::kFanVert},
          {"fan.frag", GL_FRAGMENT_SHADER, shaders::kFanFrag},
          {"field_of_view.frag", GL_FRAGMENT_SHADER, shaders::kFieldOfViewFrag},
          {"range.frag", GL_FRAGMENT_SHADER, shaders::kRangeFrag},
          {"intensity.frag", GL_FRAGMENT_SHADER, shaders::kIntensityFrag},
      })) {
  glUseProgram(program_.id());

  glBindVertexArray(vertex_array_.id());
  glBindVertexBuffer(0, corner_buffer_.buffer.id(), 0, sizeof(Corner));
  glVertexAttribFormat(0, 2, GL_FLOAT, GL_FALSE, offsetof(Corner, x));
  glVertexAttribIFormat(1, 1, GL_UNSIGNED_INT, offsetof(Corner, fan_index));
  for (const GLuint attribute : {0, 1}) {
    glVertexAttribBinding(attribute, 0);
    glEnableVertexAttribArray(attribute);
  }
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, index_buffer_.buffer.id());
  glBindBuffer(GL_PIXEL_PACK_BUFFER, read_buffer_.buffer.id());
  glBindFramebuffer(GL_FRAMEBUFFER, target_.id());

  glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
  glEnable(GL_SCISSOR_TEST);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  glEnable(GL_DEPTH_TEST);  // fan.vert says why.
  glDepthFunc(GL_GREATER);
  glClearDepth(0);
  gl::check_errors("set up drawing");
}

void FanPipeline::draw(std::span<const Fan* const> fans, CellRect page, CellRect window) {
  fit_target(page);
  upload(fans, {static_cast<double>(page.column), static_cast<double>(page.row)});
  glViewport(0, 0, page.columns, page.rows);
  glUniform2f(0, static_cast<float>(page.columns), static_cast<float>(page.rows));
  glScissor(window.column, window.row, window.columns, window.rows);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glDrawElements(GL_TRIANGLE_FAN, static_cast<GLsizei>(indices_.size()), GL_UNSIGNED_INT, nullptr);
  gl::check_errors("draw the fans");
}

void FanPipeline::read(std::span<const CellRect> rects,
                       const std::function<void(const float*)>& use) {
  std::size_t total = 0;
  for (const CellRect rect : rects) total += bytes_of(rect);
  read_buffer_.reserve(total, GL_STREAM_READ);

  // Reads into a buffer are only queued, so the one wait for the device is in mapping it.
  std::size_t offset = 0;
  for (const CellRect rect : rects) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset into a buffer as a pointer.
    void* const place = reinterpret_cast<void*>(offset);
    glReadPixels(rect.column, rect.row, rect.columns, rect.rows, GL_RED, GL_FLOAT, place);
    offset += bytes_of(rect);
  }
  const GLuint buffer = read_buffer_.buffer.id();
  bool intact = false;
  const auto unmap = [&](void*) { intact = glUnmapNamedBuffer(buffer) == GL_TRUE; };
  std::unique_ptr<void, decltype(unmap)> sums(
      glMapNamedBufferRange(buffer, 0, static_cast<GLsizeiptr>(total), GL_MAP_READ_BIT), unmap);
  gl::check_errors("read the map back");
  if (sums) use(static_cast<const float*>(sums.get()));
  sums.reset();
  gl::check_errors("read the map back");
  if (!intact) throw GpuError("the device lost the map while it was read back");
}

void FanPipeline::fit_target(CellRect page) {
  if (page.columns <= target_size_.columns && page.rows <= target_size_.rows) return;
  const CellRect size{.columns = std::max(page.columns, target_size_.columns),
                      .rows = std::max(page.rows, target_size_.rows)};
  target_size_ = {};
  glNamedRenderbufferStorage(sums_.id(), GL_R32F, size.columns, size.rows);
  glNamedRenderbufferStorage(depths_.id(), GL_DEPTH_COMPONENT24, size.columns, size.rows);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, sums_.id());
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depths_.id());
  gl::check_errors("allocate a target of a page's size");
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) {
    throw GpuError("the device cannot draw into a target of 32-bit floats");
  }
  target_size_ = size;
}

void FanPipeline::upload(std::span<const Fan* const> fans, Vec2 corner) {
  corners_.clear();
  indices_.clear();
  fans_.clear();
  const auto add_corner = [&](Vec2 place) {
    const Vec2 point = place - corner;
    indices_.push_back(corners_.size());
    corners_.push_back({static_cast<float>(point.x), static_cast<float>(point.y),
                        static_cast<std::uint32_t>(fans_.size())});
  };
  for (const Fan* each : fans) {
    const Fan& fan = *each;
    add_corner(fan.eye);
    for (const Vec2 point : fan.rim) add_corner(point);
    indices_.push_back(kRestart);
    for (const Polyline& margin : fan.margins) {
      std::ranges::for_each(margin, add_corner);
      indices_.push_back(kRestart);
    }
    const Vec2 eye = fan.eye - corner;
    fans_.push_back({static_cast<float>(eye.x), static_cast<float>(eye.y),
                     static_cast<float>(fan.heading.x), static_cast<float>(fan.heading.y),
                     fan.cos_half_fov, fan.inverse_range, fan.sign * fan.strength,
                     static_cast<std::int32_t>(fan.falloff), fan.radius, 0});
  }
  corner_buffer_.upload(corners_);
  index_buffer_.upload(indices_);
  fan_buffer_.upload(fans_);
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, fan_buffer_.buffer.id());
}

}  // namespace skulk
