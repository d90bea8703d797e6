#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "client/draw/palette.hpp"
#include "server/engine/geometry/vec2.hpp"
#include "skulk/v1/crowd.pb.h"

namespace skulk::draw {

/// An agent or a body at one moment.
struct CrowdMember {
  std::uint32_t handle = 0;
  const v1::Agent* agent = nullptr;  ///< One of these two is set.
  const v1::Body* body = nullptr;
  Colour colour;  ///< Of its team.
  Vec2 position;
  Vec2 facing;  ///< A unit vector, or zero for an agent that has never moved.
  v1::AgentStatus status = v1::AGENT_STATUS_IDLE;

  [[nodiscard]] const std::string& id() const {
    return agent != nullptr ? agent->id() : body->id();
  }
  [[nodiscard]] double radius() const;  ///< Of a disc that holds it.
  [[nodiscard]] Ring outline() const;   ///< Of its disc or its box.
};

/// A crowd's state, joined to the specs of its members.
class CrowdSnapshot {
 public:
  CrowdSnapshot() = default;

  /// Members that `specs` lacks are left out. An agent at rest faces as it did `before`.
  CrowdSnapshot(std::shared_ptr<const v1::CrowdChanges> specs, const v1::CrowdState& state,
                const CrowdSnapshot& before);

  [[nodiscard]] const v1::CrowdChanges& specs() const { return *specs_; }
  [[nodiscard]] std::span<const CrowdMember> members() const { return members_; }
  [[nodiscard]] std::span<CrowdMember> members() { return members_; }

  /// The teams that have a colour, in the order of kTeamColours.
  [[nodiscard]] std::span<const std::string> teams() const { return teams_; }

  /// Null if there is none. The search by id is linear.
  [[nodiscard]] const CrowdMember* find(std::uint32_t handle) const;
  [[nodiscard]] const CrowdMember* find(const std::string& id) const;

 private:
  [[nodiscard]] Colour team_colour(const std::string& team);

  std::shared_ptr<const v1::CrowdChanges> specs_ = std::make_shared<v1::CrowdChanges>();
  std::vector<CrowdMember> members_;  ///< In order of handle.
  std::vector<std::string> teams_;
};

}  // namespace skulk::draw
