#include "server/engine/world/shading_cache.hpp"

#include <algorithm>

namespace skulk {

ShadingPtr ShadingCache::get(const Outlook& outlook, std::uint64_t change, const Make& make) {
  std::shared_ptr<Entry> entry;
  ShadingPtr last;
  {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(entries_, [&](const auto& other) {
      return other->change == change && other->outlook == outlook;
    });
    if (found != entries_.end()) {
      entries_.splice(entries_.begin(), entries_, found);
    } else {
      entries_.push_front(std::make_shared<Entry>());
      entries_.front()->outlook = outlook;
      entries_.front()->change = change;
    }
    entry = entries_.front();
    if (const ShadingPtr* made = entry->shading.peek()) return *made;
    const auto earlier = std::ranges::find_if(entries_, [&](const auto& other) {
      return other->shading.peek() != nullptr && other->outlook == outlook;
    });
    if (earlier != entries_.end()) last = *(*earlier)->shading.peek();
  }
  try {
    entry->bytes = entry->shading.get([&] { return make(last); })->bytes();
  } catch (...) {
    trim(outlook);
    throw;
  }
  trim(outlook);
  return *entry->shading.peek();
}

void ShadingCache::trim(const Outlook& outlook) {
  Entries dropped;  // Freed after the lock is.
  const std::scoped_lock lock(mutex_);
  std::size_t count = 0;
  std::size_t bytes = 0;
  std::size_t revisions = 0;
  for (auto next = entries_.begin(); next != entries_.end();) {
    const auto entry = next++;
    const bool outdated = (*entry)->outlook == outlook && ++revisions > kRevisions;
    if (outdated || count == kEntries || (count > 0 && bytes + (*entry)->bytes > most_bytes_)) {
      dropped.splice(dropped.end(), entries_, entry);
    } else {
      ++count;
      bytes += (*entry)->bytes;
    }
  }
}

void ShadingCache::forget_before(std::uint64_t change) {
  Entries dropped;
  const std::scoped_lock lock(mutex_);
  dropped.swap(entries_);
  std::ranges::copy_if(dropped, std::back_inserter(entries_),
                       [&](const auto& entry) { return entry->change >= change; });
}

}  // namespace skulk
