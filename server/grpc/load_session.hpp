#pragma once

#include "server/grpc/method.hpp"
#include "server/registry/registry.hpp"
#include "skulk/v1/save.pb.h"

namespace skulk::service {

/// One LoadEnvironment stream. Only the part that completes the save needs a turn.
class LoadSession final : public Session {
 public:
  LoadSession(const Call& call, Registry& registry) : call_(call), registry_(registry) {}

  std::optional<QueueName> route(const Message& request) override;
  Next answer(const Message& request, Message* reply) override;
  bool end(Message* reply) override;

 private:
  [[nodiscard]] InvalidInput wrong_size() const;

  const Call& call_;
  Registry& registry_;
  std::optional<v1::LoadEnvironmentRequest> whole_;  ///< The first part, with all the data so far.
  Quota::Reservation reservation_;
};

}  // namespace skulk::service
