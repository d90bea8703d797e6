#include "server/engine/crowd/shade.hpp"

#include "server/engine/timed/foresight.hpp"

namespace skulk {
namespace {

constexpr double kShadePatienceSeconds = 20;

/// The V above which a place counts as lighter than the agent's, and than the one that it heads
/// for.
double tolerable_light(const Agent& agent) {
  const VisibilityMap& map = agent.habitat().light();
  const Vec2 ahead = agent.self.position + agent.self.heading * (2 * agent.self.radius);
  const bool travels = agent.self.manner == Manner::kMoving;
  return 1.5 * std::max(light_at(map, agent.self.position), travels ? light_at(map, ahead) : 0) +
         (0.1 + impatience(agent) / (6 * agent.self.radius)) / agent.stealth_weight;
}

/// The part of add_view_limits() that is about one view.
Vec2 keep_out_of(const View& view, const Agent& agent, double seconds,
                 std::vector<HalfPlane>& planes) {
  const Vec2 position = agent.self.position;
  const double reach = agent.max_speed * seconds;
  const double radius = agent.detection_radius();
  const BodyView body(view, {radius});
  if (!body.box().grown(reach).contains(position) || view.observer().intensity == 0) return {};

  const std::size_t before = planes.size();
  Vec2 outwards{kInfinity, 0};  // From the nearest point of the border.
  body.visit_border_near(position, radius + reach, [&](Vec2 border) {
    const Vec2 away = position - border;
    planes.push_back({unit(away), -std::max(length(away) - radius - view.step(), 0.0) / seconds});
    if (squared(away) < squared(outwards)) outwards = away;
  });
  if (planes.size() == before) return {};
  // An itinerary's points are rounded, so its test has a slightly smaller disc.
  const bool meant = agent.journey.itinerary.leads_into({view, {0.999 * radius}}, position);
  if (!meant && body.visibility(position) == 0) return {};
  planes.resize(before);
  if (meant) return {};
  const double side = view.sees(position) ? -1 : 1;
  return unit(outwards) * (side * (1.02 * radius - side * length(outwards)) / seconds);
}

}  // namespace

double impatience(const Agent& agent) {
  return agent.max_speed * std::max(agent.temper.jammed - 2, 0.0) / 3;
}

bool keeps_to_shade(const Agent& agent) {
  const Temper& temper = agent.temper;
  const bool cannot_yield = agent.self.manner == Manner::kGivingWay && temper.halted > 1;
  const bool despairs = temper.hindered > 0 && agent.journey.stalled > kShadePatienceSeconds;
  // The traveller knows only of observers that stand still.
  const bool watched = agent.traveller().stealth_weight > 0 ||
                       (agent.stealth_weight > 0 && !agent.journey.itinerary.timetable().empty());
  return watched && temper.cornered <= 0 && !cannot_yield && !despairs;
}

bool lighter(const Agent& agent, Vec2 to) {
  const VisibilityMap& map = agent.habitat().light();
  return std::max(light_at(map, to), light_at(map, lerp(agent.self.position, to, 0.5))) >
         tolerable_light(agent);
}

void add_shade_limits(const Agent& agent, Vec2 wish, std::vector<HalfPlane>& planes) {
  const VisibilityMap& map = agent.habitat().light();
  const Vec2 position = agent.self.position;
  const double reach = map.grid().cell_size + agent.max_speed / 16;
  if (!map.may_be_lit(Box{position, position}.grown(reach))) return;
  constexpr Vec2 kEighthTurn{std::numbers::sqrt2 / 2, std::numbers::sqrt2 / 2};
  const double tolerable = tolerable_light(agent);
  // It never goes straight ahead faster than it wishes, so that direction needs no limit.
  Vec2 way = unit(wish);
  for (int i = 1; i < 8; ++i) {
    way = rotated(way, kEighthTurn);
    if (light_at(map, position + way * reach) > tolerable) {
      planes.push_back({-way, -std::max(dot(wish, way), 0.0)});
    }
  }
}

Vec2 add_view_limits(const Agent& agent, double time, double seconds,
                     std::vector<HalfPlane>& planes) {
  constexpr double kMostStalledSeconds = 3;
  const Journey& journey = agent.journey;
  if (journey.itinerary.empty() || !journey.errand || journey.settled ||
      journey.stalled > kMostStalledSeconds || impatience(agent) > 0) {
    return {};
  }
  const Box near = Box{agent.self.position, agent.self.position}.grown(agent.max_speed * seconds);
  Vec2 escape;
  const Lighting& lighting = agent.habitat().scene().lighting;
  if (lighting.map().may_be_lit(near.grown(lighting.map().grid().cell_size))) {
    for (const auto& view : lighting.views()) {
      escape = escape + keep_out_of(*view, agent, seconds, planes);
    }
  }
  if (agent.habitat().forecast() && !journey.itinerary.timetable().empty()) {
    Foresight foresight(*agent.habitat().forecast(), time, seconds);
    for (const View* view : foresight.views_at(time, near.grown(agent.detection_radius()))) {
      escape = escape + keep_out_of(*view, agent, seconds, planes);
    }
  }
  return escape;
}

}  // namespace skulk
