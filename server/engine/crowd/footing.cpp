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
  const std::optional<Passage> way_out = std::exchange(agent.passage, std::nullopt);
  if (has_footing(agent)) return;

  const bool in_open = ground.map().locate(position).has_value();
  const Body body = ground.map().body(agent.self.radius);
  const Habitat* before = agent.niche->before.get();
  // One that is still within the last obstacle belongs on the side that it was making for.
  const bool was_free = before != nullptr && before->ground().map().locate(position);
  const Vec2 side = was_free || in_open || !way_out ? position : way_out->to;
  if (before != nullptr && before->ground().map().locate(side)) {
    const auto fit = nearest_fit(ground, body, position, kInfinity, [&](const Location& to) {
      return !(in_open ? ground : before->ground()).parted(side, to.point);
    });
    if (fit) agent.passage = {fit->point};
  }
  if (agent.passage) return;
  if (const auto end = place_end(ground, body, position, kInfinity)) {
    agent.passage = {end->place.point};
  }
}

}  // namespace skulk
