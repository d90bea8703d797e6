#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "server/grpc/deferred_planner.hpp"
#include "server/grpc/method.hpp"
#include "server/registry/crowds.hpp"
#include "server/registry/registry.hpp"
#include "skulk/v1/tick.pb.h"

namespace skulk::service {

/// One Tick stream, bound by its first frame to one epoch of one environment. Back-pressure: the
/// next frame is read only after the previous reply is written.
class TickSession final : public Session {
 public:
  TickSession(const Call& call, Registry& registry, Crowds& crowds)
      : call_(call), registry_(registry), crowds_(crowds) {}

  std::optional<QueueName> route(const Message& request) override;
  /// The reply also lists bad items. An exception ends the stream: a wrong environment or epoch, a
  /// frame past a limit, or cancellation.
  Next answer(const Message& request, Message* reply) override;
  /// Waits for the remaining deferrable queries. If any answers are unsent, replies with them, and
  /// with the last frame's number and revision.
  bool end(Message* reply) override;

 private:
  void play(const v1::TickRequest& frame, v1::TickResponse* reply);
  [[nodiscard]] LoadedPtr loaded_of(const v1::TickRequest& frame) const;

  const Call& call_;
  Registry& registry_;
  Crowds& crowds_;
  const CancelCheck& cancelled_ = call_.cancelled();
  std::string environment_id_;
  Revision revision_;  ///< The last frame's revision. Epoch 0 before the first frame.
  std::uint64_t frame_ = 0;
  std::optional<std::uint64_t> seen_event_;  ///< `last_event` of the last crowd state sent.
  DeferredPlanner deferred_;
};

}  // namespace skulk::service
