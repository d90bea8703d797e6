#pragma once

#include <optional>
#include <string>
#include <unordered_map>

#include "server/registry/loaded_environment.hpp"
#include "skulk/v1/crowd.pb.h"

namespace skulk::service {

/// Tracks what one WatchCrowd stream has been sent. Keeps the environment from going idle.
class CrowdWatch {
 public:
  CrowdWatch(const v1::WatchCrowdRequest& request, LoadedPtr loaded);

  [[nodiscard]] std::uint64_t epoch() const { return loaded_->epoch(); }

  /// Waits up to 0.1 s for a new crowd state, and writes it to the empty `message`. Returns false
  /// on a timeout. Throws Cancelled.
  [[nodiscard]] bool next(const CancelCheck& cancelled, v1::WatchCrowdResponse* message);

 private:
  void name_newcomers(const CrowdState& state, Repeated<v1::Member>* out);

  LoadedPtr loaded_;
  LoadedEnvironment::Use use_;
  LiveCrowd& crowd_;
  std::uint64_t seen_version_ = 0;
  std::optional<std::uint64_t> seen_event_;
  /// The id last sent for each handle. A client may reuse the handle of a removed member.
  std::unordered_map<Handle, std::string> named_;
};

}  // namespace skulk::service
