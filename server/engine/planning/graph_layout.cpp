#include "server/engine/planning/graph_layout.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

// In spacings.
constexpr double kWallRow = 0.3;     ///< From a wall to the first row of nodes.
constexpr double kNodeGap = 0.85;    ///< No node is added this near to one that it can see.
constexpr double kCornerGap = 0.55;  ///< The same for a node at a corner, where paths turn.
constexpr double kTryEvery = 0.25;   ///< Between the places that are tried along a row.
constexpr double kEdgeReach = 2.3;   ///< The longest straight edge off the backbone.

/// An edge is left out if a way through another node is at most this many times as long.
constexpr double kDetour = 1.06;

class LayoutBuilder {
 public:
  LayoutBuilder(const CorridorMap& corridors, double spacing)
      : axis_(corridors.axis()), walls_(corridors.walls()), spacing_(spacing) {
    const Grid& area = walls_.grid();
    grid_ = Grid::covering({area.origin, area.center(area.size() - 1)}, spacing);
    last_in_cell_.assign(grid_.size(), kNoNode);
    layout_.vertex_nodes.assign(axis_.vertices().size(), kNoNode);
  }

  GraphLayout build(const CancelCheck& cancelled) && {
    prune_twigs();
    add_backbone();
    add_corner_nodes();
    add_rows(cancelled);
    add_straight_edges(cancelled);
    return std::move(layout_);
  }

 private:
  /// A twig ends in nothing and only narrows on the way there, so no body needs it to get anywhere.
  void prune_twigs() {
    degrees_.assign(axis_.vertices().size(), 0);
    open_.assign(axis_.edges().size() / 2, true);
    for (const AxisEdge& edge : axis_.edges()) ++degrees_[edge.from];
    for (VertexId first = 0; first < degrees_.size(); ++first) {
      for (VertexId tip = first; degrees_[tip] == 1;) {
        const EdgeId edge = open_edge_from(tip);
        const VertexId base = axis_.to(edge);
        if (axis_.vertices()[tip].clearance > axis_.vertices()[base].clearance) break;
        open_[edge / 2] = false;
        --degrees_[tip];
        --degrees_[base];
        tip = base;
      }
    }
  }

  [[nodiscard]] EdgeId open_edge_from(VertexId vertex) const {
    EdgeId edge = axis_.vertices()[vertex].first_edge;
    while (!open_[edge / 2]) edge = axis_.edges()[edge].next_around;
    return edge;
  }

  NodeId add_node(Vec2 point, double clearance, Vec2 foot) {
    const NodeId node = layout_.nodes.size();
    layout_.nodes.push_back({point, clearance, foot});
    previous_in_cell_.push_back(std::exchange(last_in_cell_[grid_.index_at(point)], node));
    return node;
  }

  NodeId node_at(VertexId vertex) {
    NodeId& node = layout_.vertex_nodes[vertex];
    const AxisVertex& place = axis_.vertices()[vertex];
    if (node == kNoNode)
      node = add_node(place.center, place.clearance, axis_.start_of(place.first_edge).left);
    return node;
  }

  /// Chains start at the backbone's junctions and ends, and then anywhere on the loops left over.
  void add_backbone() {
    for (const bool loops : {false, true}) {
      for (EdgeId edge = 0; edge < axis_.edges().size(); ++edge) {
        if (open_[edge / 2] && (loops || degrees_[axis_.from(edge)] != 2)) add_chain(edge);
      }
    }
  }

  void add_chain(EdgeId edge) {
    GraphLayout::Edge piece{node_at(axis_.from(edge)), kNoNode, kInfinity};
    for (;;) {
      open_[edge / 2] = false;
      axis_.append_line(edge, 0, piece.via);
      piece.clearance = std::min(piece.clearance, axis_.least_clearance(edge));
      const VertexId vertex = axis_.to(edge);
      const bool ends = degrees_[vertex] != 2 || layout_.vertex_nodes[vertex] != kNoNode;
      if (!ends) edge = open_edge_from(vertex);
      // A node before a long edge too, so that a doorway has one in each mouth.
      const Vec2 onward = axis_.vertices()[axis_.to(edge)].center - piece.via.back();
      if (ends || length(piece.via) >= spacing_ || length(onward) >= spacing_) {
        const NodeId node = piece.to = node_at(vertex);
        add_backbone_edge(std::exchange(piece, {node, kNoNode, kInfinity}));
      }
      if (ends) return;
    }
  }

  /// Straight where that loses no room.
  void add_backbone_edge(GraphLayout::Edge edge) {
    const Vec2 first = edge.via.front();
    const Vec2 last = edge.via.back();
    const double room = edge.clearance * (1 - 1e-9);
    if (edge.via.size() <= 2 || walls_.clear(first, last, room)) {
      edge.via.clear();
      if (distance(first, last) < kEdgeReach * spacing_)
        straight_.emplace_back(std::minmax(edge.from, edge.to));
    } else {
      edge.via = Polyline(edge.via.begin() + 1, edge.via.end() - 1);
    }
    if (edge.from != edge.to) layout_.edges.push_back(std::move(edge));
  }

  template <typename Visit>
  bool visit_nodes_near(Vec2 point, double reach, const Visit& visit) const {
    return grid_.visit_box(Box{point, point}.grown(reach), [&](int cell) {
      for (NodeId node = last_in_cell_[cell]; node != kNoNode; node = previous_in_cell_[node]) {
        if (squared(layout_.nodes[node].point - point) < squared(reach) && !visit(node))
          return false;
      }
      return true;
    });
  }

