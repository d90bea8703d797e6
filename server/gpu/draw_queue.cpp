#include "server/gpu/draw_queue.hpp"

#include <algorithm>
#include <optional>
#include <utility>

namespace skulk {

DrawQueue::DrawQueue(gl::Devices devices) {
  std::promise<std::string> name;
  std::future<std::string> opened = name.get_future();
  thread_ =
      std::jthread([this, devices, name = std::move(name)](const std::stop_token& stop) mutable {
        std::optional<gl::Context> context;
        std::optional<FanPipeline> pipeline;
        try {
          context.emplace(devices);
          pipeline.emplace();
        } catch (...) {
          return name.set_exception(std::current_exception());
        }
        name.set_value(context->renderer());
        serve(*pipeline, stop);
      });
  renderer_ = opened.get();
}

DrawQueue::Sums DrawQueue::draw(const PageBatch& batch) {
  std::unique_lock lock(mutex_);
  std::future<Sums> sums = waiting_.emplace_back(Request{&batch}).sums.get_future();
  ++counts_.batches;
  counts_.bytes_sent += batch.input_bytes();
  lock.unlock();
  changed_.notify_one();
  Sums drawn = sums.get();
  const std::size_t changed = drawn.changed.size() - std::ranges::count(drawn.changed, 0U);
  lock.lock();
  counts_.bytes_read += drawn.changed.size_bytes() + changed * sizeof(VisibilityMap::Tile);
  return drawn;
}

DrawCounts DrawQueue::counts() const {
  const std::scoped_lock lock(mutex_);
  return counts_;
}

void DrawQueue::serve(FanPipeline& pipeline, const std::stop_token& stop) {
  const auto first_free = [this] {
    return static_cast<std::size_t>(std::ranges::find(held_, false) - held_.begin());
  };
  std::unique_lock lock(mutex_);
  while (
      changed_.wait(lock, stop, [&] { return !waiting_.empty() && first_free() < held_.size(); })) {
    const std::size_t readback = first_free();
    held_[readback] = true;
    ++counts_.submissions;
    std::vector<Request> requests = take_waiting();
    lock.unlock();
    submit(pipeline, readback, std::move(requests));
    lock.lock();
  }
}

std::vector<DrawQueue::Request> DrawQueue::take_waiting() {
  std::vector<Request> requests;
  for (std::size_t tiles = 0; !waiting_.empty(); waiting_.pop_front()) {
    tiles += waiting_.front().batch->tiles.size();
    if (tiles > PageBatch::kTiles) break;
    requests.push_back(std::move(waiting_.front()));
  }
  return requests;
}

void DrawQueue::submit(FanPipeline& pipeline, std::size_t readback, std::vector<Request> requests) {
  const std::shared_ptr<const void> hold(nullptr, [this, readback](const void* /*none*/) {
    const std::scoped_lock lock(mutex_);
    held_[readback] = false;
    changed_.notify_one();
  });
  const FanPipeline::Readback* drawn = nullptr;
  try {
    std::vector<const PageBatch*> batches(requests.size());
    std::ranges::transform(requests, batches.begin(), &Request::batch);
    drawn = &pipeline.draw(batches, readback);
  } catch (...) {
    for (Request& request : requests) request.sums.set_exception(std::current_exception());
    return;
  }
  std::size_t first = 0;
  for (Request& request : requests) {
    const std::size_t tiles = request.batch->tiles.size();
    request.sums.set_value({std::span(drawn->changed).subspan(first, tiles),
                            std::span(drawn->sums).subspan(first, tiles), hold});
    first += tiles;
  }
}

}  // namespace skulk
