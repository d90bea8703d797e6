#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/geometry/box.hpp"
#include "server/engine/geometry/polygon.hpp"

namespace skulk {

/// Counts of side pairs, excluding neighbours in a ring. The counts can grow quadratically with the
/// points, and they set the time and memory needed to merge outlines.
struct IntersectionCounts {
  std::size_t crossings = 0;
  std::size_t touches = 0;      ///< Pairs that meet without crossing.
  std::size_t close_pairs = 0;  ///< Pairs whose bounding boxes meet.
  /// The crossings that are within one ring. Each pinches the area, which costs far more.
  std::size_t self_crossings = 0;

  [[nodiscard]] bool within(const IntersectionCounts& most) const {
    return crossings <= most.crossings && touches <= most.touches &&
           close_pairs <= most.close_pairs && self_crossings <= most.self_crossings;
  }

  friend bool operator==(const IntersectionCounts&, const IntersectionCounts&) = default;
};

/// The outlines together exceed a limit on intersections; no single outline is at fault.
class TooManyIntersections : public LimitExceeded {
 public:
  using LimitExceeded::LimitExceeded;
};

/// Gathers the sides of rings, and counts their intersections.
class IntersectionCounter {
 public:
  /// With `windows`, which must outlive the counter, only sides whose boxes meet a window count.
  explicit IntersectionCounter(std::span<const Box> windows = {}) : windows_(windows) {}

  void add(const Ring& ring);
  void add(const Polygon& polygon);

  /// Adds to `so_far`, and stops as soon as the total exceeds `most`. Cost: O(n log n + close
  /// pairs) for all but contrived input.
  [[nodiscard]] IntersectionCounts count(const IntersectionCounts& most,
                                         const CancelCheck& cancelled = {},
                                         const IntersectionCounts& so_far = {});

  /// Like count(), but throws TooManyIntersections for `field` past `most`.
  IntersectionCounts check(const IntersectionCounts& most, std::string_view field,
                           const CancelCheck& cancelled = {});

  struct Side {
    Vec2 from, to;
    std::size_t id = 0, next_id = 0;
    std::size_t ring = 0;  ///< The id of the ring's first side.
  };

 private:
  [[nodiscard]] bool is_wanted(const Box& box) const;

  std::span<const Box> windows_;
  std::vector<Side> sides_;
  std::size_t ids_ = 0;
};

}  // namespace skulk
