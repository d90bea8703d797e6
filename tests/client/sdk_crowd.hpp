#pragma once

#include <gtest/gtest.h>

#include <chrono>
#include <string>

#include "client/sdk/client.hpp"
#include "skulk/v1/scenario.pb.h"
#include "tests/client/room.hpp"
#include "tests/e2e/restartable.hpp"

namespace skulk::test {

/// `near` arrives within 2 seconds, and `far` only after more than 6.
inline const std::string kWalkers = R"({"set_agents": [
    {"id": "near", "position": {"x": 1, "y": 1}, "goal": {"x": 1.5, "y": 1}, "radius": 0.2,
     "max_speed": 1},
    {"id": "far", "position": {"x": 1, "y": 9}, "goal": {"x": 8, "y": 9}, "radius": 0.2,
     "max_speed": 1, "stealth_weight": 0}]})";

inline v1::CrowdChanges crowd_changes(const std::string& json) {
  return from_json<v1::CrowdChanges>(json);
}

inline v1::TickRequest stepping(double seconds) {
  v1::TickRequest frame;
  frame.set_step_seconds(seconds);
  return frame;
}

/// Those who have arrived, by the events of a reply.
template <class Reply>
Words arrivals_in(const Reply& reply) {
  Words ids;
  for (const v1::Event& event : reply.events()) {
    if (event.kind() == v1::EVENT_KIND_ARRIVED) ids.push_back(event.agent_id());
  }
  return ids;
}

/// A durable kRoom without observers, in a real `skulkd`.
class SdkCrowd : public testing::Test {
 protected:
  /// It waits long enough for a server to come back on a loaded machine.
  [[nodiscard]] static sdk::Client client_of(const std::string& address) {
    return sdk::Client(address, {.retry_for = std::chrono::seconds(60)});
  }

  [[nodiscard]] sdk::Environment create(const std::string& id, v1::Durability durability) const {
    v1::CreateEnvironmentRequest request;
    *request.mutable_environment() = from_json<v1::Scenario>(kRoom).environment();
    request.mutable_environment()->set_id(id);
    request.mutable_environment()->set_cell_size(0.25);
    request.mutable_retention()->set_durability(durability);
    return client_of(daemon.address()).create_environment(request).environment;
  }

  [[nodiscard]] sdk::Environment open() const {
    return client_of(daemon.address()).open_environment("room");
  }

  /// Another client is there first, and confirms the observers.
  sdk::Environment crash_and_open() {
    daemon.crash_and_start();
    sdk::Environment first = open();
    first.update_observers(from_json<v1::ObserverChanges>(R"({"confirm": true})"));
    return first;
  }

  RestartableDaemon daemon;
  const sdk::Environment room = create("room", v1::DURABILITY_DURABLE);
};

}  // namespace skulk::test
