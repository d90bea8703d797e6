#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "server/engine/timed/reel.hpp"

namespace skulk {

/// One query's look at a forecast. It counts time in frames from the start of its first reel, holds
/// the reels that it has read, and takes a lock only for a new one.
class Foresight {
 public:
  /// It will be asked about `seconds` from `start`. A long time gets coarser frames.
  Foresight(const Forecast& forecast, double start, double seconds)
      : forecast_(forecast), frame_seconds_(forecast.frame_seconds()) {
    constexpr double kMostFrames = 4096;
    while (seconds > kMostFrames * frame_seconds_) frame_seconds_ *= 2;
    first_reel_ = static_cast<std::int64_t>(std::floor(start / (Reel::kFrames * frame_seconds_)));
  }

  [[nodiscard]] const Forecast& forecast() const { return forecast_; }
  [[nodiscard]] double frame_seconds() const { return frame_seconds_; }
  /// For a time from `start` on.
  [[nodiscard]] double frames_at(double time) const {
    return std::max(time / frame_seconds_ - static_cast<double>(first_reel_ * Reel::kFrames), 0.0);
  }
  [[nodiscard]] double time_at(double frames) const {
    return (frames + static_cast<double>(first_reel_ * Reel::kFrames)) * frame_seconds_;
  }

  /// Counted from the first.
  [[nodiscard]] const Reel& reel(std::size_t number) {
    if (number >= reels_.size()) reels_.resize(number + 1);
    if (!reels_[number]) {
      reels_[number] =
          forecast_.reel(frame_seconds_, first_reel_ + static_cast<std::int64_t>(number));
    }
    return *reels_[number];
  }

  /// As Reel::light.
  [[nodiscard]] double light_in_frame(Vec2 point, double frames, double radius = 0) {
    const auto whole = static_cast<std::size_t>(frames);
    return reel(whole / Reel::kFrames)
        .light(point, static_cast<int>(whole % Reel::kFrames), frames - static_cast<double>(whole),
               radius);
  }
  [[nodiscard]] double light(Vec2 point, double time, double radius = 0) {
    return light_in_frame(point, frames_at(time), radius);
  }

 private:
  const Forecast& forecast_;
  double frame_seconds_;
  std::int64_t first_reel_ = 0;
  std::vector<std::shared_ptr<const Reel>> reels_;
};

}  // namespace skulk
