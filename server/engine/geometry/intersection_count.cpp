#include "server/engine/geometry/intersection_count.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/engine/geometry/segment.hpp"

namespace skulk {
namespace {

using Side = IntersectionCounter::Side;

constexpr std::size_t kLeafSides = 8;
constexpr std::size_t kVisitsPerPoll = 4096;

Box box_of_side(const Side& side) { return box_of({side.from, side.to}); }

/// A bounding volume hierarchy over the sides, built by median splits and tested against itself.
class PairFinder {
 public:
  PairFinder(std::span<Side> sides, const IntersectionCounts& so_far,
             const IntersectionCounts& most, const CancelCheck& cancelled)
      : found_(so_far), most_(most), cancelled_(cancelled) {
    nodes_.push_back({sides});
    split(0);
    visit(nodes_[0], nodes_[0]);
  }

  [[nodiscard]] const IntersectionCounts& found() const { return found_; }

 private:
  struct Node {
    std::span<Side> sides;
    Box box;
    std::size_t halves = 0;  ///< The index of the first of two children, or 0 for a leaf.
  };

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

  /// Counts the pairs with one side in each node, which may be the same node.
  void visit(const Node& a, const Node& b) {
    if (!a.box.meets(b.box) || !found_.within(most_)) return;
    poll();
    if (a.sides.size() < b.sides.size()) return visit(b, a);
    if (a.halves == 0) {
      for (std::size_t i = 0; i < a.sides.size(); ++i) {
        const Box box = box_of_side(a.sides[i]);
        for (const Side& other : b.sides.subspan(&a == &b ? i + 1 : 0)) {
          if (box.meets(box_of_side(other))) count_pair(a.sides[i], other);
        }
      }
      return;
    }
    const Node& low = nodes_[a.halves];
    const Node& high = nodes_[a.halves + 1];
    if (&a == &b) visit(low, high);
    visit(low, &a == &b ? low : b);
    visit(high, &a == &b ? high : b);
  }

  void count_pair(const Side& a, const Side& b) {
    if (a.next_id == b.id || b.next_id == a.id) return;
    ++found_.close_pairs;
    const double across_a = side(a.from, a.to, b.from) * side(a.from, a.to, b.to);
    const double across_b = side(b.from, b.to, a.from) * side(b.from, b.to, a.to);
    if (across_a > 0 || across_b > 0) return;
    const bool crosses = across_a < 0 && across_b < 0;
    ++(crosses ? found_.crossings : found_.touches);
    if (crosses && a.ring == b.ring) ++found_.self_crossings;
  }

  void poll() {
    if (++visits_ % kVisitsPerPoll == 0) throw_if_cancelled(cancelled_);
  }

  std::vector<Node> nodes_;
  IntersectionCounts found_;
  IntersectionCounts most_;
  const CancelCheck& cancelled_;
  std::size_t visits_ = 0;
};

}  // namespace

void IntersectionCounter::add(const Ring& ring) {
  if (!is_wanted(Box::around(ring))) return;
  const std::size_t first_id = ids_;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Side side{ring[i], ring[i + 1 < ring.size() ? i + 1 : 0], ids_, ids_ + 1, first_id};
    if (side.from == side.to) continue;
    ++ids_;
    if (is_wanted(box_of_side(side))) sides_.push_back(side);
  }
  if (!sides_.empty() && sides_.back().ring == first_id && sides_.back().next_id == ids_) {
    sides_.back().next_id = first_id;
  }
}

void IntersectionCounter::add(const Polygon& polygon) {
  add(polygon.outline);
  for (const Ring& hole : polygon.holes) add(hole);
}

IntersectionCounts IntersectionCounter::count(const IntersectionCounts& most,
                                              const CancelCheck& cancelled,
                                              const IntersectionCounts& so_far) {
  return PairFinder(sides_, so_far, most, cancelled).found();
}

IntersectionCounts IntersectionCounter::check(const IntersectionCounts& most,
                                              std::string_view field,
                                              const CancelCheck& cancelled) {
  const IntersectionCounts found = count(most, cancelled);
  const auto require = [&](std::size_t IntersectionCounts::*pairs, std::string_view verb) {
    if (found.*pairs <= most.*pairs) return;
    throw TooManyIntersections(
        field, fmt::format("more pairs of sides {} than the limit of {}", verb, most.*pairs));
  };
  require(&IntersectionCounts::crossings, "cross");
  require(&IntersectionCounts::self_crossings, "cross within one ring");
  require(&IntersectionCounts::touches, "touch");
  require(&IntersectionCounts::close_pairs, "have boxes that meet");
  return found;
}

bool IntersectionCounter::is_wanted(const Box& box) const {
  return windows_.empty() ||
         std::ranges::any_of(windows_, [&](const Box& window) { return window.meets(box); });
}

}  // namespace skulk
