// How a crowd is stepped.

#include "server/engine/core/parallel.hpp"
#include "server/engine/core/prefetch.hpp"
#include "server/engine/crowd/crowd.hpp"
#include "server/engine/crowd/following/arrival.hpp"
#include "server/engine/crowd/motion.hpp"

namespace skulk {
namespace {

constexpr double kLongestSubstep = 1.0 / 20;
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

void Crowd::step(const StepInputs& world, double seconds,
                 const std::function<double()>& advance_clock, const Think& think) {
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
  std::size_t budget = plans_per_step();

  const int substeps = std::max(1, static_cast<int>(std::ceil(seconds / kLongestSubstep - 1e-9)));
  for (int i = 0; i < substeps; ++i) {
    time_ = end - seconds / substeps * (substeps - 1 - i);
    for (MovedBody& body : pool_.bodies()) body.advance(time_, seconds / substeps);
    survey();
    const Substep substep{time_, seconds / substeps, settings_.seed, world_, neighbours_, pool_};
    think(substep);
    plan(budget, substep.time - substep.seconds);
    bottlenecks_.direct(pool_.agents(), substep.seconds);
    advance(substep);
  }
  ++steps_;
}

std::size_t Crowd::plans_per_step() const {
  if (settings_.plans_per_step > 0) return settings_.plans_per_step;
  return std::max<std::size_t>(16, pool_.agents().size() / 64);
}

void Crowd::plan(std::size_t& budget, double time) {
  const std::vector<std::uint32_t> chosen = queue_.next(needs_, budget);
  budget -= chosen.size();
  std::vector<std::uint8_t> cut_off(chosen.size());
  parallel_for(chosen.size(), [&](std::size_t i) {
    Agent& agent = pool_.agents()[chosen[i]];
    cut_off[i] = agent.nav_group->now && replan(agent, world_, time) ? 1 : 0;
  });
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (cut_off[i] != 0) report(pool_.agents()[chosen[i]], EventKind::kUnreachable);
  }
}

void Crowd::advance(const Substep& substep) {
  std::vector<Agent>& agents = pool_.agents();
  std::vector<FlowField*> fields;
  for (auto& [id, field] : fields_) fields.push_back(&field);
  parallel_for(fields.size(), [&](std::size_t i) {
    fields[i]->advance(substep.seconds, world_, neighbours_, agents, standing_);
  });

  parallel_for(agents.size(), kAgentsPerTask, [&](std::size_t first, std::size_t end) {
    for (std::size_t slot = first; slot < end; ++slot) {
      if (slot + 2 < end) prefetch(agents[slot + 2]);
      if (slot + 1 < end) prefetch_way(agents[slot + 1]);
      news_[slot] = move_agent(agents[slot], substep);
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

FieldMap Crowd::field_map(const StepInputs& world, std::string_view id) {
  FlowField& field = fields_.find(id)->second;
  survey();
  if (field.solved()) return field.map(neighbours_);
  // Solve a copy, so that reading the map does not change the next step.
  const NavGroup nav_group{
      world.nav_context({with_map_radius(field.spec().profile, field.spec().radius)})};
  FlowField copy(field.spec(), bounds_, least_radius(), std::make_shared<NavGroup>(nav_group));
  copy.advance(0, world.stamp, neighbours_, pool_.agents(), standing_);
  return copy.map(neighbours_);
}

}  // namespace skulk
