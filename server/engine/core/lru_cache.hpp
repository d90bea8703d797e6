#pragma once

#include <algorithm>
#include <list>
#include <mutex>
#include <utility>

namespace skulk {

/// Keeps the `Size` values that were used last. Keys are compared one by one, so `Size` should be
/// small. Thread-safe.
template <typename Key, typename Value, std::size_t Size>
class LruCache {
 public:
  /// `make` runs without the lock. Racing threads may each make the value, and all get the copy
  /// that was finished first.
  template <typename Make>
  [[nodiscard]] Value get(const Key& key, const Make& make) const {
    std::list<Entry> spare;  // Freed after the lock is released.
    std::unique_lock lock(mutex_);
    if (bring_to_front(key)) return entries_.front().second;
    lock.unlock();
    spare.emplace_back(key, make());
    lock.lock();
    if (!bring_to_front(key)) entries_.splice(entries_.begin(), spare);
    if (entries_.size() > Size) spare.splice(spare.end(), entries_, std::prev(entries_.end()));
    return entries_.front().second;
  }

 private:
  using Entry = std::pair<Key, Value>;

  bool bring_to_front(const Key& key) const {
    const auto found = std::ranges::find(entries_, key, &Entry::first);
    if (found == entries_.end()) return false;
    entries_.splice(entries_.begin(), entries_, found);
    return true;
  }

  mutable std::mutex mutex_;
  mutable std::list<Entry> entries_;  ///< Most recently used first.
};

}  // namespace skulk
