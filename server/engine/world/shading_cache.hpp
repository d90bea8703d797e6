#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>

#include "server/engine/core/once.hpp"
#include "server/engine/world/shading.hpp"

namespace skulk {

/// The shadings that one environment's queries have asked for of late. Any thread may call it.
class ShadingCache {
 public:
  static constexpr std::size_t kEntries = 64;
  static constexpr std::size_t kBytes = std::size_t{256} << 20;
  /// Of one outlook: deferred queries still read the revisions before the newest.
  static constexpr std::size_t kRevisions = 3;

  /// Gets the last shading that was used for the outlook, or null.
  using Make = std::function<ShadingPtr(const ShadingPtr&)>;

  /// The entry that was used last is kept whatever its size.
  explicit ShadingCache(std::size_t most_bytes = kBytes) : most_bytes_(most_bytes) {}

  /// That of an outlook at the revision `change`. One thread makes it, and only those that need
  /// the same one wait.
  [[nodiscard]] ShadingPtr get(const Outlook& outlook, std::uint64_t change, const Make& make);

  /// Drops those from before a revision, and the levels that they keep alive.
  void forget_before(std::uint64_t change);

 private:
  struct Entry {
    Outlook outlook;
    std::uint64_t change = 0;
    Once<ShadingPtr> shading;
    std::atomic<std::size_t> bytes = 0;
  };
  using Entries = std::list<std::shared_ptr<Entry>>;

  /// Drops the entries that were used longest ago until the limits hold.
  void trim(const Outlook& outlook);

  std::size_t most_bytes_;
  std::mutex mutex_;
  Entries entries_;  ///< The one that was used last comes first.
};

}  // namespace skulk
