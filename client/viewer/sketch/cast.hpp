#pragma once

#include <memory>
#include <string>
#include <vector>

#include "server/engine/geometry/vec2.hpp"
#include "skulk/v1/crowd.pb.h"

namespace skulk::viewer {

/// An agent or a body at one moment.
struct Figure {
  std::uint32_t handle = 0;
  const v1::Agent* agent = nullptr;  ///< One of these two is set.
  const v1::Body* body = nullptr;
  Vec2 position;
  Vec2 facing;  ///< A unit vector, or zero for one that has never moved.
  v1::AgentStatus status = v1::AGENT_STATUS_IDLE;

  [[nodiscard]] const std::string& id() const {
    return agent != nullptr ? agent->id() : body->id();
  }
  [[nodiscard]] double radius() const;  ///< Of a disc that holds it.
};

/// A crowd's state, joined to what it says of its members.
class Cast {
 public:
  Cast() = default;

  /// Members that `crowd` lacks are left out. One at rest faces as it did `before`.
  Cast(std::shared_ptr<const v1::CrowdChanges> crowd, const v1::CrowdState& state,
       const Cast& before);

  [[nodiscard]] const v1::CrowdChanges& crowd() const { return *crowd_; }
  [[nodiscard]] const std::vector<Figure>& figures() const { return figures_; }

  /// Null if there is none. The search by id is linear.
  [[nodiscard]] const Figure* find(std::uint32_t handle) const;
  [[nodiscard]] const Figure* find(const std::string& id) const;

 private:
  std::shared_ptr<const v1::CrowdChanges> crowd_ = std::make_shared<v1::CrowdChanges>();
  std::vector<Figure> figures_;  ///< In order of handle.
};

}  // namespace skulk::viewer
