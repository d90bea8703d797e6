#pragma once

#include <array>
#include <condition_variable>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "server/gl/context.hpp"
#include "server/gpu/fan_pipeline.hpp"

namespace skulk {

/// What has been asked of a device so far.
struct DrawCounts {
  std::size_t batches = 0;
  std::size_t submissions = 0;
  std::size_t bytes_sent = 0;
  std::size_t bytes_read = 0;
};

/// The one thread on which a GL context is made, used and destroyed. The batches that are waiting
/// go to the device in one submission. The device draws the next submission while the callers read
/// the last one's sums.
class DrawQueue {
 public:
  /// A batch's sums, in the order of its tiles. Drop them soon, since later draws wait for the
  /// room.
  struct Sums {
    std::span<const std::uint32_t> changed;  ///< Where this is 0, so are all of the tile's sums.
    std::span<const VisibilityMap::Tile> tiles;  ///< Only the changed tiles may be read.
    std::shared_ptr<const void> hold;
  };

  /// Throws GpuError if none of `devices` is usable.
  explicit DrawQueue(gl::Devices devices);

  /// Waits for the device. Any thread that holds no Sums may call this. Throws GpuError.
  [[nodiscard]] Sums draw(const PageBatch& batch);

  /// The driver's name for the device.
  [[nodiscard]] const std::string& renderer() const { return renderer_; }
  [[nodiscard]] DrawCounts counts() const;

 private:
  struct Request {
    const PageBatch* batch = nullptr;
    std::promise<Sums> sums;
  };

  void serve(FanPipeline& pipeline, const std::stop_token& stop);
  /// The oldest requests, as many as fit in one submission. Needs the lock.
  [[nodiscard]] std::vector<Request> take_waiting();
  void submit(FanPipeline& pipeline, std::size_t readback, std::vector<Request> requests);

  std::string renderer_;
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Request> waiting_;
  std::array<bool, FanPipeline::kReadbacks> held_{};
  DrawCounts counts_;
  std::jthread thread_;  ///< Last, so that it is joined first.
};

}  // namespace skulk
