#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "server/engine/geometry/geos.hpp"

namespace skulk::levels {

/// A spatial index of boxes, using GEOS's R-tree. Boxes are numbered from 0 as they are added, and
/// none may be added after the first search. Not thread-safe.
class BoxIndex {
 public:
  BoxIndex();
  BoxIndex(const BoxIndex&) = delete;
  BoxIndex& operator=(const BoxIndex&) = delete;
  ~BoxIndex();

  void add(const Box& box);

  /// The numbers of the boxes that overlap or touch `box`, sorted.
  [[nodiscard]] std::vector<std::size_t> meeting(const Box& box) const;

 private:
  Geos geos_;
  GEOSContextHandle_t context_;
  GEOSSTRtree* tree_;
  std::deque<std::size_t> numbers_;  ///< The tree points into this list.
};

}  // namespace skulk::levels
