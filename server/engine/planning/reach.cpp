#include "server/engine/planning/reach.hpp"

#include <algorithm>
#include <utility>

namespace skulk {

std::vector<VertexId> rooms_in_reach(const CorridorMap& map, const Body& body,
                                     const Location& start, std::span<const Hop> hops) {
  std::vector<std::pair<VertexId, VertexId>> joins;
  for (const Hop& hop : hops) {
    joins.emplace_back(map.room(hop.from.place, body), map.room(hop.to.place, body));
  }
  std::vector<VertexId> rooms{map.room(start, body)};
  for (std::size_t i = 0; i < rooms.size(); ++i) {
    for (const auto& [from, to] : joins) {
      if (from == rooms[i] && std::ranges::find(rooms, to) == rooms.end()) rooms.push_back(to);
    }
  }
  std::ranges::sort(rooms);
  return rooms;
}

Reach::Reach(const Network& network, const Location& start, std::span<const Hop> hops)
    : network_(network),
      start_(start),
      hops_(hops),
      rooms_(rooms_in_reach(network.scene().corridors, network.traveller().body, start, hops)) {
  if (network.scene().ground.fenced()) flood();
}

bool Reach::contains(const Location& place) const {
  const Scene& scene = network_.scene();
  return std::ranges::binary_search(rooms_,
                                    scene.corridors.room(place, network_.traveller().body)) &&
         (!scene.ground.fenced() || flooded(place));
}

Box Reach::box() {
  if (stops_.empty()) flood();
  return box_.grown(Network::kWideReach * network_.scene().graph.spacing());
}

void Reach::flood() {
  nodes_.resize(network_.scene().graph.node_count());
  flood_from(start_);
  std::vector<bool> taken(hops_.size());
  for (bool grew = true; std::exchange(grew, false);) {
    for (std::size_t i = 0; i < hops_.size(); ++i) {
      if (taken[i] || !flooded(hops_[i].from.place)) continue;
      taken[i] = grew = true;
      flood_from(hops_[i].to.place);
    }
  }
}

void Reach::flood_from(const Location& place) {
  const Graph& graph = network_.scene().graph;
  const auto least = static_cast<float>(network_.traveller().body.least);
  stops_.push_back({place, network_.off_graph(place)});
  box_.add(place.point);
  std::vector<NodeId> frontier;
  const auto add = [&](NodeId node) {
    nodes_[node] = true;
    box_.add(graph.point(node));
    frontier.push_back(node);
  };
  const auto is_new = [&](NodeId node) { return !nodes_[node]; };
  for (const Connector& way : network_.connectors(place, Network::kWideReach, is_new))
    add(way.node);
  while (!frontier.empty()) {
    const NodeId node = frontier.back();
    frontier.pop_back();
    for (ArcId id = graph.first_arc(node); id < graph.first_arc(node + 1); ++id) {
      const Arc& arc = graph.arcs()[id];
      if (is_new(arc.to) && arc.clearance > least && network_.arc_cost(node, id, 0) < kInfinity)
        add(arc.to);
    }
  }
}

bool Reach::flooded(const Location& place) const {
  const auto reached = [&](NodeId node) -> bool { return nodes_[node]; };
  return !network_.connectors(place, Network::kWideReach, reached).empty() ||
         std::ranges::any_of(stops_, [&](const Stop& stop) {
           return network_.direct(stop.place, place, stop.off_graph).has_value();
         });
}

}  // namespace skulk
