#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/engine/crowd/member_spec.hpp"

namespace skulk {

enum class AgentStatus : std::uint8_t {
  kIdle,
  kPlanning,  ///< It waits for its first path to this goal.
  kMoving,
  kOnLink,
  kArrived,
  kStuck,
  kUnreachable,
  kBody,
  kWaiting,  ///< Its timed path has it stand still.
};

struct MemberState {
  Handle handle = 0;
  AgentStatus status = AgentStatus::kIdle;
  Vec2 position, velocity;

  friend bool operator==(const MemberState&, const MemberState&) = default;
};

struct CrowdState {
  std::uint64_t step = 0;
  double time = 0;
  std::vector<MemberState> members;  ///< In order of handle.
  std::uint64_t last_event = 0;
};

enum class EventKind { kArrived, kStuck, kUnreachable, kLinkEntered };

struct CrowdEvent {
  std::uint64_t number = 0;  ///< From 1.
  EventKind kind = EventKind::kArrived;
  double time = 0;
  std::string agent_id;
  Handle handle = 0;
  Vec2 position;
  std::string link_id;
};

}  // namespace skulk
