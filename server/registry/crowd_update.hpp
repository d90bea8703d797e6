#pragma once

#include <map>
#include <string>

#include "server/registry/live_crowd.hpp"
#include "server/registry/quota.hpp"
#include "skulk/v1/crowd.pb.h"

namespace skulk::service {

/// One request's changes to a crowd, converted before the crowd is locked.
class CrowdUpdate {
 public:
  /// How a bad item is handled.
  enum class ErrorPolicy {
    kWhole,    ///< Throws, naming "changes.set_agents[2]...", and changes nothing.
    kLenient,  ///< Skips the item, and lists it in the receipt as "crowd_changes.set_agents[2]".
  };

  /// `message` must have passed `check_counts`, and must outlive the update.
  CrowdUpdate(const v1::CrowdChanges& message, ErrorPolicy policy);

  /// Applies the changes to a locked crowd and returns the receipt. A repeated request id changes
  /// nothing, and returns the first receipt.
  [[nodiscard]] store::Receipt apply(const std::string& request_id, LiveCrowd& crowd,
                                     const Snapshot& snapshot, Quota& quota);

  /// Lists the agents and bodies that were set, with the handles of `receipt`.
  void write_members(const store::Receipt& receipt, Repeated<v1::Member>* out) const;

  [[nodiscard]] const CrowdChanges& changes() const { return changes_; }

 private:
  void apply_leniently(LiveCrowd& crowd, const Snapshot& snapshot, Quota& quota,
                       store::Receipt& receipt);
  void note_handles(const CrowdSystem& crowd_system, store::Receipt& receipt) const;

  const v1::CrowdChanges& message_;
  ErrorPolicy policy_;
  /// The id and the fault of each item that did not convert, by the engine's name for the item.
  std::map<std::string, std::pair<std::string, Fault>> unconverted_;
  CrowdChanges changes_;
};

}  // namespace skulk::service
