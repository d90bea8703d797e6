#include "server/engine/planning/reach.hpp"

#include <algorithm>
#include <utility>

namespace skulk {

RoomsInReach::RoomsInReach(const CorridorMap& map, const Body& body, const Location& start,
                           std::span<const Hop> hops)
    : map_(map), body_(body), rooms_{map.room(start, body)} {
  std::vector<std::pair<VertexId, VertexId>> joins;
  for (const Hop& hop : hops) {
    joins.emplace_back(map.room(hop.from.place, body), map.room(hop.to.place, body));
  }
  for (std::size_t i = 0; i < rooms_.size(); ++i) {
    for (const auto& [from, to] : joins) {
      if (from == rooms_[i] && std::ranges::find(rooms_, to) == rooms_.end()) rooms_.push_back(to);
    }
  }
  std::ranges::sort(rooms_);
}

bool RoomsInReach::contains(const Location& place) const {
  return std::ranges::binary_search(rooms_, map_.room(place, body_));
}

Reach::Reach(const Network& network, const Location& start, std::span<const Hop> hops)
    : network_(network),
      start_(start),
      hops_(hops),
      rooms_(network.scene().corridors, network.traveller().body, start, hops) {
  if (network.scene().ground.fenced()) flood();
}

bool Reach::contains(const Location& place) const {
  return rooms_.contains(place) && (!network_.scene().ground.fenced() || flooded(place));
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
  const AxisTree& tree = stops_.emplace_back(network_.tree_at(place));
  box_.add(place.point);
  std::vector<NodeId> frontier;
  const auto add = [&](NodeId node) {
    nodes_[node] = true;
    box_.add(graph.point(node));
    frontier.push_back(node);
  };
  const auto is_new = [&](NodeId node) { return !nodes_[node]; };
  for (const Connector& way : network_.connectors(tree, Network::kWideReach, is_new)) add(way.node);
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
  return !network_.connectors(network_.tree_at(place), Network::kWideReach, reached).empty() ||
         std::ranges::any_of(stops_, [&](const AxisTree& stop) {
           return network_.direct(stop, place).has_value();
         });
}

}  // namespace skulk
