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
      graph_(network_, errand),
      estimate_(trip.scene, errand, trip.traveller.stealth_weight),
      stops_{&errand.start} {
  for (const End& goal : errand.goals) stops_.push_back(&goal);
  for (const Hop& hop : errand.hops) stops_.push_back(&hop.from);
  for (const Hop& hop : errand.hops) stops_.push_back(&hop.to);
  for (NodeId stop = kStart + 1; stop < first_landing(); ++stop) add_exits(stop);
}

void TimedGraph::add_exits(NodeId stop) {
  const Location& place = stops_[stop]->place;
  const bool is_goal = stop < first_entrance();
  const std::vector<Connector> exits = graph_.connectors(
      network_.tree_at(place), is_goal ? Network::kWideReach : Network::kNarrowReach);
  if (is_goal) estimate_.add_goal(graph_, place.point, exits);
  has_exits_.resize(size());
  for (const Connector& exit : exits) {
    Polyline line = line_of(place.point, exit);
    std::ranges::reverse(line);
    const double way = length(line);
    ways_[first_node_ + exit.node].push_back({stop, way, exit.cost, std::move(line)});
    has_exits_[first_node_ + exit.node] = true;
  }
}

void TimedGraph::add_departures(NodeId stop, std::vector<Way>& ways) {
  const Location& place = stops_[stop]->place;
  const AxisTree around = network_.tree_at(place);
  for (const Connector& way : graph_.connectors(around, Network::kWideReach)) {
    const Polyline line = line_of(place.point, way);
    ways.push_back({first_node_ + way.node, length(line), way.cost, line});
  }
  for (NodeId other = kStart + 1; other < first_landing(); ++other) {
    // A long line would leave no place to wait on the way.
    if (distance(place.point, point(other)) > kEdgeReach * trip_.detail) continue;
    if (const auto line = network_.direct(around, stops_[other]->place)) {
      ways.push_back({other, length(*line), graph_.cost(*line), *line});
    }
  }
}

std::span<const TimedGraph::Way> TimedGraph::ways(NodeId node) {
  if (!is_stop(node))
    return node < has_exits_.size() && has_exits_[node] ? ways_[node] : std::span<const Way>();
  const auto [entry, is_new] = ways_.try_emplace(node);
  if (is_new && (node == kStart || node >= first_landing())) {
    add_departures(node, entry->second);
  } else if (is_new && node >= first_entrance()) {
    const NodeId index = node - first_entrance();
    const Hop& hop = errand_.hops[index];
    entry->second.push_back({first_landing() + index, hop.cost, hop.cost, {}, &hop});
  }
  return entry->second;
}

Polyline TimedGraph::line(NodeId from, std::uint32_t move) const {
  Polyline points;
  graph_.trace_back(from - first_node_, move, points);
  std::ranges::reverse(points);
  return points;
}

const Reel::Trace& TimedGraph::find_trace(NodeId node, std::size_t reel) {
  if (reel >= traces_.size()) traces_.resize(reel + 1);
  ReelTraces& traces = traces_[reel];
  if (!is_shared(node)) {
    const NodeId index = is_stop(node) ? node : node - shared_count_;
    if (index >= traces.own.size()) traces.own.resize(size() - shared_count_);
    if (traces.own[index] == nullptr) {
      traces.own[index] = &own_traces_.emplace_back(trip_.foresight.reel(reel).trace(point(node)));
    }
    return *traces.own[index];
  }
  const Reel& frames = trip_.foresight.reel(reel);
  if (traces.shared == nullptr)
    traces.shared = frames.traces(layer_, network_.fitted(), shared_count_).data();
  Reel::Slot& slot = traces.shared[node - first_node_];
  const Reel::Trace* made = slot.trace.load(std::memory_order_acquire);
  return made != nullptr ? *made : frames.trace_into(slot, point(node));
}

}  // namespace skulk
