#pragma once

#include <cmath>
#include <span>

#include "server/engine/crowd/agent/agent_pool.hpp"
#include "server/engine/crowd/agent/neighbours.hpp"
#include "server/engine/crowd/agent/step_budget.hpp"

namespace skulk {

inline constexpr double kLongestSubstep = 1.0 / 20;  ///< Seconds.
inline constexpr double kReviewSeconds = 0.4;        ///< How often an agent reviews its path.
/// How far ahead an agent keeps out of walls and views.
inline constexpr double kWallSeconds = 0.12;
static_assert(kWallSeconds >= kLongestSubstep);

/// The inputs of one substep, which are the same for every agent.
struct Substep {
  double time = 0;     ///< The environment's clock at the end of the substep.
  double seconds = 0;  ///< The substep's length.
  std::uint64_t seed = 0;
  WorldStamp world;
  const Neighbours& neighbours;
  const AgentPool& pool;  ///< Only the ids and handles of other agents may be read here.
  StepBudget budget;

  /// True once in each `period`. Different agents are due at different times.
  [[nodiscard]] bool due(const Agent& agent, double period) const {
    const double turns = time / period + (agent.handle % 64) * (27.0 / 64);
    return turns - std::floor(turns) < seconds / period;
  }
};

/// What an agent avoids in one substep.
struct NearbyMembers {
  std::span<const Neighbour> agents, bodies;
  /// Enemies that an agent with eyes has not noticed, and so does not step aside for.
  std::span<const Neighbour> unnoticed;
  /// For an agent on a timed path, the views of the moving observers.
  std::span<const std::shared_ptr<const View>> moving_views;
  double seen_side = 0;  ///< From seen_side_of_bend().
};

/// What an agent wants to do in one substep, before avoidance.
struct Intent {
  Vec2 desired_velocity;       ///< The desired velocity.
  double horizon = kInfinity;  ///< The agent means to stop within this many seconds.
  bool insists = false;        ///< The agent will claim the right of way if it is blocked.
  bool circles = false;        ///< The agent is looking for a place among those that have arrived.
  bool avoids_bodies = false;  ///< The desired velocity already goes round standing bodies.
  std::optional<EventKind> event;
};

/// The highest speed from which an agent can stop within the distance `way`.
inline double stopping_speed(const Agent& agent, double way, double seconds) {
  // Keep some braking in reserve, and allow for the speed dropping in discrete steps.
  const double braking = 0.8 * agent.max_acceleration;
  if (2 * braking * way > 4 * squared(agent.max_speed + braking * seconds)) return agent.max_speed;
  const double half_step = braking * seconds / 2;
  const double speed = std::sqrt(squared(half_step) + 2 * braking * way) - half_step;
  return std::min({speed, way / seconds, agent.max_speed});
}

}  // namespace skulk
