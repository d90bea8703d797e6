#include "server/engine/crowd/footing.hpp"

#include <utility>

#include "server/engine/planning/ends.hpp"

namespace skulk {

bool has_footing(const Agent& agent) {
  const Ground& ground = agent.habitat().ground();
  const auto place = ground.map().locate(agent.self.position);
  return place && ground.fits(*place, {agent.self.radius, 0.98 * agent.self.radius});
}

void find_footing(Agent& agent) {
  const Vec2 position = agent.self.position;
  const Ground& ground = agent.habitat().ground();
  agent.walls.forget();
  agent.passage.reset();
  if (has_footing(agent)) return agent.last_fit.reset();

  const auto was_free = [&](const HabitatPtr& then) {
    return then && then->ground().map().locate(position);
  };
  if (!was_free(agent.last_fit)) agent.last_fit = agent.niche->before;
  const Body body = ground.map().body(agent.self.radius);
  if (!was_free(agent.last_fit)) {
    agent.last_fit.reset();
    if (const auto end = place_end(ground, body, position, kInfinity)) {
      agent.passage = {end->place.point};
    }
    return;
  }
  // It goes through what has been put on it only if there is no room on its own side of that.
  const bool in_open = ground.map().locate(position).has_value();
  for (const bool passes_new_walls : {false, true}) {
    if (!passes_new_walls && !in_open) continue;
    const auto fit = nearest_fit(ground, body, position, kInfinity, [&](const Location& to) {
      return !(passes_new_walls ? agent.last_fit->ground() : ground).parted(position, to.point);
    });
    if (!fit) continue;
    agent.passage = {fit->point};
    return;
  }
}

}  // namespace skulk
