#pragma once

#include "tests/service/frames.hpp"
#include "tests/service/kept.hpp"
#include "tests/service/watching.hpp"

namespace skulk::test {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Property;

inline const std::string kInHouse = "environment_id: 'house' ";

/// An agent that arrives within three seconds, on the line `y`.
inline std::string setting_walker(const std::string& id, int y) {
  return setting_agent(id, 3, y, "stealth_weight: 0 goal {x: 5 y: " + std::to_string(y) + "}");
}

inline auto arrival(const std::string& id) {
  return AllOf(Property("kind", &v1::Event::kind, v1::EVENT_KIND_ARRIVED),
               Property("agent_id", &v1::Event::agent_id, id));
}

inline auto member(const std::string& id) { return Property("id", &v1::Member::id, id); }

/// The house, for tests of its crowd.
class Crowded : public Kept {
 protected:
  v1::UpdateCrowdResponse update(const std::string& changes, const std::string& fields = "") {
    return call(&Stub::UpdateCrowd, "changes {" + changes + "} " + fields);
  }

  grpc::Status status_of_update(const std::string& changes) {
    return status_of(&Stub::UpdateCrowd, "changes {" + changes + "}");
  }

  v1::StepCrowdResponse step(double seconds, const std::string& fields = "") {
    return call(&Stub::StepCrowd, "seconds: " + std::to_string(seconds) + " " + fields);
  }

  v1::CrowdState state(const std::string& fields = "") { return step(0, fields).state(); }
};

}  // namespace skulk::test
