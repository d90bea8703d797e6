#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "server/gl/handles.hpp"
#include "server/gpu/page_batch.hpp"

namespace skulk {

/// The compute shaders and buffers that sum fans. The pipeline needs its own GL context, and lives
/// on that context's thread. Any member may throw GpuError.
class FanPipeline {
 public:
  /// A draw's result, as changed_tiles.comp writes it into the host's memory.
  struct Readback {
    std::array<std::uint32_t, PageBatch::kTiles> changed;  ///< 0 for a tile that was not written.
    std::array<VisibilityMap::Tile, PageBatch::kTiles> sums;
  };

  static constexpr std::size_t kReadbacks = 2;

  FanPipeline();

  /// The sums of the signed fans for the tiles of each batch in turn, from one wait.
  /// The batches have at most PageBatch::kTiles tiles in all. Any thread may read the sums until
  /// the next call with the same `readback`, which is below kReadbacks.
  [[nodiscard]] const Readback& draw(std::span<const PageBatch* const> batches,
                                     std::size_t readback);

 private:
  /// A shader storage buffer with one array of each batch. Its storage is replaced only to grow.
  class Input {
   public:
    template <typename Item>
    void upload(std::span<const PageBatch* const> batches, std::vector<Item> PageBatch::*array);
    void bind(GLuint binding, std::size_t batch) const;

   private:
    struct Range {
      GLintptr offset;
      GLsizeiptr bytes;
    };

    gl::Buffer buffer_;
    GLsizeiptr capacity_ = 0;
    std::vector<Range> ranges_;
  };

  struct MappedReadback {
    gl::Buffer buffer;
    const Readback* mapped = nullptr;
  };

  gl::Program sum_fans_, write_changed_tiles_;
  Input fans_, slots_, rings_, edges_;
  gl::Buffer sums_;  ///< In the device's memory. All 0 between draws.
  std::array<MappedReadback, kReadbacks> readbacks_;
};

}  // namespace skulk
