#include "server/engine/planning/landmarks.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/planning/open_list.hpp"

namespace skulk {
namespace {

/// Lowers `distances` to those from `source`, and returns the nodes that had none, nearest first.
/// `expanded` holds the distance at which each node was last expanded.
std::vector<NodeId> spread(const Graph& graph, NodeId source, std::vector<float>& distances,
                           std::vector<float>& expanded) {
  std::vector<NodeId> reached{source};
  thread_local OpenList open;
  open.reset(static_cast<float>(graph.spacing()));
  open.push(distances[source] = 0, source);
  for (NodeId node = 0; open.pop(kFar, node);) {
    const float so_far = distances[node];
    if (std::exchange(expanded[node], so_far) == so_far) continue;
    for (ArcId id = graph.first_arc(node), end = graph.first_arc(node + 1); id < end; ++id) {
      const Arc& arc = graph.arcs()[id];
      const float cost = so_far + arc.length;
      if (cost >= distances[arc.to]) continue;
      if (distances[arc.to] == kFar) reached.push_back(arc.to);
      open.push(distances[arc.to] = cost, arc.to);
    }
  }
  return reached;
}

}  // namespace

Landmarks::Landmarks(const Graph& graph, const CancelCheck& cancelled)
    : distances_(graph.node_count()) {
  std::vector<float> distances(graph.node_count(), kFar);
  std::vector<float> expanded = distances;
  std::vector<NodeId> largest;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    if (distances[node] < kFar) continue;
    std::vector<NodeId> part = spread(graph, node, distances, expanded);
    if (part.size() > largest.size()) largest = std::move(part);
  }
  if (largest.empty()) return;

  // Each landmark is the node farthest from those before it.
  std::vector<float> to_nearest(graph.node_count(), kFar);
  NodeId landmark = largest.back();
  for (int i = 0; i < kCount; ++i) {
    throw_if_cancelled(cancelled);
    std::ranges::fill(distances, kFar);
    expanded = distances;
    for (const NodeId node : spread(graph, landmark, distances, expanded)) {
      distances_[node][i] = distances[node];
      to_nearest[node] = std::min(to_nearest[node], distances[node]);
    }
    landmark = std::ranges::max(largest, {}, [&](NodeId node) { return to_nearest[node]; });
  }
}

}  // namespace skulk
