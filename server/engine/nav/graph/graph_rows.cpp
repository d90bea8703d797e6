#include "server/engine/nav/graph/graph_rows.hpp"

#include <numeric>

#include "server/engine/nav/graph/node_grid.hpp"

namespace skulk {
namespace {

// In spacings.
constexpr double kWallRow = 0.3;      ///< From a wall to the first row of nodes.
constexpr double kNodeGap = 0.85;     ///< The least distance between nodes in line of sight.
constexpr double kCornerGap = 0.55;   ///< Replaces kNodeGap at corners, where paths turn.
constexpr double kTryEvery = 0.25;    ///< Between the candidate positions along a row.
constexpr double kSmallObstacle = 2;  ///< Rows alone give a smaller obstacle too few nodes.

/// For each edge from `first` on, the diagonal of the box round the ring of walls on its left.
std::vector<double> ring_sizes(const MedialAxis& axis, EdgeId first) {
  std::vector<double> sizes(axis.edges().size() - first, -1);
  std::vector<EdgeId> ring;
  for (EdgeId start = first; start < axis.edges().size(); ++start) {
    if (sizes[start - first] >= 0) continue;
    ring.clear();
    Box box;
    EdgeId edge = start;
    do {
      if (edge >= first) ring.push_back(edge);
      box.add(axis.edges()[edge].left_from);
      edge = twin(axis.edges()[edge].next_around);
    } while (edge != start);
    for (const EdgeId member : ring) sizes[member - first] = length(box.size());
  }
  return sizes;
}

class RowBuilder {
 public:
  RowBuilder(const CorridorMap& corridors, double spacing, std::vector<GraphLayout::Node>& nodes,
             const CancelCheck& cancelled)
      : corridors_(corridors),
        cancelled_(cancelled),
        axis_(corridors.axis()),
        spacing_(spacing),
        nodes_(nodes),
        grid_(grid_over(corridors, spacing), nodes) {}

  /// Adds nodes on the bisector of each corner's outer angle. Choosing a side to pass a small
  /// obstacle needs nodes at that obstacle's own scale, however wide the spacing is.
  void add_corner_nodes(EdgeId first) {
    const std::vector<double> sizes = ring_sizes(axis_, first);
    for (EdgeId edge = first; edge < axis_.edges().size(); ++edge) {
      const AxisEdge& left = axis_.edges()[edge];
      if (!left.corner) continue;
      const Segment& wall = axis_.walls()[left.wall];
      const Vec2 along = unit(wall.to - wall.from);
      const Vec2 outwards = unit(left_of(along) + along * (left.left_from == wall.to ? 1 : -1));
      const auto add_at = [&](double away, double gap) {
        const auto place = axis_.retract(edge, left.left_from + outwards * away);
        return place && offer(*place, gap);
      };
      add_at(kWallRow * spacing_, kCornerGap);
      const double size = sizes[edge - first];
      if (size >= kSmallObstacle * spacing_) continue;
      const auto add_near = [&](double away) {
        return away >= kWallRow * spacing_ || add_at(away, 0.75 * away / spacing_);
      };
      // In a narrow street the first place is too near the junction's node, or beyond it.
      if (!add_near(size / 10)) add_near(size / 25);
      add_near(size / 3);
    }
  }

  void add_rows(EdgeId first) {
    std::vector<EdgeId> edges(axis_.edges().size() - first);
    std::iota(edges.begin(), edges.end(), first);
    for (double row = kWallRow * spacing_; !edges.empty(); row += kNodeGap * 1.02 * spacing_) {
      throw_if_cancelled(cancelled_);
      std::erase_if(edges, [&](EdgeId edge) {
        return axis_.vertices()[axis_.wider_end(edge)].clearance < row;
      });
      for (const EdgeId edge : edges) add_row(edge, row);
    }
  }

 private:
  void add_row(EdgeId edge, double row) {
    const double limit = axis_.fraction_with_clearance(edge, row);
    const double wide = axis_.wider_end(edge) == axis_.to(edge) ? 1 : 0;
    const Location first = axis_.on_spoke(edge, limit, row);
    offer(first, kNodeGap);
    offer_between(first, axis_.on_spoke(edge, wide, row));
  }

  void offer_between(const Location& a, const Location& b) {
    if (distance(a.point, b.point) < kTryEvery * spacing_) return;
    const Location middle = axis_.on_spoke(a.edge, (a.fraction + b.fraction) / 2, a.clearance);
    if (middle.fraction == a.fraction || middle.fraction == b.fraction) return;
    offer_between(a, middle);
    offer(middle, kNodeGap);
    offer_between(middle, b);
  }

  /// Adds a node, unless a node in line of sight is within `gap` spacings. Returns whether it did.
  bool offer(const Location& place, double gap) {
    poll_at(++offers_, cancelled_);
    if (!has_room({place.point, place.clearance}, gap * spacing_)) return false;
    blocker_ = nodes_.size();
    const Vec2 foot = axis_.point_at(place.edge, place.fraction).left;
    nodes_.push_back({place.point, place.clearance, foot, place.edge});
    grid_.take_in_new_nodes();
    return true;
  }

  bool has_room(const GraphLayout::Node& node, double gap) {
    const auto is_hidden = [&](NodeId id) {
      blocker_ = id;
      return !in_sight(corridors_, nodes_[id], node);
    };
    const bool is_near =
        blocker_ != kNoNode && squared(nodes_[blocker_].point - node.point) < squared(gap);
    return (!is_near || is_hidden(blocker_)) &&
           grid_.visit_near({node.point, node.point}, gap, is_hidden);
  }

  const CorridorMap& corridors_;
  const CancelCheck& cancelled_;
  const MedialAxis& axis_;
  double spacing_;
  std::vector<GraphLayout::Node>& nodes_;
  NodeGrid grid_;
  /// Offers run along a row, so the node that was in the way of the last one mostly is again.
  NodeId blocker_ = kNoNode;
  unsigned offers_ = 0;
};

}  // namespace

void add_row_nodes(const CorridorMap& corridors, double spacing, EdgeId first,
                   std::vector<GraphLayout::Node>& nodes, const CancelCheck& cancelled) {
  RowBuilder builder(corridors, spacing, nodes, cancelled);
  builder.add_corner_nodes(first);
  builder.add_rows(first);
}

}  // namespace skulk
