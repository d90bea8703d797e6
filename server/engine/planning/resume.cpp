#include "server/engine/planning/resume.hpp"

#include <algorithm>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/skirt.hpp"

namespace skulk {
namespace {

/// A point on the leg that leaves one of a path's points.
struct Joint {
  std::size_t index = 0;
  Vec2 point;
};

/// The nearest point to `place` that nothing parts it from, of what is walked from `first` on.
std::optional<Joint> join(const Ground& ground, const PreviousPath& path, std::size_t first,
                          Vec2 place) {
  std::optional<Joint> best;
  for (std::size_t i = first; i < path.points.size(); ++i) {
    const bool walked = i + 1 < path.points.size() &&
                        std::ranges::find(path.links, i, &LinkUse::point_index) == path.links.end();
    const Vec2 foot = Segment{path.points[i], path.points[walked ? i + 1 : i]}.nearest(place);
    if (best && squared(foot - place) >= squared(best->point - place)) continue;
    // A path of radius 0 may touch a wall, so the test stops a little short of it.
    if (!ground.parted(place, lerp(place, foot, 0.999))) best = Joint{i, foot};
  }
  return best;
}

/// The direction of a link that a path took, if the body can still take it.
const Hop* hop_of(std::span<const Hop> hops, const PreviousPath& path, const LinkUse& use) {
  const Vec2 entrance = path.points[use.point_index];
  const auto found = std::ranges::find_if(hops, [&](const Hop& hop) {
    return hop.link->id == use.link_id &&
           distance(entrance, hop.from.shown) <= distance(entrance, hop.to.shown);
  });
  return found == hops.end() ? nullptr : &*found;
}

}  // namespace

Route resume(const Ground& ground, const Body& body, const Errand& errand,
             const PreviousPath& previous) {
  const auto goal = std::ranges::min_element(errand.goals, {}, [&](const End& end) {
    return distance(end.shown, previous.points.back());
  });
  const auto on = join(ground, previous, 0, errand.start.place.point);
  if (!on) return {};
  const std::size_t last_walk = previous.links.empty() ? 0 : previous.links.back().point_index + 1;
  const auto off = join(ground, previous, std::max(on->index, last_walk), goal->place.point);
  if (!off) return {};

  Route route{{{.from = errand.start, .points = {errand.start.place.point}}},
              goal - errand.goals.begin()};
  extend(route.walks.back().points, on->point);
  for (std::size_t i = on->index; i < off->index; ++i) {
    const auto use = std::ranges::find(previous.links, i, &LinkUse::point_index);
    if (use != previous.links.end()) {
      const Hop* hop = hop_of(errand.hops, previous, *use);
      if (hop == nullptr) return {};
      route.walks.back().to = hop->from;
      route.walks.back().then = hop->link;
      route.walks.push_back({.from = hop->to, .points = {hop->to.place.point}});
    }
    extend(route.walks.back().points, previous.points[i + 1]);
  }
  extend(route.walks.back().points, off->point);
  route.walks.back().to = *goal;
  for (Walk& walk : route.walks) {
    extend(walk.points, walk.to.place.point);
    if (!skirt(ground, body, walk.points)) return {};
  }
  return route;
}

}  // namespace skulk
