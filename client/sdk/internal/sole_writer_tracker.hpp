#pragma once

#include <algorithm>
#include <cstdint>
#include <set>

#include "skulk/v1/observer.pb.h"

namespace skulk::sdk {

/// Tracks whether a handle made every change that it has seen, and so can confirm the observers.
/// Another client's changes show as revisions that the handle did not make. Not thread-safe.
class SoleWriterTracker {
 public:
  /// Starts a new epoch at `first`. Unresolved doubt carries over.
  void begin(const v1::Revision& first) {
    shared_ = !sole() || first.observers_in_doubt();
    account_up_to(edits_of(first));
  }

  void saw(const v1::Revision& revision) { latest_ = std::max(latest_, edits_of(revision)); }

  /// Records one of the handle's own writes. Replies may come in any order.
  void made(const v1::Revision& revision, const v1::ObserverChanges& changes) {
    // With more than this, assume that another client made the missing change.
    constexpr std::size_t kMostEarly = 1024;
    saw(revision);
    if (changes.clear() || changes.confirm()) {
      shared_ = false;
      accounted_ = std::max(accounted_, edits_of(revision));
    }
    if (early_.size() < kMostEarly) early_.insert(edits_of(revision));
    for (; !early_.empty() && *early_.begin() <= accounted_ + 1; early_.erase(early_.begin())) {
      accounted_ = std::max(accounted_, *early_.begin());
    }
  }

  [[nodiscard]] bool sole() const { return !shared_ && latest_ <= accounted_; }

 private:
  /// The changes that are not the clock's.
  static std::uint64_t edits_of(const v1::Revision& revision) {
    return revision.change() - revision.clock_change();
  }

  void account_up_to(std::uint64_t change) {
    accounted_ = latest_ = change;
    early_.clear();
  }

  bool shared_ = false;
  std::uint64_t latest_ = 0;
  std::uint64_t accounted_ = 0;    ///< The handle made every change up to this one.
  std::set<std::uint64_t> early_;  ///< The handle's own changes after `accounted_`.
};

}  // namespace skulk::sdk
