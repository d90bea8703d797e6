#pragma once

#include "server/engine/crowd/agent/agent.hpp"

namespace skulk {

struct AgentPlan {
  Path path;
  double avoids_bodies_beyond = kInfinity;  ///< As in MoveTask.
};

/// Whether an agent's paths should go round standing bodies. An agent with eyes must not react to
/// an enemy that it has not noticed, so its paths go round bodies only once it has been held up.
[[nodiscard]] inline bool plans_round_bodies(const Agent& agent) {
  return agent.nav_group->with_bodies &&
         (!agent.has_eyes || agent.avoids_bodies() || agent.move_task.stalled > 1);
}

/// All that one plan reads, so that the plan can go on while the agent changes.
struct PlanRequest {
  NavGroup nav_group;  ///< `with_bodies` is null if the path ignores the standing bodies.
  PathQuery query;
  double radius = 0;  ///< The agent's own. A query for a detour has a larger radius.
  double sight_radius = 0;
};

[[nodiscard]] inline bool plans_in_time(const Agent& agent) {
  return agent.spec->timed && agent.move_task.has_destination;
}

/// The length of the stretch ahead in which an agent heeds views that keep moving.
[[nodiscard]] inline double near_reach(const Agent& agent) {
  constexpr double kSeconds = 4;
  return kSeconds * agent.cruise_speed();
}

/// The request for a path from the agent's position at `time`, or the end of its traversal, to its
/// goal or its field's goals. The query favours the current route.
[[nodiscard]] PlanRequest request_of(const Agent& agent, double time);

/// The path ignores the standing bodies if they block every route. Throws Cancelled, and what the
/// meter throws.
[[nodiscard]] AgentPlan plan_for(const PlanRequest& request, WorkMeter& meter,
                                 const CancelCheck& cancelled);

}  // namespace skulk
