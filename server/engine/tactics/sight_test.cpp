#include "server/engine/tactics/sight_test.hpp"

#include <algorithm>

#include "server/engine/path/cost/cost_field.hpp"
#include "server/engine/path/timed/forecast_reader.hpp"

namespace skulk::tactics {

/// A time interval in which a mover's pose changes linearly.
struct SightTest::Leg {
  Leg(const Mover& who, double begin, double end, Vec2 origin)
      : mover(who), from(begin), seconds(end - begin) {
    // Uses poses inside the interval, since a loop may jump at its ends.
    const Keyframe early = who.patrol.pose_at(begin + seconds / 4);
    const Keyframe late = who.patrol.pose_at(end - seconds / 4);
    const Vec2 half = late.position - early.position;
    track = {early.position - origin - half / 2, late.position - origin + half / 2};
    turn = 2 * radians(std::remainder(late.heading_degrees - early.heading_degrees, 360));
    heading = radians(early.heading_degrees) - turn / 4;
  }

  /// The first fraction of the leg, within `part`, at which the cone meets a disc, ignoring walls.
  /// Conservative advancement: the cone cannot close the gap within one step.
  [[nodiscard]] double first_facing(Vec2 center, double radius, Interval part) const {
    constexpr double kLeastStep = 1e-4;
    const double widens = radians(mover.fov_at(from + seconds) - mover.fov_at(from)) / 2;
    for (double fraction = part.from; fraction <= part.to;) {
      const Vec2 ray = center - lerp(track.from, track.to, fraction);
      const double away = length(ray);
      const double half_fov = radians(mover.fov_at(from + seconds * fraction)) / 2;
      const double gap =
          distance_to_cone(ray, heading + turn * fraction, half_fov, mover.observer.range) - radius;
      if (gap <= 0) return fraction;
      const double pace = distance(track.from, track.to) + (std::abs(turn) + widens) * (away + gap);
      if (pace == 0) break;
      if (gap < kLeastStep * pace) return fraction;
      fraction += gap / pace;
    }
    return kInfinity;
  }

