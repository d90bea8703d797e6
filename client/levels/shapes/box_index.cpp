#include "client/levels/shapes/box_index.hpp"

#include <algorithm>

namespace skulk::levels {

BoxIndex::BoxIndex()
    : context_(GEOS_init_r()), tree_(GEOSSTRtree_create_r(context_, /*nodeCapacity=*/10)) {}

BoxIndex::~BoxIndex() {
  GEOSSTRtree_destroy_r(context_, tree_);
  GEOS_finish_r(context_);
}

void BoxIndex::add(const Box& box) {
  numbers_.push_back(numbers_.size());
  GEOSSTRtree_insert_r(context_, tree_, geos_.rectangle(box).get(), &numbers_.back());
}

std::vector<std::size_t> BoxIndex::meeting(const Box& box) const {
  std::vector<std::size_t> found;
  const auto take = [](void* number, void* list) {
    static_cast<std::vector<std::size_t>*>(list)->push_back(*static_cast<std::size_t*>(number));
  };
  GEOSSTRtree_query_r(context_, tree_, geos_.rectangle(box).get(), take, &found);
  std::ranges::sort(found);
  return found;
}

}  // namespace skulk::levels
