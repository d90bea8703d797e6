#include "server/engine/environment/exposure_cache.hpp"

#include <algorithm>

namespace skulk {

ExposureDataPtr ExposureCache::get(const ObserverFilter& observer_filter, std::uint64_t change,
                                   const Make& make) {
  std::shared_ptr<Entry> entry;
  ExposureDataPtr last;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(entries_, [&](const auto& other) {
      return other->change == change && other->observer_filter == observer_filter;
    });
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      entries_.push_front(std::make_shared<Entry>());
      entries_.front()->observer_filter = observer_filter;
      entries_.front()->change = change;
    }
    entry = entries_.front();
    if (const ExposureDataPtr* made = entry->exposure_data.peek()) return *made;
    const auto earlier = std::ranges::find_if(entries_, [&](const auto& other) {
      return other->exposure_data.peek() != nullptr && other->observer_filter == observer_filter;
    });
    if (earlier != entries_.end()) last = *(*earlier)->exposure_data.peek();
  }
  try {
    entry->bytes = entry->exposure_data.get([&] { return make(last); })->bytes();
  } catch (...) {
    trim(observer_filter);
    throw;
  }
  trim(observer_filter);
  return *entry->exposure_data.peek();
}

void ExposureCache::trim(const ObserverFilter& observer_filter) {
  Entries dropped;  // Freed after the lock is released.
  const std::scoped_lock lock(mutex_);
  std::size_t count = 0;
  std::size_t bytes = 0;
  std::size_t revisions = 0;
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto entry = next++;
    const bool outdated = (*entry)->observer_filter == observer_filter && ++revisions > kRevisions;
    if (outdated || count == kEntries || (count > 0 && bytes + (*entry)->bytes > most_bytes_)) {
      dropped.splice(dropped.end(), entries_, entry);
    } else {
      ++count;
      bytes += (*entry)->bytes;
    }
  }
}

void ExposureCache::forget_before(std::uint64_t change) {
  Entries dropped;
  const std::scoped_lock lock(mutex_);
  dropped.swap(entries_);
  std::ranges::copy_if(dropped, std::back_inserter(entries_),
                       [&](const auto& entry) { return entry->change >= change; });
}

}  // namespace skulk
