#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "server/engine/world/world.hpp"
#include "server/service/deferred_planner.hpp"
#include "skulk/v1/tick.pb.h"

namespace skulk::service {

/// One Tick stream, bound by its first frame to one life of one environment.
class TickSession {
 public:
  TickSession(const World& world, const CancelCheck& cancelled)
      : world_(world), cancelled_(cancelled) {}

  /// Fills the empty `reply`, bad items included. What it throws ends the stream: a wrong
  /// environment or epoch, a frame past a limit, or cancellation.
  void answer(const v1::TickRequest& frame, v1::TickResponse* reply);

  /// Waits for the deferrable queries that no reply has carried. If there are any, puts them in
  /// the empty `reply`, under the last frame's number and revision, and returns true.
  [[nodiscard]] bool flush(v1::TickResponse* reply);

 private:
  [[nodiscard]] std::shared_ptr<Environment> environment_of(const v1::TickRequest& frame);

  const World& world_;
  const CancelCheck& cancelled_;
  std::string environment_id_;
  Revision revision_;  ///< The last frame's. Its epoch is 0 before the first.
  std::uint64_t frame_ = 0;
  DeferredPlanner deferred_;
};

}  // namespace skulk::service
