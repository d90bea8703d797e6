#include "server/engine/planning/tight_search.hpp"

#include "server/engine/planning/search.hpp"
#include "server/engine/planning/terrain.hpp"

namespace skulk {
namespace {

/// In lattice steps: how far a barrier's slab reaches from its line, so that rounding leaves no
/// gap.
constexpr double kSlab = 2;

/// The walls round what slabs over the barriers leave of the free space.
Walls walls_with_barriers(const Ground& ground, const CancelCheck& cancelled) {
  const MedialAxis& axis = ground.map().axis();
  std::vector<Ring> slabs;
  for (const Overlay::Line* barrier : ground.barriers(Box{{}, {}}.grown(kInfinity))) {
    const auto [from, to] = barrier->segment;
    if (from == to) continue;
    const Vec2 along = unit(to - from) * (kSlab * axis.step());
    const Vec2 across = left_of(along);
    slabs.push_back(
        {from - along - across, to + along - across, to + along + across, from - along + across});
  }
  return outline_without(axis.walls(), slabs, axis.step(), cancelled);
}

}  // namespace

Route search_among_barriers(const Scene& scene, const Body& body, const Errand& errand,
                            const CancelCheck& cancelled) {
  const double step = scene.corridors.axis().step();
  const Walls walls = walls_with_barriers(scene.ground, cancelled);
  if (walls.empty()) return {};
  const Terrain terrain(std::make_shared<const CorridorMap>(walls, step), scene.graph.spacing(),
                        cancelled);
  const CorridorMap& map = *terrain.corridors;
  const Overlay bare({}, {}, {});
  const Profile anyone;
  const Ground ground(map, bare, anyone);
  const Scene walled{map,
                     terrain.graph,
                     terrain.landmarks,
                     terrain.fits,
                     scene.lighting,
                     scene.exposures,
                     scene.lanes,
                     {},
                     ground};
  const Body slimmer = map.body(body.radius - 2 * kSlab * step);

  // An end has a place on each map.
  std::vector<std::pair<Vec2, const End*>> originals;
  const auto moved = [&](const End& end) {
    const std::optional<End> there = place_end(ground, slimmer, end.place.point, kNoMove * step);
    if (there) originals.emplace_back(there->place.point, &end);
    return there;
  };
  const std::optional<End> start = moved(errand.start);
  if (!start) return {};
  std::vector<End> goals;
  std::vector<std::size_t> goal_indices;
  for (std::size_t i = 0; i < errand.goals.size(); ++i) {
    const std::optional<End> goal = moved(errand.goals[i]);
    if (!goal) continue;
    goals.push_back(*goal);
    goal_indices.push_back(i);
  }
  std::vector<Hop> hops;
  for (const Hop& hop : errand.hops) {
    const std::optional<End> from = moved(hop.from);
    const std::optional<End> to = moved(hop.to);
    if (from && to) hops.push_back({hop.link, *from, *to, hop.cost});
  }
  if (goals.empty()) return {};

  Allowance all({}, cancelled);
  Route route = search(Network(walled, {slimmer}), {*start, goals, hops}, false, all);
  if (!route.goal) return {};
  route.goal = goal_indices[*route.goal];
  for (Walk& walk : route.walks) {
    for (End* end : {&walk.from, &walk.to}) {
      *end = *std::ranges::find(originals, end->place.point, &std::pair<Vec2, const End*>::first)
                  ->second;
    }
    walk.points.front() = walk.from.place.point;
    walk.points.back() = walk.to.place.point;
    walk.dark = false;
  }
  return route;
}

}  // namespace skulk
