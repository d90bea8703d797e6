#include "server/gpu/fan_pipeline.hpp"

#include <algorithm>
#include <chrono>

#include "server/engine/core/error.hpp"
#include "server/gl/context.hpp"
#include "server/gl/program.hpp"
#include "shaders/sources.hpp"

namespace skulk {
namespace {

constexpr GLuint kSumsBinding = 4;
constexpr GLuint kReadbackBinding = 5;
/// GL promises that a range of a buffer can be bound at any multiple of this.
constexpr GLintptr kAlignment = 256;
/// GL promises 65,535 work groups along each side of a dispatch.
constexpr GLuint kGroupsPerRow = 32'768;
constexpr std::chrono::nanoseconds kLongestDraw = std::chrono::seconds(20);

GLsizeiptr bytes_of(std::size_t tiles) {
  return static_cast<GLsizeiptr>(tiles * sizeof(VisibilityMap::Tile));
}

void wait_for_device() {
  GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  const GLenum result = glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, kLongestDraw.count());
  glDeleteSync(fence);
  gl::check_errors("draw the fans");
  if (result == GL_TIMEOUT_EXPIRED) throw GpuError("the device does not answer");
}

}  // namespace

template <typename Item>
void FanPipeline::Input::upload(std::span<const PageBatch* const> batches,
                                std::vector<Item> PageBatch::*array) {
  ranges_.clear();
  GLintptr end = 0;
  for (const PageBatch* batch : batches) {
    const auto bytes = static_cast<GLsizeiptr>(std::span(batch->*array).size_bytes());
    ranges_.push_back({end, bytes});
    end += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  }
  if (end > capacity_) {
    capacity_ = 0;
    const GLsizeiptr roomy = end + end / 2;
    glNamedBufferData(buffer_.id(), roomy, nullptr, GL_DYNAMIC_DRAW);
    gl::check_errors("allocate a buffer");
    capacity_ = roomy;
  }
  for (std::size_t i = 0; i < batches.size(); ++i) {
    glNamedBufferSubData(buffer_.id(), ranges_[i].offset, ranges_[i].bytes,
                         (batches[i]->*array).data());
  }
}

void FanPipeline::Input::bind(GLuint binding, std::size_t batch) const {
  glBindBufferRange(GL_SHADER_STORAGE_BUFFER, binding, buffer_.id(), ranges_[batch].offset,
                    ranges_[batch].bytes);
}

FanPipeline::FanPipeline()
    : sum_fans_(gl::link_program({
          {"fan.comp", GL_COMPUTE_SHADER, shaders::kFanComp},
          {"field_of_view.comp", GL_COMPUTE_SHADER, shaders::kFieldOfViewComp},
          {"range.comp", GL_COMPUTE_SHADER, shaders::kRangeComp},
          {"intensity.comp", GL_COMPUTE_SHADER, shaders::kIntensityComp},
      })),
      write_changed_tiles_(gl::link_program(
          {{"changed_tiles.comp", GL_COMPUTE_SHADER, shaders::kChangedTilesComp}})) {
  constexpr GLbitfield kMapped = GL_MAP_READ_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
  glNamedBufferStorage(sums_.id(), bytes_of(PageBatch::kTiles), nullptr, 0);
  glClearNamedBufferData(sums_.id(), GL_R32I, GL_RED_INTEGER, GL_INT, nullptr);
  for (auto& [buffer, mapped] : readbacks_) {
    glNamedBufferStorage(buffer.id(), sizeof(Readback), nullptr, kMapped | GL_CLIENT_STORAGE_BIT);
    mapped = static_cast<const Readback*>(
        glMapNamedBufferRange(buffer.id(), 0, sizeof(Readback), kMapped));
  }
  gl::check_errors("set up drawing");
}

const FanPipeline::Readback& FanPipeline::draw(std::span<const PageBatch* const> batches,
                                               std::size_t readback) {
  fans_.upload(batches, &PageBatch::fans);
  slots_.upload(batches, &PageBatch::slots);
  rings_.upload(batches, &PageBatch::first_edges);
  edges_.upload(batches, &PageBatch::edges);

  glUseProgram(sum_fans_.id());
  GLuint tiles = 0;
  for (std::size_t i = 0; i < batches.size(); ++i) {
    const PageBatch& batch = *batches[i];
    fans_.bind(0, i);
    slots_.bind(1, i);
    rings_.bind(2, i);
    edges_.bind(3, i);
    glBindBufferRange(GL_SHADER_STORAGE_BUFFER, kSumsBinding, sums_.id(), bytes_of(tiles),
                      bytes_of(batch.tiles.size()));
    tiles += batch.tiles.size();
    glUniform1ui(0, batch.fans.size());
    glUniform1ui(1, batch.groups);
    glUniform2i(2, batch.map.columns, batch.map.rows);
    const GLuint rows = (batch.groups - 1) / kGroupsPerRow + 1;
    glDispatchCompute((batch.groups - 1) / rows + 1, rows, 1);
  }

  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
  glUseProgram(write_changed_tiles_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kSumsBinding, sums_.id());
  glBindBufferBase(GL_SHADER_STORAGE_BUFFER, kReadbackBinding, readbacks_[readback].buffer.id());
  glDispatchCompute(tiles, 1, 1);
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
  wait_for_device();
  return *readbacks_[readback].mapped;
}

}  // namespace skulk
