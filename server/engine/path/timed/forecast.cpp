#include "server/engine/path/timed/forecast.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/core/background_free.hpp"
#include "server/engine/path/timed/forecast_chunk.hpp"

namespace skulk {
namespace {

constexpr double kMostDegreesPerFrame = 12;

double frame_seconds_for(const std::vector<Mover>& movers, double detail) {
  double seconds = 0.5;
  for (const Mover& mover : movers) {
    const double most_turn = std::min(kMostDegreesPerFrame, mover.observer.fov_degrees / 2);
    const double most_way = std::min(detail, mover.observer.range / 6);
    const std::vector<Keyframe>& keyframes = mover.patrol.keyframes;
    for (std::size_t i = 1; i < keyframes.size(); ++i) {
      const Keyframe& from = keyframes[i - 1];
      const Keyframe& to = keyframes[i];
      const double turn = std::abs(std::remainder(to.heading_degrees - from.heading_degrees, 360));
      const double frames = std::max(mover.observer.fov_degrees < 360 ? turn / most_turn : 0,
                                     distance(from.position, to.position) / most_way);
      // A brief turn at a corner should not set the frame rate for the whole forecast.
      if (frames > 0) seconds = std::min(seconds, std::max(to.time - from.time, 2.0) / frames);
    }
  }
  return std::exp2(std::floor(std::log2(std::max(seconds, 1.0 / 32))));
}

}  // namespace

HeldChunks::~HeldChunks() {
  constexpr std::size_t kQuickBytes = std::size_t{512}
                                      << 10;  // Freed in about a quarter of a millisecond.
  std::size_t bytes = 0;
  for (const auto& chunk : *this) bytes += chunk.use_count() == 1 ? chunk->bytes() : 0;
  if (bytes > kQuickBytes) free_in_background<vector>(std::move(*this));
}

Forecast::Forecast(std::vector<Mover> movers, Setting setting, Target target)
    : movers_(std::move(movers)),
      setting_(std::move(setting)),
      target_(target),
      frame_seconds_(frame_seconds_for(movers_, setting_.detail)) {}

double Forecast::cycle_from(double time) const {
  double end = time;
  for (const Mover& mover : movers_) {
    const double first = mover.patrol.keyframes.front().time;
    const double last = mover.patrol.keyframes.back().time;
    end = std::max(end, mover.patrol.loop ? std::max(time, first) + (last - first) : last);
  }
  return end - time;
}

std::shared_ptr<const ForecastChunk> Forecast::chunk(double frame_seconds,
                                                     std::int64_t index) const {
  HeldChunks dropped;  // Freed after the lock is released.
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(chunks_, [&](const auto& chunk) {
    return chunk->index() == index && chunk->frame_seconds() == frame_seconds;
  });
  if (found != chunks_.end()) {
    chunks_.splice(chunks_.begin(), chunks_, found);
    return chunks_.front();
  }
  std::size_t bytes = 0;
  const auto surplus = std::ranges::find_if(
      chunks_, [&](const auto& chunk) { return (bytes += chunk->bytes()) > kBytes; });
  dropped.assign(surplus, chunks_.end());
  chunks_.erase(surplus, chunks_.end());
  chunks_.push_front(std::make_shared<const ForecastChunk>(*this, frame_seconds, index));
  std::erase_if(alive_, [](const auto& chunk) { return chunk.expired(); });
  alive_.emplace_back(chunks_.front());
  return chunks_.front();
}

void Forecast::forget() const {
  std::unique_lock lock(mutex_);
  const auto dropped = std::exchange(chunks_, {});
  const auto alive = alive_;
  lock.unlock();
  for (const auto& weak : alive) {
    if (const auto chunk = weak.lock()) chunk->drop_views();
  }
}

}  // namespace skulk