  const Mover& mover;
  double from, seconds;
  Segment track;
  double heading, turn;  ///< Radians.
};

// A disc that overlaps a view by two lattice steps only touches it, and rounding may move a shadow.
SightTest::SightTest(const TacticalContext& tactical, double margin)
    : tactical_(tactical),
      radius_(tactical.context.disc.radius + margin +
              4 * tactical.context.corridors.axis().step()) {}

bool SightTest::probably_unseen(Vec2 point) {
  const VisibilityMap& map = tactical_.context.visibility_field.map();
  if (visibility_at(map, point) == 0) return true;
  // The map blurs a narrow shadow, and is drawn for a disc that may be a little larger.
  const auto sees = [&](const View& view) {
    return BodyView(view, {tactical_.context.disc.radius, tactical_.context.disc.occluders})
               .visibility(point) > 0;
  };
  if (last_seer_ != nullptr && sees(*last_seer_)) return in_hiding_zone(point);
  for (const auto& view : tactical_.context.visibility_field.views()) {
    if (!sees(*view)) continue;
    last_seer_ = view.get();
    return in_hiding_zone(point);
  }
  return true;
}

bool SightTest::in_hiding_zone(Vec2 point) const {
  return tactical_.context.nav.overlay().hides_disc(point, radius_);
}

bool SightTest::sees_body(const View& view, Vec2 point) const {
  return BodyView(view, tactical_.disc(radius_)).visibility(point) > 0;
}

bool SightTest::seen_by_still(Vec2 point) const {
  return std::ranges::any_of(tactical_.context.visibility_field.views(),
                             [&](const auto& view) { return sees_body(*view, point); });
}

bool SightTest::unseen(Vec2 point, double arrival, double seconds) {
  if (in_hiding_zone(point)) return true;
  const double until = arrival + seconds;
  // The cheapest tests come first.
  return !seen_by_still(point) && first_frame(point, 0, arrival, until) == kInfinity &&
         first_frame(point, radius_, arrival, until) == kInfinity &&
         first_between_frames(point, arrival, until) == kInfinity;
}

std::optional<double> SightTest::unseen_for(Vec2 point, double arrival, double most) {
  if (in_hiding_zone(point)) return most;
  if (seen_by_still(point)) return std::nullopt;
  const double frame = first_frame(point, radius_, arrival, arrival + most);
  const double first =
      std::min(frame, first_between_frames(point, arrival, std::min(frame, arrival + most)));
  if (first <= arrival) return std::nullopt;
  return std::min(first - arrival, most);
}

// Frames rule out most places cheaply, and have the true eye of a mover that passes through a wall.
// They let a margin reach through walls, which errs on the safe side.
double SightTest::first_frame(Vec2 point, double radius, double from, double until) const {
  if (inputs_.forecast == nullptr) return kInfinity;
  ForecastReader reader(*inputs_.forecast, from, until - from, tactical_.cancelled);
  const auto last = static_cast<int>(reader.frames_at(until));
  for (auto frame = static_cast<int>(std::ceil(reader.frames_at(from))); frame <= last; ++frame) {
    if (reader.visibility_on_time(point, frame, {radius}) > 0) return reader.time_at(frame);
  }
  return kInfinity;
}

double SightTest::first_between_frames(Vec2 point, double from, double until) {
  if (inputs_.forecast == nullptr) return kInfinity;
  double first = kInfinity;
  for (const Mover& mover : inputs_.forecast->movers()) {
    throw_if_cancelled(tactical_.cancelled);
    tactical_.context.spend(1);
    const std::vector<Keyframe>& keys = mover.patrol.keyframes;
    double end = std::min(until, first);
    if (mover.patrol.loop) {  // One loop covers every pose.
      end = std::min(end, std::max(from, keys.front().time) + keys.back().time - keys.front().time);
    }
    double time = from;
    do {
      const double next = std::min(mover.next_change(time), end);
      const Leg leg(mover, time, next, inputs_.forecast->setting().origin);
      first = std::min(first, first_on(leg, point));
      time = next;
    } while (time < std::min(end, first));
  }
  return first;
}

// Line of sight is symmetric, so views from the body show exactly where a track is unoccluded.
double SightTest::first_on(Leg leg, Vec2 point) {
  const double range = leg.mover.observer.range;
  const double slack = inputs_.forecast->setting().detail;  // For an eye in a wall.
  if (leg.track.squared_distance(point) > squared(range + radius_ + slack)) return kInfinity;
  double fraction = kInfinity;
  if (leg.track.from == leg.track.to) {
    const auto view =
        inputs_.look(leg.track.from, range, tactical_.query.profile.observer_filter.stance);
    leg.track = {view->eye(), view->eye()};
    if (sees_body(*view, point)) fraction = leg.first_facing(point, radius_, {0, 1});
  } else if (const double facing = leg.first_facing(point, radius_, {0, 1}); facing < kInfinity) {
    std::vector<Interval> open;
    for (const auto& view : views_from_rim(point)) {
      view->find_seen(leg.track, open);
      for (const Interval part : open) {
        const Interval rest{std::max(part.from, facing), std::min(part.to, fraction)};
        fraction = std::min(fraction, leg.first_facing(point, radius_, rest));
      }
    }
  }
  return fraction < kInfinity ? leg.from + fraction * leg.seconds : kInfinity;
}

const Views& SightTest::views_from_rim(Vec2 point) {
  constexpr int kCorners = 8;
  if (rim_center_ == point) return rim_views_;
  double range = 0;
  for (const Mover& mover : inputs_.forecast->movers()) {
    range = std::max(range, mover.observer.range + 3 * radius_);
  }
  const double out = radius_ / std::cos(radians(180.0 / kCorners));
  rim_views_.resize(kCorners);
  for (int i = 0; i < kCorners; ++i) {
    const Vec2 corner = point + direction(radians((i + 0.5) * 360 / kCorners)) * out;
    rim_views_[i] = inputs_.look(corner, range, tactical_.query.profile.observer_filter.stance);
  }
  rim_center_ = point;
  return rim_views_;
}

}  // namespace skulk::tactics
