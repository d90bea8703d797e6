#pragma once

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

  /// `list(add)` calls `add(key, item)` for each item. It runs twice, and does the same each time.
  /// Items of one key keep their order.
  template <typename List>
  Buckets(std::size_t keys, const List& list) : starts_(keys + 2) {
    list([&](std::size_t key, const Item&) { ++starts_[key + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    items_.resize(starts_.back());
    list([&](std::size_t key, const Item& item) { items_[starts_[key + 1]++] = item; });
    starts_.pop_back();
  }

  Buckets(std::size_t keys, const std::vector<Entry>& entries)
      : Buckets(keys, [&](const auto& add) {
          for (const auto& [key, item] : entries) add(key, item);
        }) {}

  /// To fill the lists in order: add the next key's items, and then end it, which gives them.
  void add(const Item& item) { items_.push_back(item); }
  std::span<Item> end_key() {
    const std::uint32_t first = starts_.back();
    starts_.push_back(items_.size());
    return std::span(items_).subspan(first);
  }
  /// Adds and ends the keys of `other` from the next one up to `end`, with their items converted.
  template <typename Convert>
  void add_keys(const Buckets& other, std::size_t end, const Convert& convert) {
    const std::size_t first = starts_.size() - 1;
    const std::uint32_t shift = items_.size() - other.start(first);
    items_.insert(items_.end(), other.items_.begin() + other.start(first),
                  other.items_.begin() + other.start(end));
    for (Item& item : std::span(items_).subspan(starts_.back())) item = convert(item);
    for (std::size_t key = first; key < end; ++key) starts_.push_back(other.start(key + 1) + shift);
  }
  void reserve(std::size_t keys, std::size_t items) {
    starts_.reserve(keys + 1);
    items_.reserve(items);
  }

  [[nodiscard]] std::span<const Item> operator[](std::size_t key) const {
    return {items_.data() + starts_[key], items_.data() + starts_[key + 1]};
  }

  /// Where a key's items begin in `items()`. The count of keys gives the end.
  [[nodiscard]] std::uint32_t start(std::size_t key) const { return starts_[key]; }
  [[nodiscard]] const std::vector<Item>& items() const { return items_; }

 private:
  std::vector<std::uint32_t> starts_{0};
  std::vector<Item> items_;
};

}  // namespace skulk
