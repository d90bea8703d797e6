#include "server/engine/path/search/backtrace.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

bool is_dark(const Walk& walk, float cost) { return cost < length(walk.points) * 1.001; }

/// The arc from the end of a link or, if there is none, the arc to that end.
const OffMeshArc& arc_at(const SearchGraph& graph, NodeId end) {
  const OffMeshArc* leaving = graph.link_from(end);
  return leaving != nullptr ? *leaving : *graph.link_from(graph.other_end(end));
}

/// Where a body gets on or off at the end of a link.
const Endpoint& endpoint_of(const SearchGraph& graph, NodeId end) {
  return graph.link_from(end) != nullptr ? arc_at(graph, end).from : arc_at(graph, end).to;
}

}  // namespace

Backtrace Backtrace::from(const SearchTree& tree, NodeId node) {
  constexpr std::size_t kUsualPoints = 64;
  Backtrace backtrace{std::vector<Walk>(1)};
  backtrace.walks[0].points.reserve(kUsualPoints);
  float cost_before = 0;  // At the point where the last walk begins.
  const auto end_walk = [&](const Endpoint& end, float cost) {
    Walk& walk = backtrace.walks.back();
    walk.to = end;
    extend(walk.points, end.place.point);
    if (backtrace.walks.size() == 1)
      backtrace.later_cost = cost;
    else
      walk.dark = is_dark(walk, cost_before - cost);
  };
  for (; tree.origins[node].from < kFirstSource; node = tree.origins[node].from) {
    const Origin& move = tree.origins[node];
    if (move.by != SearchGraph::kByLink) {
      tree.graph.trace_back(move.from, move.by, backtrace.walks.back().points);
      continue;
    }
    end_walk(endpoint_of(tree.graph, node), tree.cost(node));
    backtrace.walks.back().then = arc_at(tree.graph, node).link;
    const Endpoint& beyond = endpoint_of(tree.graph, move.from);
    backtrace.walks.push_back({.from = beyond, .points = {beyond.place.point}});
    cost_before = tree.cost(move.from);
  }
  backtrace.source = tree.origins[node].from - kFirstSource;
  const Connector& way = tree.connectors[backtrace.source][tree.origins[node].by];
  extend(backtrace.walks.back().points, way.point);
  extend_backwards(backtrace.walks.back().points, way.via);
  end_walk(tree.sources[backtrace.source], 0);
  return backtrace;
}

Backtrace Backtrace::along(std::span<const Vec2> line, const Endpoint& end) {
  Walk walk{.to = end};
  for (const Vec2 point : line) extend(walk.points, point);
  extend(walk.points, end.place.point);
  return {{std::move(walk)}};
}

std::vector<Walk> joined(Backtrace behind, Backtrace ahead, float cost) {
  std::vector<Walk> walks = std::move(behind.walks);
  turn_round(walks);
  Walk& middle = walks.back();
  for (const Vec2 point : ahead.walks[0].points) extend(middle.points, point);
  middle.to = ahead.walks[0].to;
  middle.then = ahead.walks[0].then;
  middle.dark = is_dark(middle, cost - behind.later_cost - ahead.later_cost);
  std::move(ahead.walks.begin() + 1, ahead.walks.end(), std::back_inserter(walks));
  return walks;
}

void turn_round(std::vector<Walk>& walks) {
  const Link* before = nullptr;
  for (Walk& walk : walks) {
    std::swap(walk.from, walk.to);
    std::swap(walk.then, before);
    std::ranges::reverse(walk.points);
  }
  std::ranges::reverse(walks);
}

}  // namespace skulk
