#include "server/engine/crowd/following/replanning.hpp"

#include "server/engine/crowd/agent/depenetration.hpp"
#include "server/engine/crowd/flow_field/flow_field.hpp"
#include "server/engine/crowd/following/agent_plan.hpp"
#include "server/engine/crowd/following/pursuit.hpp"
#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

constexpr int kMostChangesOfMind = 6;

using Plan = std::function<AgentPlan(const PlanRequest&)>;

void note_change_of_mind(MoveTask& move_task) {
  move_task.changes_of_mind = std::min(move_task.changes_of_mind + 1, kMostChangesOfMind);
}

void take(const AgentPlan& plan, Agent& agent) {
  MoveTask& move_task = agent.move_task;
  move_task.avoids_bodies_beyond = plan.avoids_bodies_beyond;
  const AgentNavContext& nav_context =
      plan.avoids_bodies_beyond < kInfinity && agent.nav_group->with_bodies
          ? *agent.nav_group->with_bodies
          : agent.nav_context();
  move_task.follower =
      plan.path.points.empty()
          ? PathFollower()
          : PathFollower(plan.path, nav_context.context_for(agent.self.radius, agent.sight_radius),
                         agent.params());
  move_task.rerouted = true;
}

/// Takes a route wide enough for two agents, if that adds less than the jam has cost so far.
void try_detour(Agent& agent, PlanRequest request, const Plan& plan_of) {
  MoveTask& move_task = agent.move_task;
  const AgentParams params = agent.params();
  const CostField costs(agent.nav_context().context(), params);
  PathQuery& query = request.query;
  query.radius *= 2.2;
  query.allow_partial = false;
  query.previous.reset();
  AgentPlan plan = plan_of(request);
  if (agent.avoids_bodies() && plan.avoids_bodies_beyond == kInfinity) return;
  Path& path = plan.path;
  const double visibility =
      agent.stealth_weight * visibility_at(agent.nav_context().visibility(), query.start);
  const double lost = agent.seconds_lost() * agent.max_speed * (1 + visibility);
  if (path.status != PathStatus::kFound || path.cost > move_task.follower.cost_left() + lost)
    return;
  const Vec2 goal = path.goal_index == 0 ? query.goal : query.other_goals[path.goal_index - 1];
  if (!costs.clear(query.start, path.points.front()) || !costs.clear(path.points.back(), goal))
    return;
  extend(path.points, goal);
  take(plan, agent);
  agent.jam_timers.jammed = 0;
  // Stops the next change to the world from sending the agent back into the jam.
  move_task.changes_of_mind = kMostChangesOfMind;
}

/// Gives a field's follower a path. The agent keeps the path at least while a bottleneck is ahead.
void leave_field(Agent& agent, const AgentPlan& plan, const WorldStamp& world) {
  if (plan.path.status != PathStatus::kFound || !plan.path.times.empty()) return;
  take(plan, agent);
  MoveTask& move_task = agent.move_task;
  move_task.follower.find_bottlenecks(agent.nav_context().nav().map(), agent.self.radius);
  move_task.rejoins_field_below = move_task.remaining - 4 * agent.self.radius;
  move_task.reviewed = move_task.compared = world;
  move_task.planned = true;
}

/// Plans only the stretch ahead again. Returns false if the whole path has to be planned.
bool repair(Agent& agent, PlanRequest request, const Plan& plan_of) {
  MoveTask& move_task = agent.move_task;
  PathQuery& query = request.query;
  if (!query.previous || request.nav_group.with_bodies || agent.traversal) return false;
  const AgentParams params = agent.params();
  const CostField costs(agent.nav_context().context(), params);
  const std::optional<double> along =
      move_task.follower.place_to_rejoin(costs, 2 * near_reach(agent));
  if (!along) return false;
  query.previous = {move_task.follower.stretch(query.start, *along), {}, query.previous->margin};
  query.goal = query.previous->points.back();
  query.other_goals.clear();
  query.allow_partial = false;
  AgentPlan plan = plan_of(request);
  if (plan.path.status != PathStatus::kFound) return false;
  if (!plan.path.kept_previous) note_change_of_mind(move_task);
  move_task.follower.append_rest(*along, plan.path);
  take(plan, agent);
  move_task.need = ReplanReason::kNone;
  return true;
}

