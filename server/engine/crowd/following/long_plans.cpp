#include "server/engine/crowd/following/long_plans.hpp"

#include "server/engine/crowd/following/pursuit.hpp"
#include "server/engine/crowd/following/timed_following.hpp"
#include "server/engine/path/planner.hpp"

namespace skulk {
namespace {

constexpr std::uint32_t kFirstLead = 4;  ///< Substeps.
constexpr std::uint32_t kLongestLead = 1U << 20U;

/// Where an agent that follows its path will be at a later time. Unset if that is on a link.
std::optional<Vec2> place_on_path(const Agent& agent, double now, double later) {
  const PathFollower& follower = agent.move_task.follower;
  if (!follower.timetable().empty()) return follower.place_due(later);
  return follower.place_at(follower.along(agent.self.position) +
                           agent.cruise_speed() * (later - now));
}

bool can_reach_goal(const Agent& agent, const CancelCheck& cancelled) {
  return can_reach(agent.nav_context().context_for(agent.self.radius, agent.sight_radius),
                   request_of(agent, 0).query, cancelled);
}

}  // namespace

void LongPlans::Running::start(WorkUnits granted) {
  job.emplace([this](WorkMeter& meter,
                     const CancelCheck& dropped) { plan = plan_for(request, meter, dropped); },
              granted);
}

bool LongPlans::Running::is_wanted_by(const Agent& owner) const {
  const MoveTask* task = for_pursuit ? owner.pursuit.get() : &owner.move_task;
  return owner.nav_group->now && task != nullptr && task->long_plan == LongPlanState::kRunning;
}

LongPlans::Finished LongPlans::advance(AgentPool& pool, const Substep& substep,
                                       const StandingBodies& bodies, const CancelCheck& cancelled) {
  Finished finished;
  Agent* agent = running_ ? pool.agent(running_->agent) : nullptr;
  if (agent != nullptr && running_->is_wanted_by(*agent)) {
    const bool done = running_->job->finishes(cancelled);
    const double time = substep.time - substep.seconds;
    const double early = running_->departure - time;
    // The second test holds if the clock has been set back.
    const bool due = early < substep.seconds / 2 || early > running_->lead * kLongestSubstep;
    if (done && due) {
      finished = {agent, deliver(*agent, cancelled)};
    } else if (due && running_->lead > 0) {
      begin(*agent, running_->for_pursuit, std::min(2 * running_->lead, kLongestLead), substep,
            bodies);
      return {};
    } else {
      running_->job->grant(substep.budget.long_plan());
      return {};
    }
  }
  running_.reset();
  begin_next(pool, substep, bodies);
  return finished;
}

void LongPlans::begin_next(AgentPool& pool, const Substep& substep, const StandingBodies& bodies) {
  for (; !running_ && !waiting_.empty(); waiting_.pop_front()) {
    Agent* agent = pool.agent(waiting_.front());
    if (agent == nullptr || !agent->nav_group->now) continue;
    const bool for_pursuit = agent->pursuit && agent->pursuit->long_plan == LongPlanState::kQueued;
    if (for_pursuit || agent->move_task.long_plan == LongPlanState::kQueued) {
      begin(*agent, for_pursuit, kFirstLead, substep, bodies);
    }
  }
}

void LongPlans::begin(Agent& agent, bool for_pursuit, std::uint32_t lead, const Substep& substep,
                      const StandingBodies& bodies) {
  const double time = substep.time - substep.seconds;
  const auto prepare = [&] {
    MoveTask& task = agent.move_task;
    task.long_plan = LongPlanState::kRunning;
    if (!task.follower.timetable().empty() && is_off_schedule(agent, time)) task.stop_for_plan();
    const bool walks_on = !task.follower.empty() && !task.settled;
    if (!walks_on && !plans_in_time(agent)) lead = 0;
    const double departure = time + lead * substep.seconds;
    PlanRequest request = request_of(agent, time);
    if (std::optional<Timing>& timing = request.query.timing) {
      timing->depart_time = std::max(*timing->depart_time, departure);
    }
    if (walks_on)
      request.query.start = place_on_path(agent, time, departure).value_or(request.query.start);
    return Inputs{agent.handle,       for_pursuit, substep.world, bodies,
                  std::move(request), lead,        departure};
  };
  running_ = std::make_unique<Running>();
  static_cast<Inputs&>(*running_) = for_pursuit ? on_pursuit(agent, prepare) : prepare();
  running_->start(substep.budget.long_plan());
}

// The path counts as reviewed in the world of its request, so it is checked if that has changed.
ReplanOutcome LongPlans::deliver(Agent& agent, const CancelCheck& cancelled) const {
  const auto take = [&] {
    MoveTask& task = agent.move_task;
    const bool goal_moved =
        task.goal && task.overshoot.value_or(*task.goal) != running_->request.query.goal;
    const bool still_unreachable = goal_moved && running_->plan.path.status != PathStatus::kFound &&
                                   !can_reach_goal(agent, cancelled);
    task.long_plan = LongPlanState::kNone;
    const ReplanOutcome outcome = adopt(running_->plan, agent, running_->world);
    task.planned_long = true;
    if (!goal_moved) return outcome;
    task.outdate();
    task.unreachable = still_unreachable;
    return still_unreachable ? outcome : ReplanOutcome::kDone;
  };
  return running_->for_pursuit ? on_pursuit(agent, take) : take();
}

}  // namespace skulk
