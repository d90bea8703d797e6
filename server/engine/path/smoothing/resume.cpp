#include "server/engine/path/smoothing/resume.hpp"

#include <algorithm>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/nav/features/barrier_detour.hpp"

namespace skulk {
namespace {

/// A point on the leg that leaves one of a path's points.
struct Joint {
  std::size_t index = 0;
  Vec2 point;
};

/// The path's nearest point to `place` with no wall or door between, on walked legs from `first`
/// on.
std::optional<Joint> join(const NavQuery& nav, const PreviousPath& path, std::size_t first,
                          Vec2 place) {
  std::optional<Joint> best;
  for (std::size_t i = first; i < path.points.size(); ++i) {
    const bool walked = i + 1 < path.points.size() && !is_link(path.links, i);
    const Vec2 foot = Segment{path.points[i], path.points[walked ? i + 1 : i]}.nearest(place);
    if (best && squared(foot - place) >= squared(best->point - place)) continue;
    // A path of radius 0 may touch a wall, so the raycast stops a little short of the path.
    if (!nav.parted(place, lerp(place, foot, 0.999))) best = Joint{i, foot};
  }
  return best;
}

/// The direction of a link that a path took, if the body can still take it.
const OffMeshArc* link_arc_of(std::span<const OffMeshArc> link_arcs, const PreviousPath& path,
                              const LinkUse& use) {
  const Vec2 entrance = path.points[use.point_index];
  const auto found = std::ranges::find_if(link_arcs, [&](const OffMeshArc& link_arc) {
    return link_arc.link->id == use.link_id &&
           distance(entrance, link_arc.from.shown) <= distance(entrance, link_arc.to.shown);
  });
  return found == link_arcs.end() ? nullptr : &*found;
}

}  // namespace

Route resume(const NavQuery& nav, const Body& body, const SearchRequest& request,
             const PreviousPath& previous) {
  const auto goal = std::ranges::min_element(request.goals, {}, [&](const Endpoint& end) {
    return distance(end.shown, previous.points.back());
  });
  const auto on = join(nav, previous, 0, request.start.place.point);
  if (!on) return {};
  const std::size_t last_walk = previous.links.empty() ? 0 : previous.links.back().point_index + 1;
  const auto off = join(nav, previous, std::max(on->index, last_walk), goal->place.point);
  if (!off) return {};

  Route route{{{.from = request.start, .points = {request.start.place.point}}},
              goal - request.goals.begin()};
  extend(route.walks.back().points, on->point);
  for (std::size_t i = on->index; i < off->index; ++i) {
    const auto use = std::ranges::find(previous.links, i, &LinkUse::point_index);
    if (use != previous.links.end()) {
      const OffMeshArc* link_arc = link_arc_of(request.links.arcs(), previous, *use);
      if (link_arc == nullptr) return {};
      route.walks.back().to = link_arc->from;
      route.walks.back().then = link_arc->link;
      route.walks.push_back({.from = link_arc->to, .points = {link_arc->to.place.point}});
    }
    extend(route.walks.back().points, previous.points[i + 1]);
  }
  extend(route.walks.back().points, off->point);
  route.walks.back().to = *goal;
  for (Walk& walk : route.walks) {
    extend(walk.points, walk.to.place.point);
    if (!bend_around_barriers(nav, body, walk.points)) return {};
  }
  return route;
}

}  // namespace skulk
