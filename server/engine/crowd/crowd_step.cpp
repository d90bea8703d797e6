// How a crowd is moved on.

#include "server/engine/core/parallel.hpp"
#include "server/engine/core/prefetch.hpp"
#include "server/engine/crowd/arrival.hpp"
#include "server/engine/crowd/crowd.hpp"
#include "server/engine/crowd/motion.hpp"

namespace skulk {
namespace {

constexpr double kLongestMoment = 1.0 / 20;
constexpr std::size_t kAgentsPerTask = 64;
/// Neighbours read the same people, walls and light, so it pays to keep them together in memory
/// once they no longer all fit in the processor's cache.
constexpr std::size_t kFewAgents = 1500;
constexpr std::uint64_t kStepsPerSort = 64;
constexpr std::size_t kEventsKept = 65'536;

/// What moving an agent reads through its pointers. Inlined for the reason that `prefetch` is.
[[gnu::always_inline]] inline void prefetch_way(const Agent& agent) {
  agent.journey.itinerary.prefetch();
  agent.walls.prefetch();
  if (agent.niche->now) agent.habitat().light().prefetch(agent.self.position);
}

}  // namespace

std::vector<HabitatPtr> Crowd::habitats_in(const Surroundings& world) {
  std::erase_if(niches_, [](const auto& entry) { return entry.second.use_count() == 1; });
  WorldStamp stamp = world.stamp;
  stamp.body_change = world_.body_change;
  std::vector<HabitatPtr> habitats;
  for (const auto& [key, niche] : niches_) {
    habitats.push_back(niche->now && stamp == world_ ? niche->now : world.habitat(key));
  }
  return habitats;
}

void Crowd::meet(WorldStamp stamp, std::vector<HabitatPtr> habitats) {
  stamp.body_change = standing_.change();
  auto next = habitats.begin();
  for (const auto& [key, niche] : niches_) {
    if (stamp.level_change != world_.level_change) niche->before = niche->now;
    if (std::exchange(niche->now, *next) != *next || stamp != world_) {
      niche->with_bodies =
          *next ? standing_.added_to(**next, key.profile.layer, stamp.level_change) : nullptr;
    }
    ++next;
  }
  world_ = stamp;
}

void Crowd::survey() {
  const std::vector<Agent>& agents = roll_.agents();
  if (std::exchange(members_changed_, false)) {
    presences_.resize(roll_.size());
    next_presences_.resize(roll_.size());
    needs_.resize(agents.size());
    news_.resize(agents.size());
    for (const Agent& agent : agents) {
      presences_[agent.self.slot] = agent.self;
      needs_[agent.self.slot] = agent.need();
    }
  }
  for (std::size_t slot = agents.size(); slot < roll_.size(); ++slot) {
    presences_[slot] = roll_.body_in(slot).presence(slot);
  }
  neighbours_.fill(presences_);
}

void Crowd::step(const Surroundings& world, double seconds,
                 const std::function<double()>& advance_clock, const Think& think) {
  std::vector<HabitatPtr> habitats = habitats_in(world);
  const double end = advance_clock();
  for (MovedBody& body : roll_.bodies()) body.begin_step(seconds);
  standing_.update(roll_.bodies(), seconds);
  meet(world.stamp, std::move(habitats));
  if (std::exchange(goals_changed_, false)) share_goals(roll_.agents());
  if (steps_ % kStepsPerSort == 0 && roll_.agents().size() > kFewAgents) {
    survey();
    roll_.arrange(neighbours_.by_place());
    members_changed_ = true;
  }
  while (events_.size() > kEventsKept) events_.pop_front();
  std::size_t budget = plans_per_step();

  const int moments = std::max(1, static_cast<int>(std::ceil(seconds / kLongestMoment - 1e-9)));
  for (int i = 0; i < moments; ++i) {
    time_ = end - seconds / moments * (moments - 1 - i);
    for (MovedBody& body : roll_.bodies()) body.advance(time_, seconds / moments);
    survey();
    const Moment moment{time_, seconds / moments, settings_.seed, world_, neighbours_, roll_};
    think(moment);
    plan(budget);
    bottlenecks_.direct(roll_.agents(), moment.seconds);
    advance(moment);
  }
  for (const auto& [key, niche] : niches_) niche->before = nullptr;
  ++steps_;
}

std::size_t Crowd::plans_per_step() const {
  if (settings_.plans_per_step > 0) return settings_.plans_per_step;
  return std::max<std::size_t>(16, roll_.agents().size() / 64);
}

void Crowd::plan(std::size_t& budget) {
  const std::vector<std::uint32_t> chosen = queue_.next(needs_, budget);
  budget -= chosen.size();
  std::vector<std::uint8_t> cut_off(chosen.size());
  parallel_for(chosen.size(), [&](std::size_t i) {
    Agent& agent = roll_.agents()[chosen[i]];
    cut_off[i] = agent.niche->now && replan(agent, world_, time_) ? 1 : 0;
  });
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (cut_off[i] != 0) report(roll_.agents()[chosen[i]], EventKind::kUnreachable);
  }
}

void Crowd::advance(const Moment& moment) {
  std::vector<Agent>& agents = roll_.agents();
  std::vector<FlowField*> fields;
  for (auto& [id, field] : fields_) fields.push_back(&field);
  parallel_for(fields.size(), [&](std::size_t i) {
    fields[i]->advance(moment.seconds, world_, neighbours_, agents, standing_);
  });

  parallel_for((agents.size() + kAgentsPerTask - 1) / kAgentsPerTask, [&](std::size_t task) {
    const std::size_t end = std::min((task + 1) * kAgentsPerTask, agents.size());
    for (std::size_t slot = task * kAgentsPerTask; slot < end; ++slot) {
      if (slot + 2 < end) prefetch(agents[slot + 2]);
      if (slot + 1 < end) prefetch_way(agents[slot + 1]);
      news_[slot] = move_agent(agents[slot], moment);
      next_presences_[slot] = agents[slot].self;
      needs_[slot] = agents[slot].need();
    }
  });
  presences_.swap(next_presences_);
  for (std::size_t slot = 0; slot < agents.size(); ++slot) {
    if (news_[slot]) report(agents[slot], *news_[slot]);
  }
}

void Crowd::report(Agent& agent, EventKind kind) {
  if (kind == EventKind::kArrived && agent.journey.gathering) {
    agent.journey.gathering->arrived_area += squared(agent.self.radius);
  }
  const bool in_link = kind == EventKind::kLinkEntered;
  if (agent.journey.side_trip && !in_link) return;
  if (kind == EventKind::kArrived && agent.led()) agent.spec->arrived = true;
  report({.kind = kind,
          .agent_id = agent.spec->id,
          .handle = agent.handle,
          .position = agent.self.position,
          .link_id = in_link ? agent.passage->link->id : ""});
}

void Crowd::report(CrowdEvent event) {
  event.number = ++last_event_;
  event.time = time_;
  events_.push_back(std::move(event));
}

FieldMap Crowd::field_map(const Surroundings& world, std::string_view id) {
  FlowField& field = fields_.find(id)->second;
  survey();
  if (field.solved()) return field.map(neighbours_);
  // Looking must not change what the next step does, so a copy is solved.
  const Niche niche{world.habitat({with_map_radius(field.spec().profile, field.spec().radius)})};
  FlowField copy(field.spec(), bounds_, least_radius(), std::make_shared<Niche>(niche));
  copy.advance(0, world.stamp, neighbours_, roll_.agents(), standing_);
  return copy.map(neighbours_);
}

}  // namespace skulk
