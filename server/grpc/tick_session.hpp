#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "server/grpc/deferred_planner.hpp"
#include "server/registry/crowds.hpp"
#include "server/registry/registry.hpp"
#include "skulk/v1/tick.pb.h"

namespace skulk::service {

/// One Tick stream, bound by its first frame to one epoch of one environment.
class TickSession {
 public:
  TickSession(Registry& registry, Crowds& crowds, const CancelCheck& cancelled)
      : registry_(registry), crowds_(crowds), cancelled_(cancelled) {}

  /// Fills the empty `reply`, which also lists bad items. An exception ends the stream: a wrong
  /// environment or epoch, a frame past a limit, or cancellation.
  void answer(const v1::TickRequest& frame, v1::TickResponse* reply);

  /// Waits for the remaining deferrable queries. If any answers are unsent, puts them in the empty
  /// `reply`, with the last frame's number and revision, and returns true.
  [[nodiscard]] bool flush(v1::TickResponse* reply);

 private:
  [[nodiscard]] LoadedPtr loaded_of(const v1::TickRequest& frame);

  Registry& registry_;
  Crowds& crowds_;
  const CancelCheck& cancelled_;
  std::string environment_id_;
  Revision revision_;  ///< The last frame's revision. Epoch 0 before the first frame.
  std::uint64_t frame_ = 0;
  std::optional<std::uint64_t> seen_event_;  ///< `last_event` of the last crowd state sent.
  DeferredPlanner deferred_;
};

}  // namespace skulk::service
