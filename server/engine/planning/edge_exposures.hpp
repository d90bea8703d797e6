#pragma once

#include <memory>
#include <vector>

#include "server/engine/planning/graph.hpp"
#include "server/engine/visibility/lighting.hpp"

namespace skulk {

/// The exposure of each arc of a graph under one map, worked out when a search first asks.
/// Any thread may fill it in, since all would write the same value. Arcs are kept in pages, and the
/// next revision shares those that no changed tile is near.
class EdgeExposures {
 public:
  static constexpr float kUnknown = -1;

  /// Nothing is known.
  explicit EdgeExposures(const Graph& graph);

  /// For `lighting`, which was made from the lighting that this is for.
  [[nodiscard]] EdgeExposures after(const Lighting& lighting) const;

  /// The slots of a node's arcs, in their order. Read and write them through std::atomic_ref.
  [[nodiscard]] float* slots(NodeId node) const {
    const NodeId page = node / kPageNodes;
    return pages_[page]->data() + (graph_->first_arc(node) - graph_->first_arc(page * kPageNodes));
  }

  /// What belongs in an arc's slot.
  [[nodiscard]] float measure(const VisibilityMap& map, NodeId from, ArcId arc) const;

 private:
  using Page = std::shared_ptr<std::vector<float>>;
  static constexpr NodeId kPageNodes = 64;

  [[nodiscard]] Page blank_page(NodeId page) const;

  const Graph* graph_;
  std::shared_ptr<const std::vector<Box>> page_boxes_;
  std::vector<Page> pages_;
};

}  // namespace skulk
