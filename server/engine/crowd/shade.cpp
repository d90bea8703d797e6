#include "server/engine/crowd/shade.hpp"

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

}  // namespace

double impatience(const Agent& agent) {
  return agent.max_speed * std::max(agent.temper.jammed - 2, 0.0) / 3;
}

bool keeps_to_shade(const Agent& agent) {
  const Temper& temper = agent.temper;
  const bool cannot_yield = agent.self.manner == Manner::kGivingWay && temper.halted > 1;
  const bool despairs = temper.hindered > 0 && agent.journey.stalled > kShadePatienceSeconds;
  return agent.traveller().stealth_weight > 0 && temper.cornered <= 0 && !cannot_yield && !despairs;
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

}  // namespace skulk
