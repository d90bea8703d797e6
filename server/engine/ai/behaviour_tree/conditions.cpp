#include "server/engine/ai/behaviour_tree/tick_context.hpp"
#include "server/engine/path/timed/forecast_reader.hpp"

namespace skulk {
namespace {

/// The agent's predicted position after `seconds`. Unset if the agent will be on a link.
std::optional<Vec2> place_after(const Agent& agent, double now, double seconds) {
  const PathFollower& follower = agent.move_task.follower;
  if (follower.empty() || agent.move_task.settled) return agent.self.position;
  if (!follower.timetable().empty()) return follower.place_due(now + seconds);
  const double way = agent.cruise_speed() * seconds;
  const Vec2 lead = follower.attraction() - agent.self.position;
  if (way < length(lead)) return agent.self.position + unit(lead) * way;
  return follower.place_at(follower.along(agent.self.position) + way);
}

}  // namespace

bool holds(const node::Detected& /*condition*/, TickContext& context) {
  return context.perception.is_detected(context.agent.handle);
}

bool holds(const node::EnemyWithin& condition, TickContext& context) {
  return context.enemy_distance(condition.distance.value_or(context.danger_range())) < kInfinity;
}

bool holds(const node::AtGoal& /*condition*/, TickContext& context) {
  const MoveTask& move_task = context.agent.move_task;
  return move_task.has_destination && move_task.arrived && move_task.settled &&
         move_task.goal == context.agent.spec->goal;
}

bool holds(const node::ExposureAhead& condition, TickContext& context) {
  constexpr double kSamplesPerSecond = 4;
  const AgentNavContext& nav_context = context.agent.nav_context();
  const double now = context.substep.time;
  std::optional<ForecastReader> reader;
  if (nav_context.forecast())
    reader.emplace(*nav_context.forecast(), now, condition.seconds, context.cancelled());
  const int samples = static_cast<int>(std::ceil(condition.seconds * kSamplesPerSecond));
  const double each = condition.seconds / samples;
  double exposure = 0;
  for (int i = 0; i < samples && exposure <= condition.above; ++i) {
    const double seconds = (i + 0.5) * each;
    const std::optional<Vec2> place = place_after(context.agent, now, seconds);
    if (!place) continue;
    const double moving = reader ? reader->visibility(*place, now + seconds) : 0;
    exposure += each * std::max(visibility_at(nav_context.visibility(), *place), moving);
  }
  return exposure > condition.above;
}

bool holds(const node::Is& condition, TickContext& context) {
  const Contact* focus = context.focus();
  return (focus != nullptr ? focus->alertness : Alertness::kCalm) == condition.alertness;
}

}  // namespace skulk
