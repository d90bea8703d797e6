#include "server/engine/nav/graph/graph_wiring.hpp"

#include <algorithm>
#include <optional>

#include "server/engine/nav/graph/node_grid.hpp"

namespace skulk {
namespace {

/// An edge is left out if a detour through another node is at most this many times as long.
constexpr double kDetour = 1.06;
/// Nodes are dense among small obstacles, so each considers only this many nearest neighbours.
constexpr std::size_t kMostNeighbours = 64;

class Wiring {
 public:
  Wiring(const CorridorMap& corridors, double spacing, GraphLayout& layout)
      : corridors_(corridors),
        spacing_(spacing),
        layout_(layout),
        grid_(grid_over(corridors, spacing)),
        cells_(nodes_by_cell(grid_, layout.nodes)),
        is_rewired_(layout.nodes.size()) {
    points_.reserve(layout.nodes.size());
    for (const NodeId node : cells_.items()) points_.push_back(layout.nodes[node].point);
  }

  /// An edge can appear, vanish or change clearance only if both its ends are in reach of a change.
  void find_rewired(std::span<const Box> changed) {
    for (const Box& box : changed) {
      const double reach = kEdgeReach * spacing_;
      visit_rows(box.grown(reach), [&](std::uint32_t first, std::uint32_t end) {
        for (std::uint32_t i = first; i < end; ++i) {
          if (squared(box.nearest(points_[i]) - points_[i]) < squared(reach))
            is_rewired_[cells_.items()[i]] = 1;
        }
      });
    }
    for (NodeId node = 0; node < layout_.nodes.size(); ++node) {
      if (is_rewired_[node] != 0) layout_.rewired.push_back(node);
    }
  }

  void add_edges(const CancelCheck& cancelled) {
    const Buckets<NodeId> joined(layout_.nodes.size(), [&](const auto& add) {
      for (const GraphLayout::Piece& piece : layout_.pieces) {
        if (is_rewired_[piece.from] != 0 && piece.via_count == 0)
          add(std::min(piece.from, piece.to), std::max(piece.from, piece.to));
      }
    });
    const std::vector<double> reaches = find_reaches(cancelled);
    for (const NodeId from : layout_.rewired) {
      if (from % 1024 == 0) throw_if_cancelled(cancelled);
      const GraphLayout::Node& node = layout_.nodes[from];
      const std::span near = find_neighbours(node.point, reaches[from]);
      for (Neighbour& other : near) other.away = std::sqrt(other.away);
      for (Neighbour& to : near) {
        // Of two nodes, the one with the longer reach adds the edge.
        if (std::pair(reaches[to.node], from) >= std::pair(reaches[from], to.node) ||
            is_rewired_[to.node] == 0 || !sees(node, to) || has_stopover(node, to, near) ||
            std::ranges::count(joined[std::min(from, to.node)], std::max(from, to.node)) > 0) {
          continue;
        }
        const double clearance = clearance_between(node, layout_.nodes[to.node]);
        if (clearance < corridors_.axis().step()) continue;
        layout_.straight_edges.push_back({from, to.node, rounded_down(clearance)});
      }
    }
  }

 private:
  struct Neighbour {
    NodeId node;
    std::optional<bool> in_sight;  ///< Unset until `sees` is asked.
    Vec2 point;
    double away;
  };

  [[nodiscard]] bool sees(const GraphLayout::Node& from, Neighbour& other) const {
    if (!other.in_sight) other.in_sight = in_sight(corridors_, from, layout_.nodes[other.node]);
    return *other.in_sight;
  }

  /// Calls `visit(first, end)` with the range of `points_` for each row of cells that meet a box.
  template <typename Visit>
  void visit_rows(const Box& box, const Visit& visit) const {
    const int first = grid_.index_at(box.min);
    const int last = grid_.index_at(box.max);
    const int columns = last % grid_.columns - first % grid_.columns + 1;
    for (int cell = first; cell <= last; cell += grid_.columns)
      visit(cells_.start(cell), cells_.start(cell + columns));
  }

  /// Their `away` is squared. The result is valid until the next call.
  std::span<Neighbour> find_neighbours(Vec2 from, double reach) {
    std::size_t count = 0;
    visit_rows(Box{from, from}.grown(reach), [&](std::uint32_t first, std::uint32_t end) {
      if (near_.size() < count + end - first) near_.resize(count + end - first);
      for (std::uint32_t i = first; i < end; ++i) {
        // Branchless, because the test predicts poorly.
        near_[count] = {cells_.items()[i], {}, points_[i], squared(points_[i] - from)};
        count += std::size_t{near_[count].away < squared(reach)};
      }
    });
    return std::span(near_).first(count);
  }

  /// For each rewired node, how far it looks for neighbours.
  [[nodiscard]] std::vector<double> find_reaches(const CancelCheck& cancelled) {
    std::vector<double> reaches(layout_.nodes.size(), kEdgeReach * spacing_);
    for (const NodeId node : layout_.rewired) {
      if (node % 1024 == 0) throw_if_cancelled(cancelled);
      const Vec2 point = layout_.nodes[node].point;
      std::size_t candidates = 0;
      visit_rows(Box{point, point}.grown(reaches[node]),
                 [&](std::uint32_t first, std::uint32_t end) { candidates += end - first; });
      if (candidates <= kMostNeighbours) continue;
      const std::span near = find_neighbours(point, reaches[node]);
      if (near.size() <= kMostNeighbours) continue;
      std::ranges::nth_element(near, near.begin() + kMostNeighbours, {}, &Neighbour::away);
      reaches[node] = std::sqrt(near[kMostNeighbours].away);
    }
    return reaches;
  }

  /// Whether a detour through a nearer node is barely longer, and has as much clearance.
  [[nodiscard]] bool has_stopover(const GraphLayout::Node& from, const Neighbour& to,
                                  std::span<Neighbour> near) const {
    const GraphLayout::Node& end = layout_.nodes[to.node];
    const double room = 0.9 * std::min(from.clearance, end.clearance);
    return std::ranges::any_of(near, [&](Neighbour& other) {
      const double rest = std::min(kDetour * to.away - other.away, 0.9 * to.away);
      if (squared(to.point - other.point) >= squared(rest)) return false;
      const GraphLayout::Node& middle = layout_.nodes[other.node];
      return other.away < 0.9 * to.away && middle.clearance >= room && sees(from, other) &&
             in_sight(corridors_, middle, end);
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
    return corridors_.walls().clearance(a.point, b.point, least);
  }

  const CorridorMap& corridors_;
  double spacing_;
  GraphLayout& layout_;
  Grid grid_;
  Buckets<NodeId> cells_;
  Polyline points_;  ///< In the order of `cells_`.
  std::vector<Neighbour> near_;
  std::vector<std::uint8_t> is_rewired_;
};

}  // namespace

void add_straight_edges(const CorridorMap& corridors, double spacing, std::span<const Box> changed,
                        GraphLayout& layout, const CancelCheck& cancelled) {
  Wiring wiring(corridors, spacing, layout);
  wiring.find_rewired(changed);
  wiring.add_edges(cancelled);
}

}  // namespace skulk
