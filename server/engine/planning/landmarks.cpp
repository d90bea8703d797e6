#include "server/engine/planning/landmarks.hpp"

#include <algorithm>
#include <limits>

#include "server/engine/planning/open_list.hpp"

namespace skulk {
namespace {

constexpr float kFar = std::numeric_limits<float>::infinity();

/// Lowers `distances` to those from `source`, and returns the nodes that changed, nearest first.
std::vector<NodeId> spread(const Graph& graph, NodeId source, std::vector<float>& distances) {
  std::vector<NodeId> reached;
  OpenList open;
  open.push(distances[source] = 0, source);
  while (!open.empty()) {
    const auto [so_far, node] = open.pop();
    if (so_far > distances[node]) continue;
    reached.push_back(node);
    for (ArcId id = graph.first_arc(node); id < graph.first_arc(node + 1); ++id) {
      const Arc& arc = graph.arcs()[id];
      if (so_far + arc.length < distances[arc.to]) {
        open.push(distances[arc.to] = so_far + arc.length, arc.to);
      }
    }
  }
  return reached;
}

}  // namespace

Landmarks::Landmarks(const Graph& graph, const CancelCheck& cancelled)
    : distances_(graph.node_count()) {
  std::vector<float> distances(graph.node_count(), kFar);
  std::vector<NodeId> largest;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    if (distances[node] < kFar) continue;
    std::vector<NodeId> part = spread(graph, node, distances);
    if (part.size() > largest.size()) largest = std::move(part);
  }
  if (largest.empty()) return;

  // Each landmark is the node farthest from those before it.
  std::vector<float> to_nearest(graph.node_count(), kFar);
  NodeId landmark = largest.back();
  for (int i = 0; i < kCount; ++i) {
    throw_if_cancelled(cancelled);
    std::ranges::fill(distances, kFar);
    for (const NodeId node : spread(graph, landmark, distances)) {
      distances_[node][i] = distances[node];
      to_nearest[node] = std::min(to_nearest[node], distances[node]);
    }
    landmark = std::ranges::max(largest, {}, [&](NodeId node) { return to_nearest[node]; });
  }
}

}  // namespace skulk
