#include "server/engine/path/timed/timed_graph.hpp"

#include "server/engine/core/growth.hpp"
#include "server/engine/geometry/polyline.hpp"

namespace skulk {

TimedGraph::TimedGraph(const TimedContext& timed, const SearchRequest& request, Layer layer)
    : timed_(timed),
      request_(request),
      layer_(layer),
      agent_graph_(timed.context, timed.params),
      graph_(agent_graph_, request, timed.reader.cancelled()),
      estimate_(timed.context, request.goals, request.links, false, timed.params.stealth_weight),
      stops_{&request.start} {
  for (const Endpoint& goal : request.goals) stops_.push_back(&goal);
  for (NodeId stop = kStart + 1; stop < first_node_; ++stop) add_exits(stop);
}

void TimedGraph::add_exits(NodeId stop) {
  throw_if_cancelled(timed_.reader.cancelled());
  const Location& place = stops_[stop]->place;
  const std::vector<Connector> exits =
      graph_.connectors(agent_graph_.tree_at(place), AgentGraph::kWideReach);
  throw_if_cancelled(timed_.reader.cancelled());
  estimate_.add_goal(graph_, place.point, exits);
  has_exits_.resize(size());
  for (const Connector& exit : exits) {
    Polyline line = exit.line_from(place.point);
    std::ranges::reverse(line);
    const double way = length(line);
    ways_[first_node_ + exit.node].push_back({stop, way, exit.cost, std::move(line)});
    has_exits_[first_node_ + exit.node] = true;
  }
}

void TimedGraph::add_departures(std::vector<Way>& ways) {
  const Location& place = request_.start.place;
  const AxisTree around = agent_graph_.tree_at(place);
  for (const Connector& way : graph_.connectors(around, AgentGraph::kWideReach)) {
    const Polyline line = way.line_from(place.point);
    ways.push_back({first_node_ + way.node, length(line), way.cost, line});
  }
  for (NodeId other = kStart + 1; other < first_node_; ++other) {
    // A long line would leave no place to wait on the way.
    if (distance(place.point, point(other)) > kEdgeReach * timed_.detail) continue;
    if (const auto line = agent_graph_.direct(around, stops_[other]->place)) {
      ways.push_back({other, length(*line), graph_.cost(*line), *line});
    }
  }
}

std::span<const TimedGraph::Way> TimedGraph::ways(NodeId node) {
  if (!is_stop(node))
    return node < has_exits_.size() && has_exits_[node] ? ways_[node] : std::span<const Way>();
  const auto [entry, is_new] = ways_.try_emplace(node);
  if (is_new && node == kStart) add_departures(entry->second);
  return entry->second;
}

Polyline TimedGraph::line(NodeId from, std::uint32_t move) const {
  Polyline points;
  graph_.trace_back(from - first_node_, move, points);
  std::ranges::reverse(points);
  return points;
}

const Trace& TimedGraph::find_trace(NodeId node, std::size_t chunk) {
  if (chunk >= traces_.size()) traces_.resize(chunk + 1);
  ChunkTraces& traces = traces_[chunk];
  if (!is_shared(node)) {
    const NodeId index = is_stop(node) ? node : node - shared_count_;
    if (index >= traces.own.size()) traces.own.resize(size() - shared_count_);
    if (traces.own[index] == nullptr) {
      report_growth(sizeof(Trace), timed_.reader.cancelled());
      traces.own[index] = &own_traces_.emplace_back(
          timed_.reader.chunk(chunk).trace(point(node), timed_.reader.cancelled()));
    }
    return *traces.own[index];
  }
  const ForecastChunk& frames = timed_.reader.chunk(chunk);
  if (traces.shared == nullptr)
    traces.shared = &frames.traces(layer_, agent_graph_.fitted(), shared_count_);
  if (known(node, chunk) == nullptr)
    frames.trace_into(*traces.shared, node - first_node_, point(node), timed_.reader.cancelled());
  return *known(node, chunk)->trace.load(std::memory_order_relaxed);
}

}  // namespace skulk
