#include "server/engine/crowd/avoidance/exposure_limits.hpp"

#include "server/engine/path/timed/forecast_reader.hpp"

namespace skulk {
namespace {

constexpr double kExposurePatienceSeconds = 20;

/// The V above which a place counts as more visible than the agent's position and the point ahead.
double tolerable_visibility(const Agent& agent) {
  const VisibilityMap& map = agent.nav_context().visibility();
  const Vec2 ahead = agent.self.position + agent.self.heading * (2 * agent.self.radius);
  const bool travels = agent.self.motion == MotionState::kMoving;
  return 1.5 * std::max(visibility_at(map, agent.self.position),
                        travels ? visibility_at(map, ahead) : 0) +
         (0.1 + impatience(agent) / (6 * agent.self.radius)) / agent.stealth_weight;
}

Box reach_of(const Agent& agent) {
  return Box{agent.self.position, agent.self.position}.grown(agent.max_speed * kWallSeconds);
}

/// The part of add_view_limits() that is about one view.
Vec2 keep_out_of(const View& view, const Agent& agent, std::vector<HalfPlane>& planes) {
  const Vec2 position = agent.self.position;
  const double reach = agent.max_speed * kWallSeconds;
  const double radius = agent.detection_radius();
  const BodyView body(view, {radius});
  if (!body.box().grown(reach).contains(position) || view.observer().intensity == 0) return {};

  const std::size_t before = planes.size();
  Vec2 outwards{kInfinity, 0};  // From the nearest point of the border.
  body.visit_border_near(position, radius + reach, [&](Vec2 border) {
    const Vec2 away = position - border;
    planes.push_back(
        {unit(away), -std::max(length(away) - radius - view.step(), 0.0) / kWallSeconds});
    if (squared(away) < squared(outwards)) outwards = away;
  });
  if (planes.size() == before) return {};
  // A path's points are rounded, so its test has a slightly smaller disc.
  const bool meant = agent.move_task.follower.leads_into({view, {0.999 * radius}}, position);
  if (!meant && body.visibility(position) == 0) return {};
  planes.resize(before);
  if (meant) return {};
  const double side = view.sees(position) ? -1 : 1;
  return unit(outwards) * (side * (1.02 * radius - side * length(outwards)) / kWallSeconds);
}

}  // namespace

double impatience(const Agent& agent) {
  return agent.max_speed * std::max(agent.jam_timers.jammed - 2, 0.0) / 3;
}

bool avoids_exposure(const Agent& agent) {
  const JamTimers& jam_timers = agent.jam_timers;
  const bool cannot_yield = agent.self.motion == MotionState::kGivingWay && jam_timers.halted > 1;
  const bool despairs =
      jam_timers.hindered > 0 && agent.move_task.stalled > kExposurePatienceSeconds;
  // The agent's stealth weight in params() accounts only for stationary observers.
  const bool watched = agent.params().stealth_weight > 0 ||
                       (agent.stealth_weight > 0 && !agent.move_task.follower.timetable().empty());
  return watched && jam_timers.cornered <= 0 && !cannot_yield && !despairs;
}

bool is_more_visible(const Agent& agent, Vec2 to) {
  const VisibilityMap& map = agent.nav_context().visibility();
  return std::max(visibility_at(map, to), visibility_at(map, lerp(agent.self.position, to, 0.5))) >
         tolerable_visibility(agent);
}

void add_exposure_limits(const Agent& agent, Vec2 desired_velocity,
                         std::vector<HalfPlane>& planes) {
  const VisibilityMap& map = agent.nav_context().visibility();
  const Vec2 position = agent.self.position;
  const double reach = map.grid().cell_size + agent.max_speed / 16;
  if (!map.may_be_visible(Box{position, position}.grown(reach))) return;
  constexpr Vec2 kEighthTurn{std::numbers::sqrt2 / 2, std::numbers::sqrt2 / 2};
  const double tolerable = tolerable_visibility(agent);
  // The agent never goes straight ahead faster than `desired_velocity`, so that direction needs no
  // limit.
  Vec2 way = unit(desired_velocity);
  for (int i = 1; i < 8; ++i) {
    way = rotated(way, kEighthTurn);
    if (visibility_at(map, position + way * reach) > tolerable) {
      planes.push_back({-way, -std::max(dot(desired_velocity, way), 0.0)});
    }
  }
}

Views moving_views_near(const Agent& agent, double time, const CancelCheck& cancelled) {
  if (!agent.nav_context().forecast() || !avoids_exposure(agent)) return {};
  return ForecastReader(*agent.nav_context().forecast(), time, kWallSeconds, cancelled)
      .views_at(time, reach_of(agent).grown(agent.detection_radius()));
}

Vec2 add_view_limits(const Agent& agent, const NearbyMembers& nearby,
                     std::vector<HalfPlane>& planes) {
  constexpr double kMostStalledSeconds = 3;
  const MoveTask& move_task = agent.move_task;
  if (move_task.follower.empty() || !move_task.has_destination || move_task.settled ||
      move_task.stalled > kMostStalledSeconds || impatience(agent) > 0) {
    return {};
  }
  const Box near = reach_of(agent);
  Vec2 escape;
  const VisibilityField& visibility_field = agent.nav_context().context().visibility_field;
  if (visibility_field.map().may_be_visible(near.grown(visibility_field.map().grid().cell_size))) {
    for (const auto& view : visibility_field.views()) {
      escape = escape + keep_out_of(*view, agent, planes);
    }
  }
  for (const auto& view : nearby.moving_views) escape = escape + keep_out_of(*view, agent, planes);
  return escape;
}

}  // namespace skulk
