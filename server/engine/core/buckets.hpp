#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace skulk {

/// A fixed list of items for each key below some count, in one flat array.
template <typename Item>
class Buckets {
 public:
  using Entry = std::pair<std::uint32_t, Item>;

  Buckets() = default;

  /// Items of one key keep their order.
  Buckets(std::size_t keys, const std::vector<Entry>& entries)
      : starts_(keys + 2), items_(entries.size()) {
    for (const auto& [key, item] : entries) ++starts_[key + 2];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const auto& [key, item] : entries) items_[starts_[key + 1]++] = item;
  }

  [[nodiscard]] std::span<const Item> operator[](std::size_t key) const {
    return {items_.data() + starts_[key], items_.data() + starts_[key + 1]};
  }

  /// Where a key's items begin in `items()`. The count of keys gives the end.
  [[nodiscard]] std::uint32_t start(std::size_t key) const { return starts_[key]; }
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<Item> items_;
};

}  // namespace skulk
