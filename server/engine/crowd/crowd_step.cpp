// How a crowd is stepped.

#include "server/engine/core/parallel.hpp"
#include "server/engine/core/prefetch.hpp"
#include "server/engine/crowd/crowd.hpp"
#include "server/engine/crowd/following/arrival.hpp"
#include "server/engine/crowd/motion.hpp"

namespace skulk {
namespace {

constexpr std::size_t kAgentsPerTask = 64;
/// Above this count, agents no longer fit in the CPU cache, and are sorted by position, since
/// neighbours read the same agents, walls and visibility.
constexpr std::size_t kFewAgents = 1500;
constexpr std::uint64_t kStepsPerSort = 64;
constexpr std::size_t kEventsKept = 65'536;

/// Prefetches the data that `move_agent` reads through pointers. Always inlined, like `prefetch`.
[[gnu::always_inline]] inline void prefetch_way(const Agent& agent) {
  agent.move_task.follower.prefetch();
  agent.walls.prefetch();
  if (agent.nav_group->now) agent.nav_context().visibility().prefetch(agent.self.position);
}

}  // namespace

std::vector<NavContextPtr> Crowd::nav_contexts_in(const StepInputs& world) {
  std::erase_if(nav_groups_, [](const auto& entry) { return entry.second.use_count() == 1; });
  WorldStamp stamp = world.stamp;
  stamp.body_change = world_.body_change;
  std::vector<NavContextPtr> nav_contexts;
  nav_contexts.reserve(nav_groups_.size());
  for (const auto& [key, nav_group] : nav_groups_) {
    nav_contexts.push_back(nav_group->now && stamp == world_ ? nav_group->now
                                                             : world.nav_context(key));
  }
  return nav_contexts;
}

void Crowd::meet(WorldStamp stamp, std::vector<NavContextPtr> nav_contexts) {
  stamp.body_change = standing_.change();
  auto next = nav_contexts.begin();
  for (const auto& [key, nav_group] : nav_groups_) {
    if (std::exchange(nav_group->now, *next) != *next || stamp != world_) {
      nav_group->with_bodies =
          *next ? standing_.added_to(**next, key.profile.layer, stamp.level_change) : nullptr;
    }
    ++next;
  }
  world_ = stamp;
}

void Crowd::survey() {
  const std::vector<Agent>& agents = pool_.agents();
  if (std::exchange(members_changed_, false)) {
    proxies_.resize(pool_.size());
    next_proxies_.resize(pool_.size());
    needs_.resize(agents.size());
    news_.resize(agents.size());
    for (const Agent& agent : agents) {
      proxies_[agent.self.slot] = agent.self;
      needs_[agent.self.slot] = agent.need();
    }
  }
  for (std::size_t slot = agents.size(); slot < pool_.size(); ++slot) {
    proxies_[slot] = pool_.body_in(slot).proxy(slot);
  }
  neighbours_.fill(proxies_);
}

void Crowd::begin_step(const StepInputs& world, double seconds,
                       const std::function<double()>& advance_clock, Think think) {
  std::vector<NavContextPtr> nav_contexts = nav_contexts_in(world);
  const double end = advance_clock();
  for (MovedBody& body : pool_.bodies()) body.begin_step(seconds);
  standing_.update(pool_.bodies(), seconds);
  meet(world.stamp, std::move(nav_contexts));
  if (std::exchange(goals_changed_, false)) share_goals(pool_.agents());
  if (steps_ % kStepsPerSort == 0 && pool_.agents().size() > kFewAgents) {
    survey();
    pool_.arrange(neighbours_.by_place());
    members_changed_ = true;
  }
  while (events_.size() > kEventsKept) events_.pop_front();
  const int substeps = std::max(1, static_cast<int>(std::ceil(seconds / kLongestSubstep - 1e-9)));
  step_ = {std::move(think), end, seconds / substeps, substeps,
           StepBudget(settings_, pool_.agents().size()).plans()};
}

void Crowd::finish_step(const CancelCheck& cancelled) {
  if (!step_) return;
  try {
    for (; step_->substeps_left > 0; --step_->substeps_left) take_substep(*step_, cancelled);
  } catch (const Cancelled&) {
    throw;
  } catch (...) {
    step_.reset();  // The same failure would come again.
    throw;
  }
  step_.reset();
  ++steps_;
}

void Crowd::take_substep(Step& step, const CancelCheck& cancelled) {
  using enum Step::Stage;
  throw_if_cancelled(cancelled);
  if (step.stage == kStart) {
    time_ = step.end - step.seconds * (step.substeps_left - 1);
    for (MovedBody& body : pool_.bodies()) body.advance(time_, step.seconds);
    survey();
    step.stage = kThink;
  }
  const Substep substep{time_,
                        step.seconds,
                        settings_.seed,
                        world_,
                        neighbours_,
                        pool_,
                        {settings_, pool_.agents().size()}};
  if (step.stage == kThink) {
    step.think(substep, cancelled);
    step.planners = queue_.next(pool_.agents(), needs_, step.plans_left, substep.budget.plans());
    step.plans_left -= step.planners.size();
    step.outcomes.assign(step.planners.size(), std::nullopt);
    step.stage = kPlan;
  }
  if (step.stage == kPlan) {
    plan(step, substep, cancelled);
    bottlenecks_.direct(pool_.agents(), substep.seconds);
    step.field_work = share_field_work(substep);
    step.stage = kSolve;
  }
  if (step.stage == kSolve) {
    parallel_for(step.field_work.size(), [&](std::size_t i) {
      step.field_work[i].field->solve(step.field_work[i].work, cancelled);
    });
    step.tasks.assign(pool_.agents().size() / kAgentsPerTask + 1, {});
    step.stage = kMove;
  }
  move_agents(step, substep, cancelled);
  step.stage = kStart;
  ++substeps_;
}

void Crowd::plan(Step& step, const Substep& substep, const CancelCheck& cancelled) {
  const bool may_queue = long_plans_.empty();
  parallel_for(step.planners.size(), [&](std::size_t i) {
    Agent& agent = pool_.agents()[step.planners[i]];
    if (step.outcomes[i]) return;
    step.outcomes[i] =
        agent.nav_group->now ? replan(agent, substep, may_queue, cancelled) : ReplanOutcome::kDone;
  });
  const auto note = [&](Agent& agent, ReplanOutcome outcome) {
    if (outcome == ReplanOutcome::kUnreachable) report(agent, EventKind::kUnreachable);
    if (outcome == ReplanOutcome::kTooLong) long_plans_.add(agent.handle);
  };
  for (std::size_t i = 0; i < step.planners.size(); ++i)
    note(pool_.agents()[step.planners[i]], *step.outcomes[i]);
  step.planners.clear();
  const LongPlans::Finished finished = long_plans_.advance(pool_, substep, standing_, cancelled);
  if (finished.agent != nullptr) note(*finished.agent, finished.outcome);
}

// The fields without a solution come first. The others take turns to be served first.
std::vector<Crowd::FieldWork> Crowd::share_field_work(const Substep& substep) {
  std::vector<FlowField*> fields;
  for (auto& [id, field] : fields_) fields.push_back(&field);
  const auto solved = std::stable_partition(
      fields.begin(), fields.end(), [](const FlowField* field) { return !field->solved(); });
  if (solved != fields.end())
    std::rotate(solved, solved + substeps_ % (fields.end() - solved), fields.end());
  std::vector<FieldWork> shares;
  WorkUnits left = substep.budget.fields();
  for (FlowField* field : fields) {
    const WorkUnits work =
        field->claim(left, substep.seconds, world_, neighbours_, pool_.agents(), standing_);
    if (work > 0) shares.push_back({field, work});
    left -= work;
  }
  return shares;
}

void Crowd::move_agents(Step& step, const Substep& substep, const CancelCheck& cancelled) {
  std::vector<Agent>& agents = pool_.agents();
  parallel_for(agents.size(), kAgentsPerTask, [&](std::size_t first, std::size_t end) {
    std::size_t& moved = step.tasks[first / kAgentsPerTask].moved;
    if (first + moved < end) throw_if_cancelled(cancelled);
    for (std::size_t slot = first + moved; slot < end; ++slot, ++moved) {
      if (slot + 2 < end) prefetch(agents[slot + 2]);
      if (slot + 1 < end) prefetch_way(agents[slot + 1]);
      news_[slot] = move_agent(agents[slot], substep, cancelled);
      next_proxies_[slot] = agents[slot].self;
      needs_[slot] = agents[slot].need();
    }
  });
  proxies_.swap(next_proxies_);
  for (std::size_t slot = 0; slot < agents.size(); ++slot) {
    if (news_[slot]) report(agents[slot], *news_[slot]);
  }
}

void Crowd::report(Agent& agent, EventKind kind) {
  if (kind == EventKind::kArrived && agent.move_task.goal_group) {
    agent.move_task.goal_group->arrived_area += squared(agent.self.radius);
  }
  const bool in_link = kind == EventKind::kLinkEntered;
  if (agent.move_task.side_trip && !in_link) return;
  if (kind == EventKind::kArrived && agent.has_tree()) agent.spec->arrived = true;
  report({.kind = kind,
          .agent_id = agent.spec->id,
          .handle = agent.handle,
          .position = agent.self.position,
          .link_id = in_link ? agent.traversal->link->id : ""});
}

void Crowd::report(CrowdEvent event) {
  event.number = ++last_event_;
  event.time = time_;
  events_.push_back(std::move(event));
}

FieldMap Crowd::field_map(const StepInputs& world, std::string_view id,
                          const CancelCheck& cancelled) {
  FlowField& field = fields_.find(id)->second;
  survey();
  if (field.solved()) return field.map(neighbours_, cancelled);
  // Solve a copy, so that reading the map does not change the next step.
  const NavGroup nav_group{
      world.nav_context({with_map_radius(field.spec().profile, field.spec().radius)})};
  FlowField copy(field.spec(), bounds_, least_radius(), std::make_shared<NavGroup>(nav_group));
  if (copy.claim(1, 0, world.stamp, neighbours_, pool_.agents(), standing_) > 0)
    copy.finish(cancelled);
  return copy.map(neighbours_, cancelled);
}

}  // namespace skulk
