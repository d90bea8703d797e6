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

/// The query from the agent's position, or the end of its traversal, to its goal or its field's
/// goals. The query favours the current route.
[[nodiscard]] PathQuery query_of(const Agent& agent);

/// Plans a query from query_of(). The path ignores the standing bodies if they block every route.
[[nodiscard]] AgentPlan plan_for(const Agent& agent, PathQuery query, double time);

}  // namespace skulk
