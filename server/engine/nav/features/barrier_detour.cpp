#include "server/engine/nav/features/barrier_detour.hpp"

#include <algorithm>
#include <array>
#include <optional>

namespace skulk {
namespace {

/// In radii: the clearances that a push aims for, tried in order. A little slack lets the adjacent
/// legs fit too, none suits a gap that the body just fills, and more gets out of a sharp corner.
constexpr std::array kPushMargins{1.03, 1.0, 1.2};
constexpr int kMostPushes = 8;
constexpr int kMostBends = 6;  // Recursion depth.

/// Pushes a free point away from walls and barriers until the body fits there.
std::optional<Vec2> settle(const NavQuery& nav, const Body& body, Vec2 point) {
  thread_local Walls near;
  for (const double margin : kPushMargins) {
    Vec2 at = point;
    for (int push = 0; push < kMostPushes; ++push) {
      nav.gather(at, at, body.least, 0, near);
      if (near.empty()) return at;
      const Segment wall =
          std::ranges::min(near, {}, [&](const Segment& one) { return one.squared_distance(at); });
      const Vec2 foot = wall.nearest(at);
      const bool on_it = distance(foot, at) < 1e-3 * (body.radius - body.least);
      at = foot + unit(on_it ? left_of(wall.to - wall.from) : at - foot) * (margin * body.radius);
    }
  }
  return std::nullopt;
}

/// Just past the nearest edge of the excluded zone that a point lies in.
std::optional<Vec2> way_out(const NavQuery& nav, const Body& body, Vec2 point, double depth) {
  std::optional<Vec2> exit;
  for (const Overlay::Line* barrier : nav.barriers(Box{point, point}.grown(depth))) {
    const Vec2 foot = barrier->segment.nearest(point);
    if (barrier->is_door || distance(point, foot) >= depth) continue;
    depth = distance(point, foot);
    exit = foot + unit(foot - point) * (body.radius / 2);
  }
  return exit && nav.map().locate(*exit) ? exit : std::nullopt;
}

/// Roughly where a leg should bend round a wall: at the closest approach, or past the wall's end if
/// the leg crosses close to that end.
std::optional<Vec2> rough_joint(const Segment& leg, const Segment& wall, double radius) {
  const bool first = leg.squared_distance(wall.from) < leg.squared_distance(wall.to);
  const Vec2 tip = first ? wall.from : wall.to;
  if (!leg.crosses(wall)) {
    const double fraction = leg.nearest_fraction(tip);
    return lerp(leg.from, leg.to, fraction > 0 && fraction < 1 ? fraction : 0.5);
  }
  if (leg.squared_distance(tip) > squared(leg.to - leg.from)) return std::nullopt;
  return tip + unit(tip - (first ? wall.to : wall.from)) * (radius / 2);
}

bool append_bent(const NavQuery& nav, const Body& body, Vec2 end, int bends, Polyline& line) {
  const Segment leg{line.back(), end};
  if (nav.clear(leg.from, leg.to, body.least)) {
    line.push_back(end);
    return true;
  }
  thread_local Walls near;
  nav.gather(leg.from, leg.to, body.least, 0, near);
  if (bends == 0 || near.empty()) return false;
  const Segment wall =
      std::ranges::min(near, {}, [&](const Segment& other) { return leg.squared_distance(other); });
  const auto rough = rough_joint(leg, wall, body.radius);
  if (!rough || !nav.map().locate(*rough)) return false;
  const auto joint = settle(nav, body, *rough);
  return joint && append_bent(nav, body, *joint, bends - 1, line) &&
         append_bent(nav, body, end, bends - 1, line);
}

}  // namespace

bool bend_around_barriers(const NavQuery& nav, const Body& body, Polyline& line, double depth) {
  thread_local Polyline bent;
  bent.clear();
  for (const Vec2 point : line) {
    const auto outside = nav.excludes(point) ? way_out(nav, body, point, depth) : point;
    const auto settled = outside ? settle(nav, body, *outside) : std::nullopt;
    if (!settled) return false;
    if (bent.empty()) {
      bent.push_back(*settled);
    } else if (!append_bent(nav, body, *settled, kMostBends, bent)) {
      return false;
    }
  }
  line.swap(bent);
  return true;
}

}  // namespace skulk
