#include "server/engine/path/search/tight_search.hpp"

#include "server/engine/nav/graph/nav_data.hpp"
#include "server/engine/path/search/lane_graph.hpp"
#include "server/engine/path/search/search.hpp"

namespace skulk {
namespace {

/// In lattice steps: how far a barrier's slab reaches from its line, so that rounding leaves no
/// gap.
constexpr double kSlab = 2;

/// The walls of the free space, minus a thin slab over each barrier.
Walls walls_with_barriers(const NavQuery& nav, const CancelCheck& cancelled) {
  const MedialAxis& axis = nav.map().axis();
  std::vector<Ring> slabs;
  for (const Overlay::Line* barrier : nav.barriers(Box{{}, {}}.grown(kInfinity))) {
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

Route search_among_barriers(const QueryContext& context, const Body& body,
                            const SearchRequest& request, const CancelCheck& cancelled) {
  const double step = context.corridors.axis().step();
  const Walls walls = walls_with_barriers(context.nav, cancelled);
  if (walls.empty()) return {};
  const NavData nav_data(std::make_shared<const CorridorMap>(walls, step, cancelled),
                         context.graph.spacing(), cancelled);
  const CorridorMap& map = *nav_data.corridors;
  const Overlay bare({}, {}, {});
  const Profile anyone;
  const NavQuery nav(map, bare, anyone);
  const LaneGraphs lanes;
  const QueryContext walled{map,
                            nav_data.graph,
                            nav_data.landmarks,
                            nav_data.fits,
                            context.visibility_field,
                            context.exposures,
                            &lanes,
                            nullptr,
                            {},
                            nav};
  const Body slimmer = map.body(body.radius - 2 * kSlab * step);

  // Maps each end's position on the new corridor map back to the original end.
  std::vector<std::pair<Vec2, const Endpoint*>> originals;
  const auto moved = [&](const Endpoint& end) {
    const std::optional<Endpoint> there =
        snap_endpoint(nav, slimmer, end.place.point, kNoMove * step);
    if (there) originals.emplace_back(there->place.point, &end);
    return there;
  };
  const std::optional<Endpoint> start = moved(request.start);
  if (!start) return {};
  std::vector<Endpoint> goals;
  std::vector<std::size_t> goal_indices;
  for (std::size_t i = 0; i < request.goals.size(); ++i) {
    const std::optional<Endpoint> goal = moved(request.goals[i]);
    if (!goal) continue;
    goals.push_back(*goal);
    goal_indices.push_back(i);
  }
  std::vector<OffMeshArc> link_arcs;
  for (const OffMeshArc& link_arc : request.links.arcs()) {
    const std::optional<Endpoint> from = moved(link_arc.from);
    const std::optional<Endpoint> to = moved(link_arc.to);
    if (from && to) link_arcs.push_back({link_arc.link, *from, *to, link_arc.cost});
  }
  if (goals.empty()) return {};

  BudgetLeft all({}, cancelled);
  const UsableLinks links(walled, slimmer, std::move(link_arcs), cancelled);
  Route route = search(AgentGraph(walled, {slimmer}), {*start, goals, links}, false, all);
  if (!route.goal) return {};
  route.goal = goal_indices[*route.goal];
  for (Walk& walk : route.walks) {
    for (Endpoint* end : {&walk.from, &walk.to}) {
      *end =
          *std::ranges::find(originals, end->place.point, &std::pair<Vec2, const Endpoint*>::first)
               ->second;
    }
    walk.points.front() = walk.from.place.point;
    walk.points.back() = walk.to.place.point;
    walk.dark = false;
  }
  return route;
}

}  // namespace skulk
