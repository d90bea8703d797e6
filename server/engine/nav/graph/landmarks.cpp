#include "server/engine/nav/graph/landmarks.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/nav/graph/open_list.hpp"

namespace skulk {
namespace {

/// A repair scales lengths by this factor, so that the small gains from any graph change do not
/// spread far.
constexpr float kRepairSlack = 1.02F;
/// A landmark is renewed once this fraction of the nodes has been rewired.
constexpr double kWearFraction = 0.5;
/// A small edit has time to spare, so it renews a landmark sooner, and a large edit seldom has to.
constexpr double kEarlyWearFraction = 0.35;
constexpr double kSmallEditFraction = 0.015;  ///< A small edit rewires at most this fraction.

/// The nodes of the largest connected component, in breadth-first order.
std::vector<NodeId> largest_part(const Buckets<Arc>& graph, const CancelCheck& cancelled) {
  std::vector<std::uint8_t> unseen(graph.key_count(), 1);
  std::vector<NodeId> flooded(graph.key_count() + 1);
  std::span<const NodeId> largest;
  NodeId* end = flooded.data();
  for (NodeId first = 0; first < graph.key_count(); ++first) {
    if (std::exchange(unseen[first], 0) == 0) continue;
    NodeId* const part = end;
    *end++ = first;
    for (const NodeId* next = part; next != end; ++next) {
      poll_at(*next, cancelled);
      for (const Arc& arc : graph[*next]) {
        *end = arc.to;  // Branchless, because the test predicts poorly.
        end += std::exchange(unseen[arc.to], 0);
      }
    }
    if (end - part > std::ssize(largest)) largest = {part, end};
  }
  return {largest.begin(), largest.end()};
}

/// Lowers each `distance(node)` to the distance via `sources`, with arc lengths scaled by
/// `stretch`.
template <typename Distance>
void spread(const Buckets<Arc>& graph, double spacing, std::span<const NodeId> sources,
            float stretch, const CancelCheck& cancelled, const Distance& distance) {
  std::vector<float> expanded(graph.key_count(), kFar);  // Distance at the last expansion.
  std::vector<NodeId> nearer;
  thread_local OpenList open;
  open.reset(static_cast<float>(spacing));
  for (const NodeId source : sources) {
    if (distance(source) < Landmarks::kUnreached) open.push(distance(source), source);
  }
  for (NodeId node = 0; open.pop(kFar, node);) {
    poll_at(node, cancelled);
    const float so_far = distance(node);
    if (std::exchange(expanded[node], so_far) == so_far) continue;
    const std::span<const Arc> arcs = graph[node];
    if (nearer.size() < arcs.size()) nearer.resize(arcs.size());
    std::size_t count = 0;
    for (const Arc& arc : arcs) {  // Branchless, because the test predicts poorly.
      const float cost = so_far + stretch * arc.length;
      float& best = distance(arc.to);
      nearer[count] = arc.to;
      count += std::size_t{cost < best};
      best = std::min(best, cost);
    }
    for (const NodeId to : std::span(nearer).first(count)) open.push(distance(to), to);
  }
}

Landmarks::Distances unreached() {
  Landmarks::Distances distances;
  distances.fill(Landmarks::kUnreached);
  return distances;
}

}  // namespace

Landmarks::Landmarks(const Buckets<Arc>& graph, double spacing, const CancelCheck& cancelled)
    : distances_(graph.key_count(), unreached()) {
  const std::vector<NodeId> part = largest_part(graph, cancelled);
  for (int i = 0; i < kCount; ++i) renew_next(graph, spacing, part, cancelled);
}

Landmarks::Landmarks(const Landmarks& before, const Graph& graph, const CancelCheck& cancelled)
    : next_(before.next_), wear_(before.wear_ + graph.layout().rewired.size()) {
  distances_.reserve(graph.node_count());
  for (const GraphLayout::Node& node : graph.layout().nodes) {
    distances_.push_back(node.formerly == kNoNode ? unreached() : before.of(node.formerly));
  }
  for (int i = 0; i < kCount; ++i) {
    spread(graph.arcs_by_node(), graph.spacing(), graph.layout().rewired, kRepairSlack, cancelled,
           [&](NodeId node) -> float& { return distances_[node][i]; });
  }
  const bool small = graph.layout().rewired.size() <= kSmallEditFraction * graph.node_count();
  if (wear_ > (small ? kEarlyWearFraction : kWearFraction) * graph.node_count()) {
    renew_next(graph.arcs_by_node(), graph.spacing(), largest_part(graph.arcs_by_node(), cancelled),
               cancelled);
  }
}

void Landmarks::renew_next(const Buckets<Arc>& graph, double spacing, std::span<const NodeId> part,
                           const CancelCheck& cancelled) {
  const int renewed = std::exchange(next_, (next_ + 1) % kCount);
  wear_ = 0;
  if (part.empty()) return;
  throw_if_cancelled(cancelled);
  NodeId landmark = 0;
  float farthest = 0;
  for (const NodeId node : part) {
    distances_[node][renewed] = kUnreached;
    const float nearest = std::ranges::min(distances_[node]);
    if (nearest < farthest) continue;
    farthest = nearest;
    landmark = node;
  }
  std::vector<float> found(graph.key_count(), kUnreached);
  found[landmark] = 0;
  spread(graph, spacing, {&landmark, 1}, 1, cancelled,
         [&](NodeId node) -> float& { return found[node]; });
  for (NodeId node = 0; node < graph.key_count(); ++node) distances_[node][renewed] = found[node];
}

}  // namespace skulk
