#include "server/engine/timed/timed_graph.hpp"

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

/// From the place to the node.
Polyline line_of(Vec2 place, const Connector& connector) {
  Polyline line{place};
  line.insert(line.end(), connector.via.begin(), connector.via.end());
  line.push_back(connector.point);
  return line;
}

}  // namespace

TimedGraph::TimedGraph(const Trip& trip, const Errand& errand, Layer layer)
    : trip_(trip),
      errand_(errand),
      layer_(layer),
      network_(trip.scene, trip.traveller),
      estimate_(trip.scene, errand, trip.traveller.stealth_weight),
      nodes_(trip.scene.graph.node_count()),
      stops_{&errand.start},
      has_exits_(nodes_) {
  for (const End& goal : errand.goals) stops_.push_back(&goal);
  for (const Hop& hop : errand.hops) stops_.push_back(&hop.from);
  for (const Hop& hop : errand.hops) stops_.push_back(&hop.to);
  for (NodeId stop = start() + 1; stop < first_landing(); ++stop) add_exits(stop);
}

void TimedGraph::add_exits(NodeId stop) {
  const Location& place = stops_[stop - nodes_]->place;
  const bool is_goal = stop < first_entrance();
  for (const Connector& exit : network_.connectors(
           network_.tree_at(place), is_goal ? Network::kWideReach : Network::kNarrowReach)) {
    if (is_goal) estimate_.add_exit(exit.node, exit.cost);
    Polyline line = line_of(place.point, exit);
    std::ranges::reverse(line);
    const double size = length(line);
    ways_[exit.node].push_back({stop, size, exit.cost, std::move(line)});
    has_exits_[exit.node] = true;
  }
}

void TimedGraph::add_departures(NodeId stop, std::vector<Way>& ways) const {
  const Location& place = stops_[stop - nodes_]->place;
  const AxisTree around = network_.tree_at(place);
  for (const Connector& way : network_.connectors(around, Network::kWideReach)) {
    const Polyline line = line_of(place.point, way);
    ways.push_back({way.node, length(line), way.cost, line});
  }
  for (NodeId other = start() + 1; other < first_landing(); ++other) {
    // A long line would leave no place to wait on the way.
    if (distance(place.point, point(other)) > kEdgeReach * trip_.scene.graph.spacing()) continue;
    if (const auto line = network_.direct(around, stops_[other - nodes_]->place)) {
      ways.push_back({other, length(*line), network_.cost(*line), *line});
    }
  }
}

std::span<const TimedGraph::Way> TimedGraph::ways(NodeId node) {
  if (!is_stop(node)) return has_exits_[node] ? ways_[node] : std::span<const Way>();
  const auto [entry, is_new] = ways_.try_emplace(node);
  if (is_new && (node == start() || node >= first_landing())) {
    add_departures(node, entry->second);
  } else if (is_new && node >= first_entrance()) {
    const NodeId index = node - first_entrance();
    const Hop& hop = errand_.hops[index];
    entry->second.push_back({first_landing() + index, hop.cost, hop.cost, {}, &hop});
  }
  return entry->second;
}

double TimedGraph::arc_cost(NodeId from, ArcId arc) const {
  const double cost = network_.usual_cost(from, arc);
  return trip_.scene.ground.plain() ? cost : network_.arc_cost(from, arc, cost);
}

const Reel::Trace& TimedGraph::find_trace(NodeId node, std::size_t reel) {
  const Reel& frames = trip_.foresight.reel(reel);
  if (is_stop(node)) {
    const auto [entry, is_new] = stop_traces_.try_emplace({node, reel});
    if (is_new) entry->second = frames.trace(point(node));
    return entry->second;
  }
  if (reel >= traces_.size()) traces_.resize(reel + 1);
  traces_[reel] = frames.traces(layer_, network_.fitted(), nodes_).data();
  const Reel::Trace* made = traces_[reel][node].trace.load(std::memory_order_acquire);
  return made != nullptr ? *made : frames.trace_into(traces_[reel][node], point(node));
}

}  // namespace skulk
