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
  /// Quanta, row by row.
  using TileSums = std::array<std::int32_t, std::tuple_size_v<VisibilityMap::Tile>>;

  static constexpr std::size_t kReadbacks = 2;

  FanPipeline();

  /// The sums of the signed fans for the tiles of each batch in turn, from one copy and one wait.
  /// The batches have at most PageBatch::kTiles tiles in all. Any thread may read the sums until
  /// the next call with the same `readback`, which is below kReadbacks.
  [[nodiscard]] std::span<const TileSums> draw(std::span<const PageBatch* const> batches,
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

  /// In the host's memory, and always mapped.
  struct Readback {
    gl::Buffer buffer;
    const TileSums* mapped = nullptr;
  };

  gl::Program program_;
  Input fans_, slots_, rings_, edges_;
  gl::Buffer sums_;  ///< In the device's memory.
  std::array<Readback, kReadbacks> readbacks_;
};

}  // namespace skulk
