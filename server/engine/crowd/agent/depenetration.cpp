#include "server/engine/crowd/agent/depenetration.hpp"

#include <utility>

#include "server/engine/geometry/ring.hpp"
#include "server/engine/nav/features/endpoints.hpp"

namespace skulk {
namespace {

/// The nearest free place that an agent inside obstacles can reach without crossing another
/// obstacle or a shut door. Cost: O(n) in the level's points.
std::optional<Location> exit_from_obstacles(const Agent& agent, const Body& body) {
  const Level& level = *agent.nav_context().level_state()->level();
  const NavQuery& nav = agent.nav_context().nav();
  const Vec2 position = agent.self.position;
  Box around;
  std::vector<Segment> others;
  const auto add_edges = [&](const Ring& ring) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      const auto [from, to] = edge_of(ring, i);
      others.push_back({from - level.origin(), to - level.origin()});
    }
  };
  bool is_covered = false;
  for (const Obstacle& obstacle : level.spec().obstacles) {
    if (!blocks(obstacle.kind, agent.self.layer)) continue;
    const Polygon shape = placed(obstacle);
    if (encloses(shape, position + level.origin())) {
      is_covered = true;
      for (const Vec2 corner : shape.outline) around.add(corner - level.origin());
    } else {
      add_edges(shape.outline);
      std::ranges::for_each(shape.holes, add_edges);
    }
  }
  if (!is_covered) return std::nullopt;

  const double reach = length(around.size()) + 2 * body.radius;
  std::erase_if(others, [&](const Segment& edge) {
    return edge.squared_distance(position) > squared(reach);
  });
  for (const Overlay::Line* barrier : nav.barriers(Box{position, position}.grown(reach))) {
    if (barrier->is_door) others.push_back(barrier->segment);
  }
  return nearest_fit(nav, body, position, reach, [&](const Location& to) {
    return std::ranges::none_of(
        others, [&](const Segment& edge) { return edge.changes_side(position, to.point); });
  });
}

}  // namespace

bool is_clear_of_walls(const Agent& agent) {
  const NavQuery& nav = agent.nav_context().nav();
  const auto place = nav.map().locate(agent.self.position);
  return place && nav.fits(*place, {agent.self.radius, 0.98 * agent.self.radius});
}

void request_overlap_check(Agent& agent, const LevelStatePtr& level) {
  agent.overlap_checked_at = 0;
  agent.placed_in = level;
  if (const auto fit = std::exchange(agent.last_fit, nullptr)) agent.last_level = fit->level;
  if (!agent.last_level) agent.last_level = level;
}

void depenetrate(Agent& agent) {
  const Vec2 position = agent.self.position;
  const NavQuery& nav = agent.nav_context().nav();
  const LevelStatePtr& present = agent.nav_context().level_state();
  const std::array earlier{std::exchange(agent.placed_in, nullptr),
                           std::exchange(agent.last_level, present)};
  agent.walls.forget();
  agent.traversal.reset();
  if (is_clear_of_walls(agent)) return agent.last_fit.reset();

  const auto was_free = [&](const LevelStatePtr& level) {
    const NavData* nav_data = level ? level->level()->nav_data(agent.self.layer) : nullptr;
    return nav_data != nullptr && nav_data->corridors->locate(position);
  };
  if (agent.last_fit && !was_free(agent.last_fit->level)) agent.last_fit.reset();
  for (const LevelStatePtr& level : earlier) {
    if (!agent.last_fit && level != present && was_free(level)) {
      agent.last_fit = std::make_unique<const LevelNav>(level, agent.spec->profile);
    }
  }
  const Body body = nav.map().body(agent.self.radius);
  const bool in_open = nav.map().locate(position).has_value();
  if (!agent.last_fit) {
    if (const auto way_out = in_open ? std::nullopt : exit_from_obstacles(agent, body)) {
      agent.traversal = {way_out->point};
    } else if (const auto end = snap_endpoint(nav, body, position, kInfinity)) {
      agent.traversal = {end->place.point};
    }
    return;
  }
  // The agent goes through a new obstacle only if there is no room on its own side.
  const auto fit_beside = [&](const NavQuery& parting) {
    return nearest_fit_in_sight(
        nav, body, position, kInfinity, parting.map().walls(),
        [&](const Location& to) { return !parting.parted(position, to.point); });
  };
  std::optional<Location> fit = in_open ? fit_beside(nav) : std::nullopt;
  if (!fit) fit = fit_beside(agent.last_fit->nav);
  if (fit) agent.traversal = {fit->point};
}

}  // namespace skulk
