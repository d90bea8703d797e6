#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "server/engine/path/timed/forecast_chunk.hpp"

namespace skulk {

/// One query's access to a forecast. Counts time in frames from the start of its first chunk, holds
/// the chunks that it has read, and takes a lock only for a new chunk.
class ForecastReader {
 public:
  /// Covers `seconds` from `start`. A long span gets coarser frames. Reading can throw Cancelled.
  ForecastReader(const Forecast& forecast, double start, double seconds, CancelCheck cancelled = {})
      : forecast_(forecast),
        cancelled_(std::move(cancelled)),
        frame_seconds_(forecast.frame_seconds()) {
    constexpr double kMostFrames = 4096;
    while (seconds > kMostFrames * frame_seconds_) frame_seconds_ *= 2;
    first_chunk_ = static_cast<std::int64_t>(std::floor((start - forecast.target().time_margin) /
                                                        (ForecastChunk::kFrames * frame_seconds_)));
  }

  [[nodiscard]] const Forecast& forecast() const { return forecast_; }
  [[nodiscard]] const CancelCheck& cancelled() const { return cancelled_; }
  [[nodiscard]] double frame_seconds() const { return frame_seconds_; }
  /// Converts a clock time, at or after `start`, to frames.
  [[nodiscard]] double frames_at(double time) const {
    return std::max(
        time / frame_seconds_ - static_cast<double>(first_chunk_ * ForecastChunk::kFrames), 0.0);
  }
  [[nodiscard]] double time_at(double frames) const {
    return (frames + static_cast<double>(first_chunk_ * ForecastChunk::kFrames)) * frame_seconds_;
  }

  /// `number` counts from the reader's first chunk.
  [[nodiscard]] const ForecastChunk& chunk(std::size_t number) {
    if (number >= chunks_.size()) chunks_.resize(number + 1);
    if (!chunks_[number]) {
      throw_if_cancelled(cancelled_);
      chunks_[number] =
          forecast_.chunk(frame_seconds_, first_chunk_ + static_cast<std::int64_t>(number));
    }
    return *chunks_[number];
  }

  /// The views that may reach into a box, in the frames before and after a time.
  [[nodiscard]] Views views_at(double time, const Box& box) {
    Views views;
    const auto before = static_cast<std::size_t>(frames_at(time));
    for (const std::size_t frame : {before, before + 1}) {
      chunk(frame / ForecastChunk::kFrames)
          .find_views(box, static_cast<int>(frame % ForecastChunk::kFrames), views, cancelled_);
    }
    return views;
  }

  /// V in one frame.
  [[nodiscard]] double visibility_on_time(Vec2 point, std::size_t frame, const SightDisc& disc) {
    double visibility = 0;
    chunk(frame / ForecastChunk::kFrames)
        .find_visibilities(point, disc, static_cast<int>(frame % ForecastChunk::kFrames),
                           {&visibility, 1}, cancelled_);
    return visibility;
  }

  /// Caches V at one position for the forecast's target. Computes a few frames at a time, and keeps
  /// the latest frames in a ring, so that a window that slides on computes each frame once.
  class Place {
   public:
    explicit Place(Vec2 point) : point_(point) {}

    /// `last` is the last frame that will be asked for soon.
    [[nodiscard]] double visibility(ForecastReader& reader, std::size_t frame, std::size_t last) {
      if (frame < begin_ || frame > end_) begin_ = end_ = frame;
      if (frame == end_) {
        const std::size_t count =
            std::min({std::max(last, frame) + 1 - frame, kRing / 2, kRing - frame % kRing});
        reader.chunk(frame / ForecastChunk::kFrames)
            .find_visibilities(point_, {reader.forecast().target().sight_radius},
                               static_cast<int>(frame % ForecastChunk::kFrames),
                               std::span(ring_).subspan(frame % kRing, count), reader.cancelled_);
        end_ += count;
        if (end_ > begin_ + kRing) begin_ = end_ - kRing;
      }
      return ring_[frame % kRing];
    }

   private:
    static constexpr std::size_t kRing = 32;
    static_assert(ForecastChunk::kFrames % kRing == 0, "a batch must stay within one chunk");

    Vec2 point_;
    std::size_t begin_ = 0, end_ = 0;  ///< The frames in the ring.
    std::array<double, kRing> ring_;
  };

  /// V for the forecast's target. The result is 0 only if V is 0 in the frames from the time margin
  /// before `time` to the margin after. `spare` seconds widen the margin. With `later`, `place`
  /// also computes later frames ahead of need.
  [[nodiscard]] double visibility(Place& place, double time, double spare = 0, bool later = false) {
    constexpr std::size_t kMostSamples = 8;
    if (++reads_ % kReadsPerPoll == 0) throw_if_cancelled(cancelled_);
    const double frames = frames_at(time);
    const double margin = (forecast_.target().time_margin + spare) / frame_seconds_;
    const auto first = static_cast<std::size_t>(std::max(frames - margin, 0.0));
    const auto last = static_cast<std::size_t>(std::ceil(frames + margin));
    const std::size_t stride = (last - first) / kMostSamples + 1;
    double on_time = 0;
    double most = 0;
    for (std::size_t frame = first; frame < last + stride; frame += stride) {
      const double visibility = place.visibility(*this, frame,
                                                 stride > 1 ? frame
                                                 : later    ? last + ForecastChunk::kFrames
                                                            : last);
      if (visibility == 0) continue;
      const double off =
          std::abs(static_cast<double>(frame) - frames) / static_cast<double>(stride);
      on_time += visibility * std::max(1 - off, 0.0);
      most = std::max(most,
                      visibility * std::min(1 + margin / static_cast<double>(stride) - off, 1.0));
    }
    return on_time + kOffTimeFraction * std::max(most - on_time, 0.0);
  }
  [[nodiscard]] double visibility(Vec2 point, double time) {
    Place place(point);
    return visibility(place, time);
  }

 private:
  static constexpr unsigned kReadsPerPoll = 64;

  const Forecast& forecast_;
  CancelCheck cancelled_;
  unsigned reads_ = 0;
  double frame_seconds_;
  std::int64_t first_chunk_ = 0;
  HeldChunks chunks_;
};

}  // namespace skulk
