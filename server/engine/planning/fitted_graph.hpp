#pragma once

#include "server/engine/corridor/wall_index.hpp"
#include "server/engine/planning/graph.hpp"

namespace skulk {

/// The graph as bodies of one size class walk it when they hide. The darkest way often hugs a wall,
/// so the nodes nearest to one slide down their spokes until such a body almost touches it.
class FittedGraph {
 public:
  static constexpr int kSizeClasses = 16;

  /// For an infinite radius, no node slides.
  FittedGraph(const Graph& graph, const WallIndex& walls, double radius);

  /// Bodies of one class get the same points and lines.
  [[nodiscard]] int size_class() const { return size_class_; }

  [[nodiscard]] Vec2 point(NodeId node) const;

  /// Round an arc's line in every size class.
  [[nodiscard]] static Box box_of(const Graph& graph, NodeId from, ArcId arc);
  /// The same for all the arcs of a page.
  [[nodiscard]] static Box page_box(const Graph& graph, std::size_t page);

  /// Adds an arc's line, both ends included. A body of the class fits it if it fits the arc.
  void append_line(NodeId from, ArcId arc, Polyline& line) const;

 private:
  const Graph& graph_;
  const WallIndex& walls_;
  int size_class_ = 0;
  double radius_ = 0;  ///< The class's largest.
};

}  // namespace skulk
