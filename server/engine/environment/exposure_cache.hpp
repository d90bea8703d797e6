#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <list>
#include <memory>
#include <mutex>

#include "server/engine/core/once.hpp"
#include "server/engine/level/exposure_data.hpp"

namespace skulk {

/// An LRU cache of the exposure data that one environment's queries have used. Thread-safe.
class ExposureCache {
 public:
  static constexpr std::size_t kEntries = 64;
  static constexpr std::size_t kBytes = std::size_t{256} << 20;
  /// Revisions kept for each observer filter, since deferred queries still read older ones.
  static constexpr std::size_t kRevisions = 3;

  /// Makes an entry's data. Its argument is the data that was last used for the filter, or null.
  using Make = std::function<ExposureDataPtr(const ExposureDataPtr&)>;

  /// The most recently used entry is kept whatever its size.
  explicit ExposureCache(std::size_t most_bytes = kBytes) : most_bytes_(most_bytes) {}

  /// The exposure data of an observer filter at the revision `change`. One thread makes missing
  /// data, and only threads that need the same entry wait.
  [[nodiscard]] ExposureDataPtr get(const ObserverFilter& observer_filter, std::uint64_t change,
                                    const Make& make);

  void clear() { forget_before(std::numeric_limits<std::uint64_t>::max()); }
  /// Drops the entries from before a revision, which frees the levels that they keep alive.
  void forget_before(std::uint64_t change);

 private:
  struct Entry {
    ObserverFilter observer_filter;
    std::uint64_t change = 0;
    Once<ExposureDataPtr> exposure_data;
    std::atomic<std::size_t> bytes = 0;
  };
  using Entries = std::list<std::shared_ptr<Entry>>;

  /// Drops the least recently used entries until the limits hold.
  void trim(const ObserverFilter& observer_filter);

  std::size_t most_bytes_;
  std::mutex mutex_;
  Entries entries_;  ///< Most recently used first.
};

}  // namespace skulk
