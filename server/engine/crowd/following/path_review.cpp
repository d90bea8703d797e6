#include "server/engine/crowd/following/path_review.hpp"

#include "server/engine/crowd/following/agent_plan.hpp"

namespace skulk {
namespace {

constexpr double kShortcutSeconds = 1;
/// While views keep moving, a path that looks better seldom stays so, and is sought less often.
constexpr double kRecheckSeconds = 4;
/// While the world keeps changing, only one review in this many looks at the whole path.
constexpr int kReviewsPerLook = 4;
/// An agent that has lost this long in a jam looks for a wider route, every `kDetourSeconds`.
constexpr double kDetourAfterSeconds = 6;
constexpr double kDetourSeconds = 4;

/// Whether a change to the world may have opened a much better path.
ReplanReason look_for_shortcut(const Agent& agent, const Guidance& guidance,
                               const WorldStamp& world) {
  const MoveTask& move_task = agent.move_task;
  if (move_task.compared == world || move_task.unreachable || move_task.overshoot)
    return ReplanReason::kNone;
  const double least =
      move_task.field == nullptr && agent.nav_context().nav().overlay().links().empty()
          ? distance(agent.self.position, *guidance.goal)
          : 0;
  const double most_gain = move_task.follower.cost_left() - least;
  if (most_gain < least / 8 + agent.self.radius) return ReplanReason::kNone;
  if (move_task.compared.level_change != world.level_change) return ReplanReason::kShortcut;
  // A timed path already accounts for the observers that move.
  const bool minds_views = agent.stealth_weight > 0 &&
                           (move_task.follower.timetable().empty() ||
                            move_task.still_views != agent.nav_context().views_fingerprint());
  return minds_views || move_task.compared.body_change != world.body_change ? ReplanReason::kRecheck
                                                                            : ReplanReason::kNone;
}

/// True only early in a stall, so an agent with no way round does not replan for ever.
bool is_held_by_body(const Agent& agent, const Substep& substep, const NearbyMembers& nearby) {
  const auto stands = [&](const Neighbour& other) {
    return other.who->motion == MotionState::kBody &&
           substep.pool.body_in(other.who->slot).stands();
  };
  return agent.move_task.stalled > 1 && agent.move_task.stalled < 2.5 && !agent.avoids_bodies() &&
         (std::ranges::any_of(nearby.bodies, stands) ||
          std::ranges::any_of(nearby.unnoticed, stands));
}

bool is_jammed(const Agent& agent, const Guidance& guidance, const NearbyMembers& nearby) {
  const MoveTask& move_task = agent.move_task;
  return agent.seconds_lost() > kDetourAfterSeconds &&
         (!nearby.agents.empty() || move_task.hold != Hold::kNone) && !move_task.arrived &&
         move_task.follower.timetable().empty() && guidance.remaining > 20 * agent.self.radius;
}

}  // namespace

ReplanReason review_path(Agent& agent, const Substep& substep) {
  MoveTask& move_task = agent.move_task;
  const AgentParams params = agent.params();
  const CostField costs(agent.nav_context().context(), params);
  const bool has_changed = move_task.reviewed != substep.world;
  const bool keeps_changing = has_changed && move_task.changed_reviews > 0;
  move_task.changed_reviews = has_changed ? move_task.changed_reviews % kReviewsPerLook + 1 : 0;
  const bool new_level = move_task.reviewed.level_change != substep.world.level_change;
  if (new_level) {
    if (move_task.follower.empty() || !move_task.follower.passable(costs))
      return ReplanReason::kUrgent;
    if (move_task.unreachable) return ReplanReason::kBetter;
  }
  if (move_task.follower.empty()) return ReplanReason::kNone;
  if ((new_level || move_task.reviewed.body_change != substep.world.body_change) &&
      plans_round_bodies(agent) && !move_task.settled) {
    if (!move_task.follower.passable({agent.nav_group->with_bodies->context(), params})) {
      return ReplanReason::kUrgent;
    }
    move_task.avoids_bodies_beyond = 0;
  }
  const PathFollower& follower = move_task.follower;
  if (!keeps_changing || new_level || !follower.timetable().empty())
    return follower.cost_has_risen(costs) ? ReplanReason::kBetter : ReplanReason::kNone;
  // Views that are far ahead will have moved on by the time that the agent gets there.
  if (follower.cost_has_risen(costs, near_reach(agent))) return ReplanReason::kRepair;
  return move_task.changed_reviews == kReviewsPerLook && follower.cost_has_risen(costs)
             ? ReplanReason::kRecheck
             : ReplanReason::kNone;
}

ReplanReason need_of_other_way(const Agent& agent, const Guidance& guidance, const Substep& substep,
                               const NearbyMembers& nearby) {
  const ReplanReason need = is_jammed(agent, guidance, nearby) && substep.due(agent, kDetourSeconds)
                                ? ReplanReason::kDetour
                                : ReplanReason::kNone;
  const bool looks = substep.due(agent, kShortcutSeconds);
  const bool rechecks =
      agent.move_task.changed_reviews > 0 ? substep.due(agent, kRecheckSeconds) : looks;
  if (!looks && !rechecks) return need;
  if (looks && is_held_by_body(agent, substep, nearby)) return ReplanReason::kUrgent;
  const ReplanReason shortcut = look_for_shortcut(agent, guidance, substep.world);
  return (shortcut == ReplanReason::kRecheck ? rechecks : looks) ? std::max(need, shortcut) : need;
}

}  // namespace skulk
