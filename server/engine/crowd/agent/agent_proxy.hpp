#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>

#include "server/engine/geometry/vec2.hpp"
#include "server/engine/nav/features/profile.hpp"

namespace skulk {

/// A team's name, hashed.
using Team = std::size_t;

inline Team team_named(std::string_view name) { return std::hash<std::string_view>()(name); }

/// If `enemies` is empty, every other team is an enemy.
inline bool is_enemy(Team other, Team own, std::span<const Team> enemies) {
  return enemies.empty() ? own != other : std::ranges::count(enemies, other) > 0;
}

/// A claim to the right of way. The lower claim gives way to the higher. 0 is no claim.
using Claim = std::uint64_t;

enum class MotionState : std::uint8_t {
  kMoving,
  kGivingWay,
  kHoming,  ///< The agent has arrived before, and is returning to its place.
  kResting,
  kBody,
  kAbsent,  ///< The agent is on a link, where it collides with nothing.
};

/// An agent or a body as others see it: its state at the end of the last substep. A substep reads
/// only the proxies of others, so the order in which agents move does not matter.
struct AgentProxy {
  Vec2 position, velocity;
  Vec2 desired_velocity;  ///< The desired velocity, before avoidance.
  Vec2 heading;           ///< The direction of the desired velocity.
  double radius = 0;      ///< For a box, the radius of its bounding circle.
  Claim claim = 0;        ///< Set while the agent pushes through others.
  Team team = 0;
  std::uint32_t slot = 0;  ///< Agents come first, and then bodies.
  Layer layer = Layer::kGround;
  MotionState motion = MotionState::kResting;
  bool deadlocked = false;  ///< The claim also holds against moving agents.
  bool hemmed = false;  ///< A wall or a view is close on the right, so the agent cannot veer right.
  float veer = 0;       ///< From 0 to 1: how hard the agent veers right when it is slowed.
  float pace = 0;       ///< The agent's preferred speed, before any braking.
  /// The radius that the claim makes room for: the agent's own, or that of an agent behind it.
  float claim_radius = 0;
};

inline bool layers_meet(Layer a, Layer b) {
  return a == b || a == Layer::kHuge || b == Layer::kHuge;
}

/// An agent or a body near an agent.
struct Neighbour {
  const AgentProxy* who = nullptr;
  Vec2 offset;  ///< From the agent to the neighbour.
  double distance = 0;
};

/// `velocity`, clamped to the speed `top`.
inline Vec2 capped(Vec2 velocity, double top) {
  return squared(velocity) > squared(top) ? velocity * (top / length(velocity)) : velocity;
}

}  // namespace skulk
