#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace skulk {

/// A list of items for each key below some count, in one flat array.
template <typename Item>
class Buckets {
 public:
  using Entry = std::pair<std::uint32_t, Item>;

  Buckets() = default;

  /// `list(add)` calls `add(key, item)` for each item. `list` runs twice, and must add the same
  /// items each time. Items of one key keep their order.
  template <typename List>
  Buckets(std::size_t keys, const List& list) : starts_(keys + 2) {
    list([&](std::size_t key, const Item&) { ++starts_[key + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    // The items grow as they are reached, so that `list` can poll while their memory is touched.
    constexpr std::size_t kGrowth = 1 << 16;
    const std::size_t count = starts_.back();
    items_.reserve(count);
    list([&](std::size_t key, const Item& item) {
      const std::size_t index = starts_[key + 1]++;
      if (index >= items_.size()) [[unlikely]]
        items_.resize(std::min(index + kGrowth, count));
      items_[index] = item;
    });
    starts_.pop_back();
  }

  Buckets(std::size_t keys, const std::vector<Entry>& entries)
      : Buckets(keys, [&](const auto& add) {
          for (const auto& [key, item] : entries) add(key, item);
        }) {}

  /// To fill the lists in order, `add` the next key's items and call `end_key`, which returns them.
  void add(const Item& item) { items_.push_back(item); }
  std::span<Item> end_key() {
    const std::uint32_t first = starts_.back();
    starts_.push_back(items_.size());
    return std::span(items_).subspan(first);
  }
  /// Appends the keys [first, end) of `other`, and returns the copied items.
  std::span<Item> add_keys(const Buckets& other, std::size_t first, std::size_t end) {
    const std::uint32_t first_item = items_.size();
    const std::uint32_t shift = first_item - other.start(first);
    items_.insert(items_.end(), other.items_.begin() + other.start(first),
                  other.items_.begin() + other.start(end));
    starts_.insert(starts_.end(), other.starts_.begin() + first + 1,
                   other.starts_.begin() + end + 1);
    for (std::uint32_t& start : std::span(starts_).last(end - first)) start += shift;
    return std::span(items_).subspan(first_item);
  }
  void reserve(std::size_t keys, std::size_t items) {
    starts_.reserve(keys + 1);
    items_.reserve(items);
  }

  [[nodiscard]] std::span<const Item> operator[](std::size_t key) const {
    return {items_.data() + starts_[key], items_.data() + starts_[key + 1]};
  }

  [[nodiscard]] std::size_t key_count() const { return starts_.size() - 1; }
  /// Where a key's items begin in `items()`. The count of keys gives the end.
  [[nodiscard]] std::uint32_t start(std::size_t key) const { return starts_[key]; }
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }

 private:
  std::vector<std::uint32_t> starts_{0};
  std::vector<Item> items_;
};

}  // namespace skulk
