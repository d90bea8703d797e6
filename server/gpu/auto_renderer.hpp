#pragma once

#include <array>
#include <memory>
#include <mutex>

#include "server/engine/visibility/cpu_renderer.hpp"

namespace skulk {

/// Whether a renderer draws a fixed set of fans exactly as the CPU back end does.
[[nodiscard]] bool draws_like_the_cpu(Renderer& renderer);

/// Gives each draw to the GPU or the CPU, whichever has been faster for draws of that size. The CPU
/// takes small draws, and those that would have to wait for the GPU.
class AutoRenderer final : public Renderer {
 public:
  /// `gpu` must pass `draws_like_the_cpu`.
  explicit AutoRenderer(std::shared_ptr<Renderer> gpu) : gpu_(std::move(gpu)) {}

  void draw(std::span<const Fan> fans, MapCanvas& canvas) override;
  [[nodiscard]] std::uint64_t generation() const override { return gpu_->generation(); }
  [[nodiscard]] std::string description() const override { return gpu_->description(); }

 private:
  /// Seconds per cell, for draws whose cell counts are within a factor of two. 0 until measured.
  struct Costs {
    double cpu = 0, gpu = 0;
    unsigned draws = 0;
  };

  const std::shared_ptr<Renderer> gpu_;
  CpuRenderer cpu_;
  std::mutex gpu_turn_;
  std::mutex costs_mutex_;
  std::array<Costs, 64> costs_;
};

}  // namespace skulk
