#include "server/engine/crowd/replanning.hpp"

#include "server/engine/crowd/flow_field.hpp"
#include "server/engine/crowd/footing.hpp"
#include "server/engine/crowd/punctuality.hpp"
#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/planner.hpp"
#include "server/engine/timed/timed_planner.hpp"

namespace skulk {
namespace {

PathQuery query_of(const Agent& agent) {
  const Journey& journey = agent.journey;
  PathQuery query{.start = agent.passage ? agent.passage->to : agent.self.position,
                  .radius = agent.self.radius,
                  .stealth_weight = agent.stealth_weight,
                  .allow_partial = true,
                  .name_blockers = false};
  if (journey.goal) {
    query.goal = *journey.goal;
  } else {
    const std::vector<Vec2>& goals = journey.field->spec().goals;
    query.goal = goals.front();
    query.other_goals.assign(goals.begin() + 1, goals.end());
  }
  if (!journey.itinerary.empty() && !journey.unreachable) {
    query.previous = journey.itinerary.rest(query.start);
    query.previous->margin = 1 - std::pow(0.9, 1 + 2 * journey.changes_of_mind);
  }
  return query;
}

Path path_for(const Agent& agent, double time) {
  const Habitat& habitat = agent.habitat();
  PathQuery query = query_of(agent);
  if (!agent.spec->timed || !agent.journey.errand) return plan_path(agent.scene(), query, {});
  const double delay = agent.passage ? std::max(agent.passage->seconds_left, 0.0) : 0;
  query.timing = {kPlannedPace * agent.cruise_speed(), time + delay};
  return plan_timed(agent.scene(), habitat.forecast().get(), query, {});
}

/// Takes a way on which two can pass each other, if that costs less extra than the jam has so far.
void try_detour(Agent& agent) {
  Journey& journey = agent.journey;
  const Traveller traveller = agent.traveller();
  const CostField costs(agent.habitat().scene(), traveller);
  PathQuery query = query_of(agent);
  query.radius *= 2.2;
  query.allow_partial = false;
  query.previous.reset();
  Path path = plan_path(agent.scene(), query, {});
  const double light = agent.stealth_weight * light_at(agent.habitat().light(), query.start);
  const double lost = agent.seconds_lost() * agent.max_speed * (1 + light);
  if (path.status != PathStatus::kFound || path.cost > journey.itinerary.cost_left() + lost) return;
  const Vec2 goal = path.goal_index == 0 ? query.goal : query.other_goals[path.goal_index - 1];
  if (!costs.clear(query.start, path.points.front()) || !costs.clear(path.points.back(), goal))
    return;
  extend(path.points, goal);
  journey.itinerary = Itinerary(path, agent.scene(), traveller);
  journey.nearest = kInfinity;
  agent.temper.jammed = 0;
}

}  // namespace

std::vector<std::uint32_t> PlanQueue::next(std::span<const Need> needs, std::size_t budget) {
  std::vector<std::uint32_t> chosen;
  const auto choose = [&](Need wanted, std::size_t& next) {
    for (std::size_t seen = 0; seen < needs.size() && chosen.size() < budget; ++seen, ++next) {
      if (next >= needs.size()) next = 0;
      if (needs[next] == wanted) chosen.push_back(next);
    }
  };
  choose(Need::kUrgent, next_urgent_);
  choose(Need::kBetter, next_better_);
  // In a throng nearly everyone would like a detour, and few find one.
  budget = std::min(budget, chosen.size() + std::max<std::size_t>(budget / 32, 4));
  choose(Need::kDetour, next_detour_);
  std::ranges::sort(chosen);
  return chosen;
}

bool replan(Agent& agent, const WorldStamp& world, double time) {
  constexpr int kMostChangesOfMind = 6;
  Journey& journey = agent.journey;
  keep_footing(agent, world);
  if (journey.need == Need::kDetour) {
    journey.need = Need::kNone;
    if (!journey.itinerary.empty() && !agent.passage) try_detour(agent);
    return false;
  }
  const Path path = path_for(agent, time);
  if (journey.need == Need::kBetter && !journey.unreachable && !path.kept_previous) {
    journey.changes_of_mind = std::min(journey.changes_of_mind + 1, kMostChangesOfMind);
  }
  const Traveller traveller = agent.traveller();
  journey.itinerary = path.points.empty() ? Itinerary() : Itinerary(path, agent.scene(), traveller);
  if (!path.times.empty()) trust_forecast(agent, time);
  if (!path.kept_previous) journey.nearest = kInfinity;
  journey.reviewed = world;
  journey.need = Need::kNone;
  journey.planned = true;
  const bool was_unreachable =
      std::exchange(journey.unreachable, path.status != PathStatus::kFound);
  if (was_unreachable && !journey.unreachable) journey.start_over();
  return journey.unreachable && !was_unreachable && journey.errand;
}

}  // namespace skulk
