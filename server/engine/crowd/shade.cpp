#include "server/engine/crowd/shade.hpp"

namespace skulk {
namespace {

constexpr double kShadePatienceSeconds = 2;

/// The V above which a place counts as lighter than the agent's.
double tolerable_light(const Agent& agent) {
  return 1.5 * light_at(agent.habitat().light(), agent.self.position) + 0.1 / agent.stealth_weight;
}

}  // namespace

bool keeps_to_shade(const Agent& agent) {
  return agent.traveller().stealth_weight > 0 && agent.temper.hindered < kShadePatienceSeconds &&
         agent.temper.cornered <= 0;
}

bool lighter(const Agent& agent, Vec2 to) {
  const VisibilityMap& map = agent.habitat().light();
  return std::max(light_at(map, to), light_at(map, lerp(agent.self.position, to, 0.5))) >
         tolerable_light(agent);
}

std::optional<Vec2> towards_light(const Agent& agent, Vec2 wish) {
  const VisibilityMap& map = agent.habitat().light();
  const Vec2 position = agent.self.position;
  const double reach = map.grid().cell_size + agent.max_speed / 16;
  if (!map.may_be_lit(Box{position, position}.grown(reach))) return std::nullopt;
  // Its path runs along the shadow's edge, so samples square to its wish find the edge's normal.
  constexpr Vec2 kEighthTurn{std::numbers::sqrt2 / 2, std::numbers::sqrt2 / 2};
  const double tolerable = tolerable_light(agent);
  Vec2 way = wish == Vec2{} ? agent.facing : unit(wish);
  Vec2 sum;
  for (int i = 0; i < 8; ++i, way = rotated(way, kEighthTurn)) {
    if (light_at(map, position + way * reach) > tolerable) sum = sum + way;
  }
  return squared(sum) > 0.5 ? std::optional(unit(sum)) : std::nullopt;
}

}  // namespace skulk
