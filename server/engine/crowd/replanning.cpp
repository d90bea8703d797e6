#include "server/engine/crowd/replanning.hpp"

#include "server/engine/crowd/flow_field.hpp"
#include "server/engine/crowd/footing.hpp"
#include "server/engine/planning/planner.hpp"

namespace skulk {
namespace {

PathQuery query_of(const Agent& agent) {
  const Journey& journey = agent.journey;
  PathQuery query{.start = agent.passage ? agent.passage->to : agent.self.position,
                  .radius = agent.self.radius,
                  .stealth_weight = agent.stealth_weight,
                  .allow_partial = true};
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
  std::ranges::sort(chosen);
  return chosen;
}

bool replan(Agent& agent, const WorldStamp& world) {
  constexpr int kMostChangesOfMind = 5;
  Journey& journey = agent.journey;
  keep_footing(agent, world);
  const Path path = plan_path(agent.habitat().scene(), query_of(agent), {});
  if (journey.need == Need::kBetter && !journey.unreachable && !path.kept_previous) {
    journey.changes_of_mind = std::min(journey.changes_of_mind + 1, kMostChangesOfMind);
  }
  const Traveller traveller = agent.traveller();
  journey.itinerary = path.points.empty()
                          ? Itinerary()
                          : Itinerary(path, CostField(agent.habitat().scene(), traveller));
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
