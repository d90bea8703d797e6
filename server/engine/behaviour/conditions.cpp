#include "server/engine/behaviour/turn.hpp"
#include "server/engine/timed/foresight.hpp"

namespace skulk {
namespace {

/// Unless it will be in a link.
std::optional<Vec2> place_after(const Agent& agent, double now, double seconds) {
  const Itinerary& itinerary = agent.journey.itinerary;
  if (itinerary.empty() || agent.journey.settled) return agent.self.position;
  if (!itinerary.timetable().empty()) return itinerary.place_due(now + seconds);
  const double way = agent.cruise_speed() * seconds;
  const Vec2 lead = itinerary.attraction() - agent.self.position;
  if (way < length(lead)) return agent.self.position + unit(lead) * way;
  return itinerary.place_at(itinerary.along(agent.self.position) + way);
}

}  // namespace

bool holds(const node::Detected& /*condition*/, Turn& turn) {
  return turn.vigil.is_detected(turn.agent.handle);
}

bool holds(const node::EnemyWithin& condition, Turn& turn) {
  return turn.enemy_distance(condition.distance.value_or(turn.danger_range())) < kInfinity;
}

bool holds(const node::AtGoal& /*condition*/, Turn& turn) {
  const Journey& journey = turn.agent.journey;
  return journey.errand && journey.arrived && journey.settled &&
         journey.goal == turn.agent.spec->goal;
}

bool holds(const node::ExposureAhead& condition, Turn& turn) {
  constexpr double kSamplesPerSecond = 4;
  const Habitat& habitat = turn.agent.habitat();
  const double now = turn.moment.time;
  std::optional<Foresight> foresight;
  if (habitat.forecast()) foresight.emplace(*habitat.forecast(), now, condition.seconds);
  const int samples = static_cast<int>(std::ceil(condition.seconds * kSamplesPerSecond));
  const double each = condition.seconds / samples;
  double exposure = 0;
  for (int i = 0; i < samples && exposure <= condition.above; ++i) {
    const double seconds = (i + 0.5) * each;
    const std::optional<Vec2> place = place_after(turn.agent, now, seconds);
    if (!place) continue;
    const double moving = foresight ? foresight->light(*place, now + seconds) : 0;
    exposure += each * std::max(light_at(habitat.light(), *place), moving);
  }
  return exposure > condition.above;
}

bool holds(const node::Is& condition, Turn& turn) {
  const Contact* focus = turn.focus();
  return (focus != nullptr ? focus->alertness : Alertness::kCalm) == condition.alertness;
}

}  // namespace skulk
