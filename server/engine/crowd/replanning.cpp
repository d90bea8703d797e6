#include "server/engine/crowd/replanning.hpp"

#include "server/engine/crowd/agent_plan.hpp"
#include "server/engine/crowd/flow_field.hpp"
#include "server/engine/crowd/footing.hpp"
#include "server/engine/crowd/punctuality.hpp"
#include "server/engine/crowd/pursuit.hpp"
#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

constexpr int kMostChangesOfMind = 6;

void take(const AgentPlan& plan, Agent& agent) {
  Journey& journey = agent.journey;
  journey.avoids_bodies_beyond = plan.avoids_bodies_beyond;
  const Habitat& habitat =
      plan.avoids_bodies_beyond < kInfinity ? *agent.niche->with_bodies : agent.habitat();
  journey.itinerary =
      plan.path.points.empty()
          ? Itinerary()
          : Itinerary(plan.path, habitat.scene_for(agent.self.radius, agent.sight_radius),
                      agent.traveller());
  journey.rerouted = true;
}

/// Takes a way on which two can pass each other, if that costs less extra than the jam has so far.
void try_detour(Agent& agent, double time) {
  Journey& journey = agent.journey;
  const Traveller traveller = agent.traveller();
  const CostField costs(agent.habitat().scene(), traveller);
  PathQuery query = query_of(agent);
  query.radius *= 2.2;
  query.allow_partial = false;
  query.previous.reset();
  AgentPlan plan = plan_for(agent, query, time);
  if (agent.avoids_bodies() && plan.avoids_bodies_beyond == kInfinity) return;
  Path& path = plan.path;
  const double light = agent.stealth_weight * light_at(agent.habitat().light(), query.start);
  const double lost = agent.seconds_lost() * agent.max_speed * (1 + light);
  if (path.status != PathStatus::kFound || path.cost > journey.itinerary.cost_left() + lost) return;
  const Vec2 goal = path.goal_index == 0 ? query.goal : query.other_goals[path.goal_index - 1];
  if (!costs.clear(query.start, path.points.front()) || !costs.clear(path.points.back(), goal))
    return;
  extend(path.points, goal);
  take(plan, agent);
  agent.temper.jammed = 0;
  // It does not go back to the jam at the next change to the world.
  journey.changes_of_mind = kMostChangesOfMind;
}

/// Gives a field's follower a path, which it keeps at least while that has a bottleneck ahead.
void leave_field(Agent& agent, const WorldStamp& world, double time) {
  const AgentPlan plan = plan_for(agent, query_of(agent), time);
  if (plan.path.status != PathStatus::kFound || !plan.path.times.empty()) return;
  take(plan, agent);
  Journey& journey = agent.journey;
  journey.itinerary.find_bottlenecks(agent.habitat().ground().map(), agent.self.radius);
  journey.rejoins_field_below = journey.remaining - 4 * agent.self.radius;
  journey.reviewed = journey.compared = world;
  journey.planned = true;
}

/// Returns whether the goal has become unreachable.
bool replan_journey(Agent& agent, const WorldStamp& world, double time) {
  Journey& journey = agent.journey;
  const Need need = std::exchange(journey.need, Need::kNone);
  if (need == Need::kDetour) {
    if (agent.passage) return false;
    if (!journey.itinerary.empty()) {
      try_detour(agent, time);
    } else if (journey.field != nullptr && !journey.field->spec().goals.empty()) {
      leave_field(agent, world, time);
    }
    return false;
  }
  const AgentPlan plan = plan_for(agent, query_of(agent), time);
  const Path& path = plan.path;
  journey.compared = world;
  if (!path.times.empty()) journey.still_views = agent.habitat().scene().lighting.views();
  // Smoothing can pull a kept path through a gap that has opened.
  const bool gains = !path.kept_previous || path.cost < 0.9 * journey.itinerary.cost_left();
  if (need < Need::kBetter && (!gains || path.status != PathStatus::kFound)) return false;
  if (need < Need::kUrgent && !journey.unreachable && !path.kept_previous) {
    journey.changes_of_mind = std::min(journey.changes_of_mind + 1, kMostChangesOfMind);
  }
  take(plan, agent);
  if (!path.times.empty()) trust_forecast(agent, time);
  journey.reviewed = world;
  journey.planned = true;
  const bool was_unreachable =
      std::exchange(journey.unreachable, path.status != PathStatus::kFound);
  if (was_unreachable && !journey.unreachable) journey.start_over();
  return journey.unreachable && !was_unreachable && journey.errand;
}

}  // namespace

std::vector<std::uint32_t> PlanQueue::next(std::span<const Need> needs, std::size_t budget) {
  std::vector<std::uint32_t> chosen;
  const auto choose = [&](Need wanted, std::size_t most) {
    most = std::min(budget, chosen.size() + most);
    std::size_t& next = next_[static_cast<std::size_t>(wanted)];
    if (chosen.size() == most || std::ranges::find(needs, wanted) == needs.end()) return;
    for (std::size_t seen = 0; seen < needs.size() && chosen.size() < most; ++seen, ++next) {
      if (next >= needs.size()) next = 0;
      if (needs[next] == wanted) chosen.push_back(next);
    }
  };
  choose(Need::kUrgent, budget);
  choose(Need::kBetter, budget);
  choose(Need::kShortcut, budget);
  // Nearly everyone would like these, in a throng or among guards that move, and few gain by them.
  choose(Need::kDetour, std::max<std::size_t>(budget / 32, 4));
  choose(Need::kRecheck, std::max<std::size_t>(budget / 64, 1));
  std::ranges::sort(chosen);
  return chosen;
}

bool replan(Agent& agent, const WorldStamp& world, double time) {
  keep_footing(agent, world);
  if (is_trapped(agent)) return false;
  const auto work = [&] { return replan_journey(agent, world, time); };
  return agent.need() > agent.journey.need ? on_pursuit(agent, work) : work();
}

}  // namespace skulk
