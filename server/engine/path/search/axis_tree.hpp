#pragma once

#include <optional>
#include <vector>

#include "server/engine/path/cost/query_context.hpp"

namespace skulk {

/// The medial axis edges that a body can reach from a place without passing a node. They form a
/// tree, since every loop of the axis has a node. Each *step* is one of these edges.
class AxisTree {
 public:
  AxisTree(const QueryContext& context, const Body& body, const Location& root);

  [[nodiscard]] const Location& root() const { return root_; }
  /// Whether no node of the backbone lies in the body's room.
  [[nodiscard]] bool off_graph() const { return off_graph_; }

  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  [[nodiscard]] VertexId vertex(std::size_t step) const { return axis_.to(steps_[step].edge); }

  /// Appends the line from the root's retraction to the vertex of a step.
  void append_line(std::size_t step, Polyline& line) const;
  /// The line from the root along the axis to a place, if that place retracts to the tree.
  [[nodiscard]] std::optional<Polyline> line_to(const Location& place) const;

 private:
  static constexpr std::size_t kRoot = ~std::size_t{0};
  struct Step {
    EdgeId edge;
    std::size_t parent;
  };

  const MedialAxis& axis_;
  Location root_;
  std::vector<Step> steps_;
  bool off_graph_ = true;
};

}  // namespace skulk
