#pragma once

#include <array>
#include <span>
#include <vector>

#include "server/engine/nav/graph/graph.hpp"

namespace skulk {

/// Shortest distances from a few widely spread nodes to every node. By the triangle inequality they
/// give a lower bound on any path's length, and so on its cost, whatever the observers do. Arcs
/// whose lengths are the present costs give a much nearer bound, until the observers move.
class Landmarks {
 public:
  static constexpr int kCount = 8;
  struct alignas(32) Distances : std::array<float, kCount> {};  ///< Within one cache line.

  /// The distance of an unreached node. Adding a length leaves this value unchanged.
  static constexpr float kUnreached = 1e36F;

  /// `graph` has both directions of each edge, and `spacing` is an arc's usual length.
  Landmarks(const Buckets<Arc>& graph, double spacing, const CancelCheck& cancelled);
  explicit Landmarks(const Graph& graph, const CancelCheck& cancelled = {})
      : Landmarks(graph.arcs_by_node(), graph.spacing(), cancelled) {}

  /// Updates `before` for a repaired graph. Distances are lowered where new edges require it, so
  /// the bound is at most 2% too high. Distances rise only when their landmark is renewed, and
  /// landmarks are renewed in turn as edits add up.
  Landmarks(const Landmarks& before, const Graph& graph, const CancelCheck& cancelled);

  [[nodiscard]] const Distances& of(NodeId node) const { return distances_[node]; }
  /// Whether the node is in the largest connected part. Exact only before a repair.
  [[nodiscard]] bool reach(NodeId node) const {
    return node < distances_.size() && distances_[node][0] < kUnreached;
  }

 private:
  /// Moves the next landmark to the node of `part` that is farthest from the other landmarks.
  void renew_next(const Buckets<Arc>& graph, double spacing, std::span<const NodeId> part,
                  const CancelCheck& cancelled);

  std::vector<Distances> distances_;
  int next_ = 0;          ///< The landmark to renew next, which is the oldest.
  std::size_t wear_ = 0;  ///< Nodes rewired since the last renewal.
};

}  // namespace skulk
