#pragma once

#include <memory>
#include <vector>

#include "server/engine/level/level_state.hpp"
#include "server/engine/path/timed/mover.hpp"

namespace skulk {

/// An agent's straight move at constant speed, in the local frame.
struct Stride {
  Segment line;
  double from_time = 0, to_time = 0;

  [[nodiscard]] Vec2 point(double fraction) const { return lerp(line.from, line.to, fraction); }
  [[nodiscard]] double time(double fraction) const {
    return std::lerp(from_time, to_time, fraction);
  }
  [[nodiscard]] Stride part(Interval interval) const {
    return {{point(interval.from), point(interval.to)}, time(interval.from), time(interval.to)};
  }
};

/// A part of a stride that is seen, with its mean visibility.
struct Glimpse {
  Interval interval;
  double visibility = 0;
};

/// Appends the parts of a stride that a stationary observer sees, in order.
void add_glimpses(const View& view, const SightDisc& disc, const Stride& stride,
                  std::vector<Glimpse>& glimpses);

/// Works out when one moving observer sees a moving agent.
class MoverVisibility {
 public:
  MoverVisibility(const Mover& mover, const LevelState& level_state, Stance stance,
                  const SightDisc& disc, const CancelCheck& cancelled);

  /// A box round everything that the observer ever sees.
  [[nodiscard]] const Box& reach() const { return reach_; }

  /// The end time of the longest part of `stride` from `time` on that add_glimpses() can take.
  [[nodiscard]] double part_end(const Stride& stride, double time) const;
  /// Appends what the observer sees of a part from part_end(), in order. Throws Cancelled.
  void add_glimpses(const Stride& part, std::vector<Glimpse>& glimpses);

 private:
  [[nodiscard]] Vec2 eye_at(Vec2 position) const;
  /// Keeps only the intervals in which no wall or shut door is between the eye and the agent.
  void keep_unblocked(const Stride& part, const Segment& eyes, std::vector<Interval>& intervals);

  /// The distance from the agent's disc to the view at one moment. Below 0 if the disc is seen.
  /// Exact up to the disc's radius, and a lower bound beyond that.
  [[nodiscard]] double gap_at(const Stride& part, double fraction, bool stands) const;
  /// Extends `seen` from the intervals in which the disc's centre is seen to those in which any of
  /// the disc is. `pace` bounds how far the disc and the view can close over the whole part.
  void add_rim_glimpses(const Stride& part, double pace, bool stands,
                        std::vector<Interval>& seen) const;

  const Mover& mover_;
  const LevelState& level_state_;
  Stance stance_;
  SightDisc disc_;
  const CancelCheck& cancelled_;
  Box reach_;
  /// The 360-degree view from where the observer last stood still.
  std::shared_ptr<const View> all_round_;
};

}  // namespace skulk