  /// The clearance of the line between two nodes. In the open, the bound that their discs give is
  /// near enough.
  [[nodiscard]] double clearance_between(const GraphLayout::Node& a,
                                         const GraphLayout::Node& b) const {
    const double least = std::min(a.clearance, b.clearance);
    const double apart = squared(b.point - a.point);
    if (squared(a.clearance - b.clearance) + apart < squared(least)) {
      return std::sqrt(squared(least) - apart / 4);
    }
    return walls_.clearance(a.point, b.point, least);
  }

  [[nodiscard]] bool in_sight(const GraphLayout::Node& a, const GraphLayout::Node& b) const {
    return squared(b.point - a.point) < squared(a.clearance + b.clearance) ||
           walls_.clear(a.point, b.point, axis_.step());
  }

  void offer(const Location& place, double gap) {
    const bool alone = visit_nodes_near(place.point, gap * spacing_, [&](NodeId id) {
      return !in_sight(layout_.nodes[id], {place.point, place.clearance});
    });
    if (alone) add_node(place.point, place.clearance, axis_.point_at(place.edge, place.share).left);
  }

  /// In the direction that halves each corner's outer angle.
  void add_corner_nodes() {
    for (EdgeId edge = 0; edge < axis_.edges().size(); ++edge) {
      const AxisEdge& left = axis_.edges()[edge];
      if (!left.corner) continue;
      const Segment& wall = axis_.walls()[left.wall];
      const Vec2 along = unit(wall.to - wall.from);
      const Vec2 outwards = left_of(along) + along * (left.left_from == wall.to ? 1 : -1);
      const auto place =
          axis_.retract(edge, left.left_from + unit(outwards) * (kWallRow * spacing_));
      if (place) offer(*place, kCornerGap);
    }
  }

  void add_rows(const CancelCheck& cancelled) {
    std::vector<EdgeId> edges(axis_.edges().size());
    std::iota(edges.begin(), edges.end(), 0);
    for (double row = kWallRow * spacing_; !edges.empty(); row += kNodeGap * 1.02 * spacing_) {
      throw_if_cancelled(cancelled);
      std::erase_if(edges, [&](EdgeId edge) {
        return axis_.vertices()[axis_.wider_end(edge)].clearance < row;
      });
      for (const EdgeId edge : edges) add_row(edge, row);
    }
  }

  void add_row(EdgeId edge, double row) {
    const double limit = axis_.share_with_clearance(edge, row);
    const double wide = axis_.wider_end(edge) == axis_.to(edge) ? 1 : 0;
    const Location first = axis_.on_spoke(edge, limit, row);
    offer(first, kNodeGap);
    offer_between(first, axis_.on_spoke(edge, wide, row));
  }

  void offer_between(const Location& a, const Location& b) {
    if (distance(a.point, b.point) < kTryEvery * spacing_) return;
    const Location middle = axis_.on_spoke(a.edge, (a.share + b.share) / 2, a.clearance);
    if (middle.share == a.share || middle.share == b.share) return;
    offer_between(a, middle);
    offer(middle, kNodeGap);
    offer_between(middle, b);
  }

  struct Neighbour {
    NodeId node;
    double away;
  };

  /// Whether a way through a nearer node is hardly longer, and has as much room.
  [[nodiscard]] bool has_stopover(const GraphLayout::Node& from, const Neighbour& to,
                                  const std::vector<Neighbour>& near) const {
    const GraphLayout::Node& end = layout_.nodes[to.node];
    const double room = 0.9 * std::min(from.clearance, end.clearance);
    return std::ranges::any_of(near, [&](const Neighbour& other) {
      const GraphLayout::Node& middle = layout_.nodes[other.node];
      const double rest = std::min(kDetour * to.away - other.away, 0.9 * to.away);
      return other.away < 0.9 * to.away && squared(end.point - middle.point) < squared(rest) &&
             middle.clearance >= room && in_sight(from, middle) && in_sight(middle, end);
    });
  }

  void add_straight_edges(const CancelCheck& cancelled) {
    std::ranges::sort(straight_);
    std::vector<Neighbour> near;
    for (NodeId from = 0; from < layout_.nodes.size(); ++from) {
      if (from % 1024 == 0) throw_if_cancelled(cancelled);
      const GraphLayout::Node& node = layout_.nodes[from];
      near.clear();
      visit_nodes_near(node.point, kEdgeReach * spacing_, [&](NodeId to) {
        near.push_back({to, distance(node.point, layout_.nodes[to].point)});
        return true;
      });
      const bool on_backbone = !straight_.empty() && from <= straight_.back().first;
      for (const Neighbour& to : near) {
        if (to.node <= from || has_stopover(node, to, near) ||
            (on_backbone && std::ranges::binary_search(straight_, std::pair{from, to.node}))) {
          continue;
        }
        const double clearance = clearance_between(node, layout_.nodes[to.node]);
        if (clearance >= axis_.step()) layout_.edges.push_back({from, to.node, clearance});
      }
    }
  }

  const MedialAxis& axis_;
  const WallIndex& walls_;
  double spacing_;
  GraphLayout layout_;
  std::vector<int> degrees_;  ///< For each vertex, its edges on the backbone.
  std::vector<bool> open_;    ///< For each pair of edges: on the backbone, and in no chain yet?
  std::vector<std::pair<NodeId, NodeId>> straight_;  ///< The backbone's short straight edges.
  Grid grid_;
  std::vector<NodeId> last_in_cell_, previous_in_cell_;
};

}  // namespace

GraphLayout lay_out_graph(const CorridorMap& corridors, double spacing,
                          const CancelCheck& cancelled) {
  return LayoutBuilder(corridors, spacing).build(cancelled);
}

}  // namespace skulk
