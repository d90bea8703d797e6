#include "server/engine/path/search/reachability.hpp"

#include <algorithm>
#include <map>

namespace skulk {
namespace {

/// A door or a zone that is closed to an agent.
struct Obstruction {
  const Overlay::Line* first = nullptr;
  std::vector<std::uint32_t> barriers;
  double detour = kInfinity;  ///< The length from the start to a goal via this obstruction.
};

/// Groups barriers by door or zone, longest detour first.
std::vector<Obstruction> obstructions_of(std::span<const Overlay::Line* const> barriers, Vec2 start,
                                         Vec2 goal) {
  std::vector<Obstruction> found;
  for (std::uint32_t id = 0; id < barriers.size(); ++id) {
    const Overlay::Line& line = *barriers[id];
    if (found.empty() || found.back().first->owner != line.owner ||
        found.back().first->is_door != line.is_door) {
      found.push_back({&line});
    }
    const Vec2 point = line.segment.nearest(lerp(start, goal, 0.5));
    found.back().barriers.push_back(id);
    found.back().detour =
        std::min(found.back().detour, distance(start, point) + distance(point, goal));
  }
  std::ranges::stable_sort(found, std::greater(), &Obstruction::detour);
  return found;
}

}  // namespace

Reachability::Reachability(const NavQuery& nav, const Body& body, const Location& start,
                           UsableLinks links, Bounds bounds)
    : nav_(nav), body_(body), start_(start), links_(std::move(links)) {
  if (bounds == Bounds::kAll && nav.has_barriers()) enclosures_.emplace(nav, body);
  find_regions();
}

Reachability::Region Reachability::region_of(const Location& place) {
  return {nav_.map().room(place, body_), enclosures_ ? enclosures_->label(place) : 0};
}

void Reachability::find_regions() {
  std::multimap<Region, Region> joins;
  if (enclosures_) {
    for (const OffMeshArc& link_arc : links_.arcs())
      joins.emplace(region_of(link_arc.from.place), region_of(link_arc.to.place));
  } else if (!links_.empty()) {
    for (const auto& [from, to] : links_.joined_rooms())
      joins.emplace(Region{from, 0}, Region{to, 0});
  }
  regions_.assign(1, region_of(start_));
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    while (const auto join = joins.extract(regions_[i])) regions_.push_back(join.mapped());
  }
  std::ranges::sort(regions_);
}

bool Reachability::contains(const Location& place) {
  return std::ranges::binary_search(regions_, region_of(place));
}

// Opens all obstructions, then closes as many as possible, by bisection.
Blockers Reachability::blockers(std::span<const Endpoint> goals) {
  if (!enclosures_ || goals.empty()) return {};
  const std::vector<Obstruction> all =
      obstructions_of(enclosures_->barriers(), start_.point, goals[0].place.point);
  std::vector<bool> closed(enclosures_->barriers().size());
  const auto set = [&](std::span<const Obstruction> some, bool value) {
    for (const Obstruction& one : some) {
      for (const std::uint32_t barrier : one.barriers) closed[barrier] = value;
    }
  };
  const auto gets_there = [&] {
    enclosures_->choose(closed);
    find_regions();
    return std::ranges::any_of(goals, [&](const Endpoint& goal) { return contains(goal.place); });
  };
  Blockers found;
  const auto close = [&](const auto& self, std::span<const Obstruction> some) -> void {
    set(some, true);
    if (gets_there()) return;
    set(some, false);
    if (some.size() > 1) {
      self(self, some.first(some.size() / 2));
      self(self, some.subspan(some.size() / 2));
    } else if (const Overlay::Line& line = *some[0].first; line.is_door) {
      found.door_ids.push_back(nav_.overlay().doors()[line.owner].id);
    } else {
      found.zone_ids.push_back(nav_.overlay().zones()[line.owner].id);
    }
  };
  if (gets_there()) close(close, all);
  set(all, true);
  static_cast<void>(gets_there());
  std::ranges::sort(found.door_ids);
  std::ranges::sort(found.zone_ids);
  return found;
}

Box box_in_reach(const AgentGraph& agent_graph, const Location& start,
                 std::span<const OffMeshArc> link_arcs, Reachability& reach) {
  const Graph& graph = agent_graph.context().graph;
  const auto least = static_cast<float>(agent_graph.params().body.least);
  Box box;
  std::vector<bool> reached(graph.node_count());
  std::vector<NodeId> frontier;
  const auto add = [&](NodeId node) {
    reached[node] = true;
    box.add(graph.point(node));
    frontier.push_back(node);
  };
  const auto is_new = [&](NodeId node) { return !reached[node]; };
  const auto set_out = [&](const Location& place) {
    box.add(place.point);
    for (const Connector& way :
         agent_graph.connectors(agent_graph.tree_at(place), AgentGraph::kWideReach, is_new))
      add(way.node);
  };
  set_out(start);
  for (const OffMeshArc& link_arc : link_arcs) {
    if (reach.contains(link_arc.to.place)) set_out(link_arc.to.place);
  }
  while (!frontier.empty()) {
    const NodeId node = frontier.back();
    frontier.pop_back();
    for (ArcId id = graph.first_arc(node); id < graph.first_arc(node + 1); ++id) {
      const Arc& arc = graph.arcs()[id];
      if (is_new(arc.to) && arc.clearance > least && agent_graph.arc_cost(node, id, 0) < kInfinity)
        add(arc.to);
    }
  }
  return box.grown(AgentGraph::kWideReach * graph.spacing());
}

}  // namespace skulk
