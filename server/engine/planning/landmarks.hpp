#pragma once

#include <array>
#include <vector>

#include "server/engine/planning/graph.hpp"

namespace skulk {

/// Lengths of the shortest ways from a few far-flung nodes to every node. By the triangle
/// inequality they bound any way's length from below, and so its cost, whatever the observers do.
class Landmarks {
 public:
  static constexpr int kCount = 8;
  using Distances = std::array<float, kCount>;

  explicit Landmarks(const Graph& graph, const CancelCheck& cancelled = {});

  /// All 0 for a node outside the graph's largest connected part.
  [[nodiscard]] const Distances& of(NodeId node) const { return distances_[node]; }

 private:
  std::vector<Distances> distances_;
};

}  // namespace skulk
