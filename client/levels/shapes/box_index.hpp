#pragma once

#include <cstddef>
#include <deque>
#include <vector>

#include "server/engine/geometry/geos.hpp"

namespace skulk::levels {

/// Finds boxes by place, with GEOS's R-tree. Boxes are numbered from 0 as they are added, and none
/// may be added after the first search. One thread at a time.
class BoxIndex {
 public:
  BoxIndex();
  BoxIndex(const BoxIndex&) = delete;
  BoxIndex& operator=(const BoxIndex&) = delete;
  ~BoxIndex();

  void add(const Box& box);

  /// In rising order. Boxes that only touch meet too.
  [[nodiscard]] std::vector<std::size_t> meeting(const Box& box) const;

 private:
  Geos geos_;
  GEOSContextHandle_t context_;
  GEOSSTRtree* tree_;
  std::deque<std::size_t> numbers_;  ///< The tree points into it.
};

}  // namespace skulk::levels
