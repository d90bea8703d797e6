#pragma once

#include <span>
#include <utility>
#include <vector>

#include "server/engine/core/buckets.hpp"
#include "server/engine/nav/features/endpoints.hpp"
#include "server/engine/path/search/agent_graph.hpp"

namespace skulk {

/// A spatial index of the entrances of off-mesh arcs, so that a search connects only the entrances
/// that it comes near. Arcs are given by their index.
class LinkEntrances {
 public:
  /// `link_arcs` must not be empty, and must outlive this object. Throws Cancelled.
  LinkEntrances(const AgentGraph& agent_graph, std::span<const OffMeshArc> link_arcs,
                const CancelCheck& cancelled);

  /// Calls `visit(arc)` for each entrance that may have a narrow connector to a node at `point`,
  /// unless an earlier call has visited that entrance.
  template <typename Visit>
  void visit_new(Vec2 point, const Visit& visit) {
    const int cell = grid_.index_at(point);
    if (std::exchange(visited_cells_[cell], true)) return;
    for (const std::uint32_t arc : cell_arcs_[cell]) {
      if (!std::exchange(visited_arcs_[arc], true)) visit(arc);
    }
  }

  /// Calls `visit(arc)` once for each entrance within `reach` of a point.
  template <typename Visit>
  void visit_near(Vec2 point, double reach, const Visit& visit) const {
    grid_.visit_box(Box{point, point}.grown(reach), [&](int cell) {
      for (const std::uint32_t arc : cell_arcs_[cell]) {
        const Vec2 entrance = link_arcs_[arc].from.place.point;
        if (squared(entrance - point) < squared(reach) && grid_.index_at(entrance) == cell)
          visit(arc);
      }
      return true;
    });
  }

 private:
  std::span<const OffMeshArc> link_arcs_;
  Grid grid_;
  /// An arc is listed in its entrance's cell, and in the cells of the nodes that it may connect to.
  Buckets<std::uint32_t> cell_arcs_;
  std::vector<std::uint8_t> visited_cells_, visited_arcs_;
};

}  // namespace skulk
