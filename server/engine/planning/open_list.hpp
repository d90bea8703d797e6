#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <vector>

#include "server/engine/planning/graph_layout.hpp"

namespace skulk {

/// Nodes in order of a cost that is not negative; ties go to the lower id.
class OpenList {
 public:
  struct Entry {
    float cost;
    NodeId node;
  };

  void clear() { heap_.clear(); }
  [[nodiscard]] bool empty() const { return heap_.empty(); }

  void push(float cost, NodeId node) {
    heap_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(cost)} << 32U | node);
    std::ranges::push_heap(heap_, std::greater{});
  }

  Entry pop() {
    std::ranges::pop_heap(heap_, std::greater{});
    const std::uint64_t key = heap_.back();
    heap_.pop_back();
    return {std::bit_cast<float>(static_cast<std::uint32_t>(key >> 32U)), static_cast<NodeId>(key)};
  }

 private:
  std::vector<std::uint64_t> heap_;
};

}  // namespace skulk
