#include "server/engine/geometry/intersection_count.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "server/engine/geometry/close_pairs.hpp"

namespace skulk {
namespace {

using Side = IntersectionCounter::Side;

void count_pair(const Side& a, const Side& b, IntersectionCounts& found) {
  if (a.next_id == b.id || b.next_id == a.id) return;
  ++found.close_pairs;
  const double across_a = side(a.from, a.to, b.from) * side(a.from, a.to, b.to);
  const double across_b = side(b.from, b.to, a.from) * side(b.from, b.to, a.to);
  if (across_a > 0 || across_b > 0) return;
  const bool crosses = across_a < 0 && across_b < 0;
  ++(crosses ? found.crossings : found.touches);
  if (crosses && a.ring == b.ring) ++found.self_crossings;
}

}  // namespace

void IntersectionCounter::add(const Ring& ring) {
  if (!is_wanted(Box::around(ring))) return;
  const std::size_t first_id = ids_;
  for (std::size_t i = 0; i < ring.size(); ++i) {
    const Side side{ring[i], ring[i + 1 < ring.size() ? i + 1 : 0], ids_, ids_ + 1, first_id};
    if (side.from == side.to) continue;
    ++ids_;
    if (is_wanted(box_of({side.from, side.to}))) sides_.push_back(side);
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
  IntersectionCounts found = so_far;
  ClosePairs<Side>(sides_, cancelled).visit([&](const Side& a, const Side& b) {
    count_pair(a, b, found);
    return found.within(most);
  });
  return found;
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
