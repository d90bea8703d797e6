#include "server/engine/environment/mover_visibility.hpp"

#include <algorithm>

#include "server/engine/level/sight.hpp"
#include "server/engine/visibility/fading.hpp"

namespace skulk {
namespace {

/// The most that an observer turns within one part. Over so small a turn, the agent's offset from a
/// cone's edge is close to a parabola in time.
constexpr double kMostDegreesPerPart = 10;

using Fractions = std::vector<double>;

/// `ray` leads from the eye to the agent.
double mean_visibility(const Observer& observer, const Segment& ray, Interval interval,
                       double radius) {
  const double size = distance(ray.from, ray.to) * (interval.to - interval.from);
  const double away = length(lerp(ray.from, ray.to, (interval.from + interval.to) / 2));
  return size > 1e-4 * away ? exposure_along(observer, ray, interval, radius) / size
                            : visibility_at(observer, away, radius);
}

/// Appends the roots of a x^2 + b x + c that lie between 0 and 1.
void add_roots(double a, double b, double c, Fractions& cuts) {
  const double spread = squared(b) - 4 * a * c;
  if (spread < 0) return;
  const double q = -(b + std::copysign(std::sqrt(spread), b)) / 2;
  for (const double root : {a != 0 ? q / a : 0, q != 0 ? c / q : 0}) {
    if (root > 0 && root < 1) cuts.push_back(root);
  }
}

/// Appends the roots between 0 and 1 of a function that is nearly a parabola.
void add_roots(const auto& function, Fractions& cuts) {
  const double first = function(0.0);
  const double last = function(1.0);
  const double bend = 2 * (first + last) - 4 * function(0.5);
  const double top = bend != 0 ? std::clamp(0.5 - (last - first) / (2 * bend), 0.0, 1.0) : 0;
  const bool top_above = (top == 0 ? first : top == 1 ? last : function(top)) > 0;
  for (const auto& [end, value] : {std::pair(0.0, first), std::pair(1.0, last)}) {
    if ((value > 0) == top_above) continue;
    double near = top;
    double far = end;
    for (int round = 0; round < 32; ++round) {
      const double middle = (near + far) / 2;
      ((function(middle) > 0) == top_above ? near : far) = middle;
    }
    cuts.push_back(near);
  }
}

/// Splits the intervals at `cuts`, and keeps the pieces at whose midpoint `holds` is true.
void sift(std::vector<Interval>& intervals, Fractions& cuts, const auto& holds) {
  cuts.push_back(1);
  std::ranges::sort(cuts);
  std::vector<Interval> kept;
  for (const Interval interval : intervals) {
    double from = interval.from;
    for (const double cut : cuts) {
      const double to = std::min(cut, interval.to);
      if (to <= from) continue;
      if (holds((from + to) / 2)) {
        if (kept.empty() || kept.back().to != from) kept.push_back({from});
        kept.back().to = to;
      }
      from = to;
    }
  }
  intervals = std::move(kept);
}

}  // namespace

void add_glimpses(const View& view, const SightDisc& disc, const Stride& stride,
                  std::vector<Glimpse>& glimpses) {
  thread_local std::vector<Interval> seen;
  BodyView(view, disc).find_seen(stride.line, seen);
  const Segment ray{stride.line.from - view.eye(), stride.line.to - view.eye()};
  for (const Interval interval : seen) {
    glimpses.push_back({interval, mean_visibility(view.observer(), ray, interval, disc.radius)});
  }
}

MoverVisibility::MoverVisibility(const Mover& mover, const LevelState& level_state, Stance stance,
                                 const SightDisc& disc, const CancelCheck& cancelled)
    : mover_(mover),
      level_state_(level_state),
      stance_(stance),
      disc_(disc),
      cancelled_(cancelled) {
  const Level& level = *level_state.level();
  Vec2 last = mover.patrol.keyframes.front().position;
  for (const Keyframe& keyframe : mover.patrol.keyframes) {
    reach_.add(eye_at(keyframe.position));
    // While the observer passes through a wall, its eye may be moved anywhere.
    if (last != keyframe.position && level_state.sight_ray(last, keyframe.position, stance).hit) {
      reach_.add_box(level.spec().bounds.moved_by(-level.origin()));
    }
    last = keyframe.position;
  }
  reach_ = reach_.grown(mover.observer.range + disc.radius);
}

Vec2 MoverVisibility::eye_at(Vec2 position) const {
  const Level& level = *level_state_.level();
  if (all_round_ && all_round_->observer().position == position) return all_round_->eye();
  return level.sight(stance_).eye_at(position - level.origin(), kInfinity)->point;
}

double MoverVisibility::part_end(const Stride& stride, double time) const {
  const double end = std::min(mover_.next_change(time), stride.to_time);
  const Keyframe first = mover_.patrol.pose_at(time);
  // Sample halfway, since a looping patrol may teleport at its end.
  const Keyframe middle = mover_.patrol.pose_at((time + end) / 2);
  const double turn =
      2 * std::abs(std::remainder(middle.heading_degrees - first.heading_degrees, 360));
  const double widening = mover_.fov_at(end) - mover_.fov_at(time);
  double parts = (turn + widening) / kMostDegreesPerPart;
  if (first.position != middle.position) {
    const double walked = distance(stride.line.from, stride.line.to) * (end - time) /
                          (stride.to_time - stride.from_time);
    const double way = std::max(walked, 2 * distance(first.position, middle.position));
    parts = std::max(parts, way / level_state_.level()->summary().graph_spacing);
  }
  return parts > 1 ? std::max(time + (end - time) / std::ceil(parts), std::nextafter(time, end))
                   : end;
}

void MoverVisibility::add_glimpses(const Stride& part, std::vector<Glimpse>& glimpses) {
  // The pose changes linearly within the part, but may jump at either end.
  const Keyframe early = mover_.patrol.pose_at(part.time(0.25));
  const Keyframe late = mover_.patrol.pose_at(part.time(0.75));
  const bool stands = early.position == late.position;
  if (stands && (!all_round_ || all_round_->observer().position != early.position)) {
    all_round_ =
        level_state_.view_of({.position = early.position, .range = mover_.observer.range}, stance_);
  }
  const Segment eyes{eye_at(lerp(early.position, late.position, -0.5)),
                     eye_at(lerp(early.position, late.position, 1.5))};
  const Segment ray{part.line.from - eyes.from, part.line.to - eyes.to};
  std::vector<Interval> seen;
  if (within_reach(ray.from, ray.to, mover_.observer.range + disc_.radius).empty()) return;
  if (stands) {
    BodyView(*all_round_, disc_).find_seen(part.line, seen);
    if (seen.empty()) return;
    all_round_->find_seen(part.line, seen);
  } else if (const Interval near = within_reach(ray.from, ray.to, mover_.observer.range);
             !near.empty()) {
    seen.push_back(near);
  }
  const double turn = std::remainder(late.heading_degrees - early.heading_degrees, 360);
  if (!seen.empty() && mover_.fov_at(part.from_time) < 360) {
    const auto heading = [&](double fraction) {
      return radians(early.heading_degrees + turn * (2 * fraction - 0.5));
    };
    const auto half_fov = [&](double fraction) {
      return radians(mover_.fov_at(part.time(fraction)) / 2);
    };
    Fractions cuts;
    for (const double hand : {-1, 1}) {
      const auto side_of_edge = [&](double fraction) {
        return cross(direction(heading(fraction) + hand * half_fov(fraction)),
                     lerp(ray.from, ray.to, fraction));
      };
      add_roots(side_of_edge, cuts);
    }
    sift(seen, cuts, [&](double fraction) {
      return std::abs(angle_between(direction(heading(fraction)),
                                    lerp(ray.from, ray.to, fraction))) <= half_fov(fraction);
    });
  }
  if (!seen.empty() && !stands) keep_unblocked(part, eyes, seen);
  if (disc_.radius > 0) {
    const double swing =
        2 * std::abs(turn) + mover_.fov_at(part.to_time) - mover_.fov_at(part.from_time);
    const double away = std::max(length(ray.from), length(ray.to)) + disc_.radius;
    // The edge of a shadow can outrun the eye that casts it.
    const double pace = distance(part.line.from, part.line.to) + 4 * distance(eyes.from, eyes.to) +
                        radians(swing) * away;
    add_rim_glimpses(part, pace, stands, seen);
  }
  for (const Interval interval : seen) {
    glimpses.push_back({interval, mean_visibility(mover_.observer, ray, interval, disc_.radius)});
  }
}

double MoverVisibility::gap_at(const Stride& part, double fraction, bool stands) const {
  fraction = std::clamp(fraction, 1e-6, 1 - 1e-6);  // A pose may jump at either end.
  const Vec2 center = part.point(fraction);
  const double time = part.time(fraction);
  const Keyframe pose = mover_.patrol.pose_at(time);
  const Vec2 ray = center - eye_at(pose.position);
  const double fov = mover_.fov_at(time);
  const double range = mover_.observer.range;
  const double to_cone =
      distance_to_cone(ray, radians(pose.heading_degrees), radians(fov / 2), range) - disc_.radius;
  if (to_cone > 0) return to_cone;
  if (stands && disc_.occluders == nullptr && all_round_->sees(center) &&
      BodyView(*all_round_, disc_, all_round_->border().edges, {}).gap(center) > 0) {
    return to_cone;  // No shadow falls on the disc.
  }
  throw_if_cancelled(cancelled_);
  const auto view = level_state_.view_of({.position = pose.position,
                                          .heading_degrees = pose.heading_degrees,
                                          .fov_degrees = fov,
                                          .range = std::min(range, length(ray) + 2 * disc_.radius)},
                                         stance_);
  const BodyView body(*view, disc_);
  if (body.visibility(center) > 0) return -1;
  const double gap = std::min(body.gap(center), disc_.radius);
  return gap > 0 ? gap : disc_.radius / 8;  // A wall or a door cuts through the disc.
}

// Bisects each interval until the gaps at its ends rule out a change, or locate the change.
void MoverVisibility::add_rim_glimpses(const Stride& part, double pace, bool stands,
                                       std::vector<Interval>& seen) const {
  constexpr double kLongestSeen = 1.0 / 4;
  constexpr double kShortestGlimpse = 1.0 / 128;
  constexpr double kTolerance = 1.0 / 4096;
  struct Sample {
    double fraction, gap;
  };
  std::vector<Interval> all;
  const auto add = [&](double from, double to) {
    if (all.empty() || all.back().to != from) all.push_back({from});
    all.back().to = to;
  };
  const auto sample = [&](double fraction) {
    return Sample{fraction, gap_at(part, fraction, stands)};
  };
  const auto scan = [&](const auto& self, Sample a, Sample b) -> void {
    const double width = b.fraction - a.fraction;
    const int ends_seen = static_cast<int>(a.gap < 0) + static_cast<int>(b.gap < 0);
    if (ends_seen == 0 && (a.gap + b.gap >= pace * width || width <= kShortestGlimpse)) return;
    if (ends_seen == 2 && width <= kLongestSeen) return add(a.fraction, b.fraction);
    if (width <= kTolerance) {
      if (a.gap < 0) add(a.fraction, b.fraction);
      return;
    }
    const Sample middle = sample(a.fraction + width / 2);
    self(self, a, middle);
    self(self, middle, b);
  };
  double from = 0;
  for (const Interval interval : seen) {
    if (interval.from > from)
      scan(scan, from > 0 ? Sample{from, -1} : sample(0), {interval.from, -1});
    add(interval.from, interval.to);
    from = interval.to;
  }
  if (from < 1) scan(scan, from > 0 ? Sample{from, -1} : sample(0), sample(1));
  seen = std::move(all);
}

// Line of sight changes only when it sweeps over a corner, or the eye or the agent crosses a wall.
void MoverVisibility::keep_unblocked(const Stride& part, const Segment& eyes,
                                     std::vector<Interval>& intervals) {
  const Vec2 eye_way = eyes.to - eyes.from;
  const Vec2 agent_way = part.line.to - part.line.from;
  const Segment middle{lerp(eyes.from, eyes.to, 0.5), part.point(0.5)};
  const double sweep = 0.51 * std::sqrt(std::max(squared(eye_way), squared(agent_way)));
  Walls near = level_state_.level()->sight(stance_).walls_near(middle, sweep);
  Overlay::Lines lines;
  level_state_.overlay().find_lines(box_of(middle).grown(sweep), lines);
  for (const Overlay::Line* line : lines) {
    if (line->is_door) near.push_back(line->segment);
  }

  Fractions cuts;
  for (const Segment& wall : near) {
    for (const Vec2 corner : {wall.from, wall.to}) {
      const Vec2 eye = eyes.from - corner;
      const Vec2 agent = part.line.from - corner;
      add_roots(cross(eye_way, agent_way), cross(eye, agent_way) + cross(eye_way, agent),
                cross(eye, agent), cuts);
    }
    for (const Segment& way : {eyes, part.line}) {
      const double before = side(wall.from, wall.to, way.from);
      add_roots(0, side(wall.from, wall.to, way.to) - before, before, cuts);
    }
  }
  const Vec2 origin = level_state_.level()->origin();
  sift(intervals, cuts, [&](double fraction) {
    const Vec2 eye = eye_at(mover_.patrol.pose_at(part.time(fraction)).position);
    return !level_state_.sight_ray(eye + origin, part.point(fraction) + origin, stance_).hit;
  });
}

}  // namespace skulk
