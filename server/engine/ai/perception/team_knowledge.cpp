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

TeamKnowledge::Update TeamKnowledge::begin_update(const Survey& survey, const LevelView& world,
                                                  const AgentPool& pool,
                                                  const CancelCheck& cancelled) {
  const bool new_level = level_state_ != world.level_state;
  std::optional<OccupancyGrid> refitted;
  if (new_level) refitted.emplace(world, spec_, cancelled);
  Update update{
      cells_in_sight(refitted ? *refitted : occupancy_grid_, survey, world.overlay, cancelled),
      new_level};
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
    if (!sees(enemy) && is_enemy(enemy)) update.lost.emplace(enemy, last);
  }
  return update;
}

WorkUnits TeamKnowledge::take(const Survey& survey, double seconds, const LevelView& world,
                              const AgentPool& pool, WorkUnits budget,
                              const CancelCheck& cancelled) {
  if (!update_) update_ = begin_update(survey, world, pool, cancelled);
  while (!update_->lost.empty()) {
    throw_if_cancelled(cancelled);
    const auto next = update_->lost.extract(update_->lost.begin());
    lose(next.key(), next.mapped());
  }

  const WorkUnits pass_work = occupancy_grid_.grid().size() / kCellsPerUnit + 1;
  const WorkUnits maps = trails_.size() + 1;
  const auto most_strides =
      static_cast<int>(std::clamp<WorkUnits>(budget / (maps * pass_work), 2, kMostStrides));
  for (; update_->trails_done < trails_.size(); ++update_->trails_done) {
    throw_if_cancelled(cancelled);
    auto& [enemy, trail] = *std::next(trails_.begin(), static_cast<int>(update_->trails_done));
    // The enemy's last cell may still be in sight, so first spread by at least two cells.
    const bool fresh = std::exchange(trail.age, trail.age + seconds) == 0;
    const double way = speed_of(enemy, world, pool) * seconds;
    update_->strides += trail.occupancy.spread(
        occupancy_grid_, fresh ? std::max(way, 2 * occupancy_grid_.grid().cell_size) : way,
        most_strides);
    trail.occupancy.rule_out(occupancy_grid_, update_->empty);
  }
  double speed = 0;
  for (const Handle enemy : enemies_) {
    if (!is_tracked(enemy)) speed = std::max(speed, speed_of(enemy, world, pool));
  }
  const Update done = *std::exchange(update_, std::nullopt);
  const WorkUnits passes =
      maps + done.strides + untracked_.spread(occupancy_grid_, speed * seconds, most_strides);
  untracked_.rule_out(occupancy_grid_, done.empty);
  return passes * pass_work + done.empty.size() / 2 + (done.new_level ? grid_work() : 0);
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
  // An enemy that vanished near a link may well have taken the link.
  const double reach = 2 * occupancy_grid_.grid().cell_size + last.reach;
  std::vector<int> landings;
  for (const OccupancyGrid::Jump& jump : occupancy_grid_.jumps()) {
    if (!jump.is_link ||
        distance(occupancy_grid_.node(jump.from), occupancy_grid_.node(*last.cell)) > reach)
      continue;
    landings.push_back(jump.to);
  }
  trails_.emplace(enemy, Trail{{occupancy_grid_, *last.cell, last.velocity, landings}});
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
