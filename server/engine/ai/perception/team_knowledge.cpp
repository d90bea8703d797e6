#include "server/engine/ai/perception/team_knowledge.hpp"

#include <algorithm>

namespace skulk {
namespace {

/// Phantoms for each unseen enemy, up to `kMostPhantoms` in all.
constexpr std::size_t kPhantomsEach = 8;
constexpr std::size_t kMostPhantoms = 48;
/// The furthest that one survey spreads a map, in cells. This bounds the cost at any speed.
constexpr WorkUnits kMostStrides = 8;
constexpr WorkUnits kCellsPerUnit = 6;

std::vector<int> cells_in_sight(const OccupancyGrid& occupancy_grid,
                                const TeamKnowledge::Survey& survey, const Overlay& overlay,
                                const CancelCheck& cancelled) {
  std::vector<int> cells;
  std::vector<bool> listed(occupancy_grid.grid().size());
  for (const auto& view : survey.views) {
    throw_if_cancelled(cancelled);
    occupancy_grid.grid().visit_box(view->box(), [&](int cell) {
      const Vec2 node = occupancy_grid.node(cell);
      if (!listed[cell] && occupancy_grid.is_free(cell) &&
          BodyView(*view, {}).visibility(node) > 0 && overlay.visibility_factor(node) > 0) {
        cells.push_back(cell);
        listed[cell] = true;
      }
      return true;
    });
  }
  return cells;
}

}  // namespace

TeamKnowledge::TeamKnowledge(const LevelView& world, ProbabilityMapSpec spec,
                             const CancelCheck& cancelled)
    : spec_(std::move(spec)),
      level_state_(world.level_state),
      occupancy_grid_(world, spec_, cancelled),
      untracked_(occupancy_grid_) {}

WorkUnits TeamKnowledge::take(const Survey& survey, double seconds, const LevelView& world,
                              const AgentPool& pool, WorkUnits budget,
                              const CancelCheck& cancelled) {
  const bool new_level = level_state_ != world.level_state;
  std::optional<OccupancyGrid> refitted;
  if (new_level) refitted.emplace(world, spec_, cancelled);
  const std::vector<int> empty =
      cells_in_sight(refitted ? *refitted : occupancy_grid_, survey, world.overlay, cancelled);
  level_state_ = world.level_state;
  if (refitted) refit(std::move(*refitted));
  enemies_ = survey.enemies;
  const auto is_enemy = [&](Handle handle) { return std::ranges::binary_search(enemies_, handle); };
  const std::map<Handle, Sighting> before = std::exchange(in_sight_, {});
  for (const AgentProxy* who : survey.spotted) {
    in_sight_[pool.handle_in(who->slot)] = {occupancy_grid_.cell_of(who->position, world.corridors),
                                            who->velocity, link_reach(who->radius, who->velocity)};
  }
  std::erase_if(trails_,
                [&](const auto& trail) { return sees(trail.first) || !is_enemy(trail.first); });
  for (const auto& [enemy, last] : before) {
    if (!sees(enemy) && is_enemy(enemy)) lose(enemy, last);
  }

  const WorkUnits pass_work = occupancy_grid_.grid().size() / kCellsPerUnit + 1;
  WorkUnits passes = trails_.size() + 1;
  const auto most_strides =
      static_cast<int>(std::clamp<WorkUnits>(budget / (passes * pass_work), 2, kMostStrides));
  for (auto& [enemy, trail] : trails_) {
    // The enemy's last cell may still be in sight, so first spread by at least two cells.
    const bool fresh = std::exchange(trail.age, trail.age + seconds) == 0;
    const double way = speed_of(enemy, world, pool) * seconds;
    passes += trail.occupancy.spread(
        occupancy_grid_, fresh ? std::max(way, 2 * occupancy_grid_.grid().cell_size) : way,
        most_strides);
    trail.occupancy.rule_out(occupancy_grid_, empty);
  }
  double speed = 0;
  for (const Handle enemy : enemies_) {
    if (!is_tracked(enemy)) speed = std::max(speed, speed_of(enemy, world, pool));
  }
  passes += untracked_.spread(occupancy_grid_, speed * seconds, most_strides);
  untracked_.rule_out(occupancy_grid_, empty);
  return passes * pass_work + empty.size() / 2 + (new_level ? grid_work() : 0);
}

void TeamKnowledge::refit(OccupancyGrid occupancy_grid) {
  occupancy_grid_ = std::move(occupancy_grid);
  std::vector<int> solid;
  for (int cell = 0; cell < occupancy_grid_.grid().size(); ++cell) {
    if (!occupancy_grid_.is_free(cell)) solid.push_back(cell);
  }
  for (auto& [enemy, trail] : trails_) trail.occupancy.rule_out(occupancy_grid_, solid);
  untracked_.rule_out(occupancy_grid_, solid);
}

void TeamKnowledge::lose(Handle enemy, const Sighting& last) {
  if (!last.cell || !occupancy_grid_.is_free(*last.cell)) return;
  if (trails_.size() == kMostMaps) {
    const auto oldest =
        std::ranges::max_element(trails_, {}, [](const auto& trail) { return trail.second.age; });
    if (oldest->second.age == 0) return;
    const auto untracked = static_cast<float>(enemies_.size() - in_sight_.size() - kMostMaps);
    untracked_.blend(oldest->second.occupancy, 1 / untracked);
    trails_.erase(oldest);
  }
  OccupancyMap occupancy(occupancy_grid_, *last.cell, last.velocity);
  // An enemy that vanished near a link may well have taken the link.
  const double reach = 2 * occupancy_grid_.grid().cell_size + last.reach;
  for (const OccupancyGrid::Jump& jump : occupancy_grid_.jumps()) {
    if (!jump.is_link ||
        distance(occupancy_grid_.node(jump.from), occupancy_grid_.node(*last.cell)) > reach)
      continue;
    occupancy.blend(OccupancyMap(occupancy_grid_, jump.to, last.velocity), 0.5F);
  }
  trails_.emplace(enemy, Trail{std::move(occupancy)});
}

double TeamKnowledge::speed_of(Handle enemy, const LevelView& world, const AgentPool& pool) const {
  if (spec_.speed) return *spec_.speed;
  const Agent* agent = pool.agent(enemy);
  return agent != nullptr ? agent->max_speed : world.bounds.longer_side() / 30;
}

std::vector<float> TeamKnowledge::probabilities(std::span<const Handle> enemies) const {
  std::vector<float> sums(occupancy_grid_.grid().size());
  const auto add = [&](const OccupancyMap& occupancy, float times) {
    for (const int cell : occupancy_grid_.free_cells()) sums[cell] += times * occupancy.at(cell);
  };
  float untracked = 0;
  for (const Handle enemy : enemies) {
    if (const auto seen = in_sight_.find(enemy); seen != in_sight_.end() && seen->second.cell) {
      sums[*seen->second.cell] += 1;
    } else if (const auto trail = trails_.find(enemy); trail != trails_.end()) {
      add(trail->second.occupancy, 1);
    } else {
      untracked += 1;
    }
  }
  if (untracked > 0) add(untracked_, untracked);
  return sums;
}

// A phantom sees all round, so its intensity is scaled by its guard's field of view. Phantoms are
// placed by cumulative probability, so a few cover the map evenly.
std::vector<Observer> TeamKnowledge::phantoms(const AgentPool& pool, Vec2 origin) const {
  std::vector<const Agent*> unseen;
  for (const Handle enemy : enemies_) {
    const Agent* agent = pool.agent(enemy);
    if (agent != nullptr && agent->is_observer() && !sees(enemy)) unseen.push_back(agent);
  }
  const std::size_t count = std::min(kPhantomsEach * unseen.size(), kMostPhantoms);
  std::vector<Observer> phantoms;
  for (std::size_t i = 0; i < count; ++i) {
    const Agent& guard = *unseen[i * unseen.size() / count];
    const auto trail = trails_.find(guard.handle);
    const OccupancyMap& occupancy = trail != trails_.end() ? trail->second.occupancy : untracked_;
    // Steps of the golden ratio spread any run of phantoms evenly.
    double fraction = std::fmod(0.5 + static_cast<double>(i) * std::numbers::phi, 1);
    const auto cell = std::ranges::find_if(occupancy_grid_.free_cells(), [&](int free) {
      return (fraction -= occupancy.at(free)) < 0;
    });
    if (cell == occupancy_grid_.free_cells().end()) continue;
    const Eyes& eyes = *guard.spec->eyes;
    const double guards_each = static_cast<double>(unseen.size()) / static_cast<double>(count);
    phantoms.push_back({.id = guard.spec->id,
                        .position = occupancy_grid_.node(*cell) + origin,
                        .range = eyes.range,
                        .intensity = eyes.intensity * eyes.fov_degrees / 360 * guards_each,
                        .falloff = eyes.falloff,
                        .team = guard.spec->team});
  }
  return phantoms;
}

}  // namespace skulk
