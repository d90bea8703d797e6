#pragma once

#include "server/grpc/method.hpp"
#include "server/registry/registry.hpp"
#include "skulk/v1/save.pb.h"

namespace skulk::service {

/// One LoadEnvironment stream. The world is loaded once the client has sent its last part.
class LoadSession final : public Session {
 public:
  LoadSession(const Call& call, Registry& registry) : call_(call), registry_(registry) {}

  std::optional<QueueName> route(const Message& request) override;
  Next answer(const Message& request, Message* reply) override;
  std::optional<QueueName> route_end() override;
  bool end(Message* reply) override;

 private:
  [[nodiscard]] QueueName queue_of(const v1::LoadEnvironmentRequest& first) const;
  [[nodiscard]] InvalidInput wrong_size() const;

  const Call& call_;
  Registry& registry_;
  std::optional<v1::LoadEnvironmentRequest> whole_;  ///< The first part, with all the data so far.
  Quota::Reservation reservation_;
};

}  // namespace skulk::service
