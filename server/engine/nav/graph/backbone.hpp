#pragma once

#include <span>
#include <vector>

#include "server/engine/nav/graph/graph_layout.hpp"

namespace skulk {

/// Covers the medial axis with the pieces of a layout, leaving out twigs (dead ends into corners).
class Backbone {
 public:
  /// Pieces are about `spacing` long.
  Backbone(const CorridorMap& corridors, double spacing, GraphLayout& layout);

  /// Whether the backbone goes through a vertex.
  [[nodiscard]] bool has(VertexId vertex) const { return degrees_[vertex] > 0; }

  /// Keeps each old piece that still covers the same stretch of the axis with the same clearance.
  /// The layout must have its `new_ids`, and all new walls must lie in `changed`. Returns the new
  /// ids of the other pieces' ends.
  std::vector<NodeId> keep(const GraphLayout& before, const AxisEdit& edit, const Box& changed);

  /// Adds pieces and their nodes wherever the backbone is not yet covered.
  void complete(const CancelCheck& cancelled);

 private:
  void prune_twigs();
  /// Gives each surviving edge its old piece. Returns a flag for each old piece: whether it has
  /// lost an edge or gained a branch.
  std::vector<std::uint8_t> find_broken(const GraphLayout& before, const AxisEdit& edit);
  /// The open edge that continues from the end of `edge`, other than its twin.
  [[nodiscard]] EdgeId onward_from(EdgeId edge) const;
  [[nodiscard]] bool ends_chains(VertexId vertex) const;
  NodeId node_at(VertexId vertex);
  void add_chain(EdgeId edge);
  void add_piece(GraphLayout::Piece piece, std::span<const Vec2> via);
  /// `line` runs along the axis, from the start of the first edge to the end of the last.
  void add_stretch(std::span<const EdgeId> edges, const Polyline& line, double clearance);

  const MedialAxis& axis_;
  const WallIndex& walls_;
  double spacing_;
  GraphLayout& layout_;
  std::vector<int> degrees_;        ///< For each vertex, the number of its edges on the backbone.
  std::vector<std::uint8_t> open_;  ///< For each edge pair: on the backbone, and in no piece yet.
};

}  // namespace skulk