ReplanOutcome replan_move_task(Agent& agent, const Substep& substep, bool may_queue,
                               const CancelCheck& cancelled) {
  MoveTask& move_task = agent.move_task;
  const double time = substep.time - substep.seconds;
  WorkLimit limit(substep.budget.plan(plans_in_time(agent)));
  const Plan plan_of = [&](const PlanRequest& request) {
    return plan_for(request, limit, cancelled);
  };
  try {
    if (move_task.need == ReplanReason::kRepair) {
      if (repair(agent, request_of(agent, time), plan_of)) return ReplanOutcome::kDone;
      move_task.need = ReplanReason::kBetter;
    }
    if (move_task.need != ReplanReason::kDetour) {
      return adopt(plan_of(request_of(agent, time)), agent, substep.world);
    }
    if (!agent.traversal && !move_task.follower.empty()) {
      try_detour(agent, request_of(agent, time), plan_of);
    } else if (!agent.traversal && move_task.field != nullptr &&
               !move_task.field->spec().goals.empty()) {
      leave_field(agent, plan_of(request_of(agent, time)), substep.world);
    }
  } catch (const OutOfWork&) {
    if (move_task.need >= ReplanReason::kBetter ||
        (may_queue && move_task.need != ReplanReason::kDetour)) {
      move_task.long_plan = LongPlanState::kQueued;
      if (move_task.need == ReplanReason::kUrgent) move_task.stop_for_plan();
      return ReplanOutcome::kTooLong;
    }
  }
  move_task.need = ReplanReason::kNone;
  return ReplanOutcome::kDone;
}

}  // namespace

ReplanOutcome adopt(const AgentPlan& plan, Agent& agent, const WorldStamp& world) {
  MoveTask& move_task = agent.move_task;
  const ReplanReason need = std::exchange(move_task.need, ReplanReason::kNone);
  const Path& path = plan.path;
  move_task.compared = world;
  if (!path.times.empty()) move_task.still_views = agent.nav_context().views_fingerprint();
  // Smoothing can pull a kept path through a gap that has opened.
  const bool gains = !path.kept_previous || move_task.follower.empty() ||
                     path.cost < 0.9 * move_task.follower.cost_left();
  if (need < ReplanReason::kBetter && (!gains || path.status != PathStatus::kFound))
    return ReplanOutcome::kDone;
  if (need < ReplanReason::kUrgent && !move_task.unreachable && !path.kept_previous)
    note_change_of_mind(move_task);
  take(plan, agent);
  move_task.forecast.reset();
  move_task.reviewed = world;
  move_task.planned = true;
  move_task.planned_long = move_task.outdated = false;
  const bool was_unreachable =
      std::exchange(move_task.unreachable, path.status != PathStatus::kFound);
  if (was_unreachable && !move_task.unreachable) move_task.start_over();
  const bool is_news = move_task.unreachable && !was_unreachable && move_task.has_destination;
  return is_news ? ReplanOutcome::kUnreachable : ReplanOutcome::kDone;
}

std::vector<std::uint32_t> PlanQueue::next(std::span<const Agent> agents,
                                           std::span<const ReplanReason> needs, std::size_t budget,
                                           std::size_t most_weight) {
  std::vector<std::uint32_t> chosen;
  std::size_t weight = 0;
  const auto choose = [&](ReplanReason wanted, std::size_t most) {
    most = std::min(budget, chosen.size() + most);
    std::size_t& next = next_[static_cast<std::size_t>(wanted)];
    if (chosen.size() == most || std::ranges::find(needs, wanted) == needs.end()) return;
    for (std::size_t seen = 0; seen < needs.size() && chosen.size() < most && weight < most_weight;
         ++seen, ++next) {
      if (next >= needs.size()) next = 0;
      if (needs[next] != wanted) continue;
      chosen.push_back(next);
      weight += plans_in_time(agents[next]) ? StepBudget::kTimedWeight : 1;
    }
  };
  choose(ReplanReason::kUrgent, budget);
  choose(ReplanReason::kBetter, budget);
  choose(ReplanReason::kRepair, budget);
  choose(ReplanReason::kShortcut, budget);
  // Nearly every agent asks for these in a dense crowd or among moving guards, and few gain.
  choose(ReplanReason::kDetour, std::max<std::size_t>(budget / 32, 4));
  choose(ReplanReason::kRecheck, std::max<std::size_t>(budget / 64, 1));
  std::ranges::sort(chosen);
  return chosen;
}

ReplanOutcome replan(Agent& agent, const Substep& substep, bool may_queue,
                     const CancelCheck& cancelled) {
  depenetrate_if_needed(agent, substep.world);
  if (is_trapped(agent)) return ReplanOutcome::kDone;
  const auto work = [&] { return replan_move_task(agent, substep, may_queue, cancelled); };
  return agent.need() > agent.move_task.open_need() ? on_pursuit(agent, work) : work();
}

}  // namespace skulk
