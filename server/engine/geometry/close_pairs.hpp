#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/segment.hpp"

namespace skulk {

/// A bounding volume hierarchy over segments, built by median splits, that finds the pairs whose
/// boxes meet. A `Side` has the members `from` and `to`. Cost: O(n log n + pairs) for all but
/// contrived input.
template <typename Side>
class ClosePairs {
 public:
  /// Reorders `sides`. Both arguments must outlive this object.
  ClosePairs(std::span<Side> sides, const CancelCheck& cancelled) : cancelled_(cancelled) {
    nodes_.push_back({sides});
    split(0);
  }

  /// Calls `visit(a, b)` once for each pair, and stops soon after it returns false.
  template <typename Visit>
  void visit(const Visit& visit) {
    visit_between(nodes_[0], nodes_[0], visit);
  }

 private:
  static constexpr std::size_t kLeafSides = 8;

  struct Node {
    std::span<Side> sides;
    Box box;
    std::size_t halves = 0;  ///< The index of the first of two children, or 0 for a leaf.
  };

  static Box box_of_side(const Side& side) { return box_of({side.from, side.to}); }

  void split(std::size_t node) {
    poll();
    const std::span<Side> sides = nodes_[node].sides;
    Box middles;
    for (const Side& side : sides) {
      nodes_[node].box.add_box(box_of_side(side));
      middles.add(side.from + side.to);
    }
    if (sides.size() <= kLeafSides) return;
    const auto axis = middles.size().x > middles.size().y ? &Vec2::x : &Vec2::y;
    const std::size_t half = sides.size() / 2;
    std::ranges::nth_element(sides, sides.begin() + half, {},
                             [&](const Side& side) { return side.from.*axis + side.to.*axis; });
    const std::size_t first = nodes_[node].halves = nodes_.size();
    nodes_.push_back({sides.first(half)});
    nodes_.push_back({sides.subspan(half)});
    split(first);
    split(first + 1);
  }

  /// Visits the pairs with one side in each node, which may be the same node.
  template <typename Visit>
  bool visit_between(const Node& a, const Node& b, const Visit& visit) {
    if (!a.box.meets(b.box)) return true;
    poll();
    if (a.sides.size() < b.sides.size()) return visit_between(b, a, visit);
    if (a.halves == 0) {
      bool goes_on = true;
      for (std::size_t i = 0; i < a.sides.size(); ++i) {
        const Box box = box_of_side(a.sides[i]);
        for (const Side& other : b.sides.subspan(&a == &b ? i + 1 : 0)) {
          if (box.meets(box_of_side(other))) goes_on &= visit(a.sides[i], other);
        }
      }
      return goes_on;
    }
    const Node& low = nodes_[a.halves];
    const Node& high = nodes_[a.halves + 1];
    return (&a != &b || visit_between(low, high, visit)) &&
           visit_between(low, &a == &b ? low : b, visit) &&
           visit_between(high, &a == &b ? high : b, visit);
  }

  void poll() { poll_at(++polls_, cancelled_); }

  std::vector<Node> nodes_;
  const CancelCheck& cancelled_;
  std::size_t polls_ = 0;
};

}  // namespace skulk
