#include "server/registry/quota.hpp"

#include <algorithm>
#include <unordered_set>

#include "server/api/convert/geometry.hpp"
#include "server/api/fields.hpp"
#include "server/engine/geometry/disc.hpp"
#include "server/engine/level/validate.hpp"
#include "server/registry/footprint.hpp"

namespace skulk::service {
namespace {

constexpr std::size_t kGivenVertexBytes = 64;

std::size_t vertices_of(const v1::Obstacle& obstacle) {
  static const std::size_t of_disc = outline_of_disc({}, 1).size();
  std::size_t count = obstacle.has_disc()  ? of_disc
                      : obstacle.has_box() ? 4
                                           : obstacle.outline_size();
  for (const v1::Ring& hole : obstacle.holes()) count += hole.points_size();
  return count;
}

std::size_t all_vertices(const Repeated<v1::Obstacle>& obstacles) {
  std::size_t count = 0;
  for (const v1::Obstacle& obstacle : obstacles) count += vertices_of(obstacle);
  return count;
}

std::size_t vertices_after(const v1::LevelChanges& changes, const LevelSpec& before) {
  std::unordered_set<std::string_view> gone(changes.remove_obstacles().begin(),
                                            changes.remove_obstacles().end());
  for (const v1::Obstacle& obstacle : changes.set_obstacles()) gone.insert(obstacle.id());
  gone.erase("");
  std::size_t count = all_vertices(changes.set_obstacles());
  for (const Obstacle& obstacle : before.obstacles) {
    if (!gone.contains(obstacle.id)) count += point_count(obstacle.shape);
  }
  return count;
}

std::size_t observers_after(const v1::ObserverChanges& changes, const Views& before) {
  if (changes.clear()) return changes.set_size();
  const auto exists = [&](const std::string& id) { return index_of(before, id) < before.size(); };
  const auto is_new = [&](const v1::Observer& observer) { return !exists(observer.id()); };
  std::unordered_set<std::string_view> removed;
  for (const std::string& id : changes.remove()) {
    if (exists(id)) removed.insert(id);
  }
  return before.size() + std::ranges::count_if(changes.set(), is_new) - removed.size();
}

bool is_observer(const AgentSpec& agent) { return agent.eyes && !agent.eyes->covert; }

/// Cost: linear in the crowd.
std::size_t observers_after(const CrowdChanges& changes, const CrowdSystem& crowd,
                            const Views& before) {
  std::unordered_set<std::string_view> replaced(changes.remove.begin(), changes.remove.end());
  for (const AgentSpec& agent : changes.set_agents) replaced.insert(agent.id);
  for (const BodySpec& body : changes.set_bodies) replaced.insert(body.id);
  std::unordered_set<std::string_view> ids;
  for (const auto& view : before) ids.insert(view->observer().id);
  const CrowdChanges present = crowd.record();
  for (const AgentSpec& agent : present.set_agents) {
    if (is_observer(agent) && (changes.clear || replaced.contains(agent.id))) ids.erase(agent.id);
  }
  for (const AgentSpec& agent : changes.set_agents) {
    if (is_observer(agent)) ids.insert(agent.id);
  }
  return ids.size();
}

/// 0 for bounds or a size that the engine will refuse as invalid.
double cells_of(const v1::Environment& level) {
  const Vec2 size = from_proto(level.bounds()).size();
  const double cell =
      level.has_cell_size() ? level.cell_size() : std::max(size.x, size.y) / kDefaultMapSide;
  const double cells = cells_along(size.x, cell) * cells_along(size.y, cell);
  return size.x > 0 && size.y > 0 && cell > 0 && std::isfinite(cells) ? cells : 0;
}

}  // namespace

Quota::Reservation Quota::reserve_new(const std::string& id, std::size_t bytes,
                                      const Level* level) {
  return std::make_shared<std::array<Reservation, 2>>(
      std::array{shares_.reserve(id, bytes, level), memory_.reserve(bytes)});
}

Quota::Reservation Quota::admit(const std::string& id, const v1::Environment& level,
                                std::size_t observers) {
  const std::size_t vertices = all_vertices(level.obstacles());
  check_count(vertices, limits_.vertices, "obstacles", "points");
  check_count(observers, limits_.observers, "observers", "observers");
  const double cells = cells_of(level);
  if (cells > limits_.map_cells) {
    throw LimitExceeded("cell_size", fmt::format("gives a map of {:.0f} cells, the limit is {}",
                                                 cells, limits_.map_cells));
  }
  return reserve_new(id, environment_bytes(static_cast<std::size_t>(cells), observers) +
                             vertices * kGivenVertexBytes);
}

Quota::Reservation Quota::admit(const std::string& id, const LevelSpec& spec) {
  check_count(point_count(spec.obstacles), limits_.vertices, "obstacles", "points");
  const double cell = spec.cell_size.value_or(spec.bounds.longer_side() / kDefaultMapSide);
  check_cell_count(spec.bounds, cell, limits_.map_cells, "cell_size");
  return reserve_new(id, level_bytes(spec, point_count(spec.obstacles)));
}

Quota::Reservation Quota::admit_save(std::size_t bytes) { return memory_.reserve(2 * bytes); }

Quota::Reservation Quota::admit(const World& world, const CrowdChanges& crowd) {
  const SnapshotPtr first = world.snapshot();
  check_count(first->observer_count(), limits_.observers, "observers", "observers");
  check_count(point_count(first->level().spec().obstacles), limits_.vertices, "obstacles",
              "points");
  return reserve_new(world.environment().id(), world.crowd().bytes_for(crowd), &first->level());
}

void Quota::check_share(const std::string& id, const Level& level) {
  std::ignore = shares_.reserve(id, 0, &level);
}

Quota::Reservation Quota::admit_copy(const std::string& id, const Level& level,
                                     std::size_t observers) {
  return reserve_new(id, environment_bytes(level.summary().map_grid.size(), observers), &level);
}

Quota::Reservation Quota::admit(const std::string& id, const v1::LevelChanges& level,
                                const v1::ObserverChanges& observers, const Snapshot& before) {
  std::size_t bytes = 0;
  if (!observers.set().empty()) {
    const std::size_t count = observers_after(observers, before.visibility_field().views());
    check_count(count, limits_.observers, "set", "observers");
    bytes += (count - std::min(count, before.observer_count())) * kObserverBytes;
  }
  std::size_t growth = bytes;
  // The level is copied, and may be built afresh.
  if (level.set_obstacles_size() + level.move_obstacles_size() + level.remove_obstacles_size() >
      0) {
    const std::size_t vertices = vertices_after(level, before.level().spec());
    check_count(vertices, limits_.vertices, "set_obstacles", "points");
    const LevelSpec& spec = before.level().spec();
    const std::size_t whole = level_bytes(spec, vertices);
    bytes += whole;
    // Until its first edit, an environment may share its level with others.
    const bool edited = before.level().history().tier < LevelHistory::kTiers;
    growth += whole - std::min(whole, edited ? level_bytes(spec, point_count(spec.obstacles)) : 0);
  }
  std::ignore = shares_.reserve(id, growth);
  return memory_.reserve(bytes);
}

Quota::Reservation Quota::admit(const std::string& id, const CrowdChanges& changes,
                                const CrowdSystem& before) {
  const std::size_t bytes = before.bytes_for(changes);
  std::ignore = shares_.reserve(id, bytes - std::min(bytes, before.bytes_replaced_by(changes)));
  return memory_.reserve(bytes);
}

Quota::Reservation Quota::admit_step(const CrowdSystem& crowd, const Snapshot& snapshot,
                                     double seconds) {
  constexpr std::size_t kEventBytes = 700;  // In the crowd, in a copy, and in the reply.
  constexpr std::size_t kFewEvents = 8192;
  const std::size_t events = crowd.most_events(snapshot, seconds);
  if (events <= kFewEvents) return {};
  return restated(
      [&](const Fault& fault) {
        return Fault{"seconds",
                     fmt::format("trees and watchers may raise {} events in this step; {}", events,
                                 fault.reason)};
      },
      [&] { return memory_.reserve(events * kEventBytes); });
}

ReserveMemory Quota::for_replies() {
  return [this](std::size_t bytes) {
    return restated(
        [&](const Fault& /*fault*/) {
          return Fault{{},
                       fmt::format("the reply would take the server past its limit of {} bytes of "
                                   "memory (max-memory); ask for less in one call",
                                   limits_.memory_bytes)};
        },
        [&] { return memory_.reserve(bytes); });
  };
}

void Quota::check_reply(std::size_t bytes) {
  constexpr std::size_t kSmallReplyBytes = 1 << 20;
  if (bytes > kSmallReplyBytes) std::ignore = for_replies()(bytes);
}

void Quota::check_eyes(const CrowdChanges& changes, const CrowdSystem& before,
                       const Snapshot& snapshot) const {
  const std::size_t eyes = std::ranges::count_if(changes.set_agents, is_observer);
  if (eyes == 0 || snapshot.observer_count() + eyes <= limits_.observers) return;
  check_carried(observers_after(changes, before, snapshot.visibility_field().views()),
                "set_agents");
}

void Quota::check_carried(std::size_t observers, std::string_view field) const {
  if (observers <= limits_.observers) return;
  throw LimitExceeded(
      field, fmt::format("would make {} observers, the limit is {}", observers, limits_.observers));
}

void Quota::check(const Snapshot& before, const Snapshot& after) const {
  check_count(after.observer_count(), limits_.observers, "set", "observers");
  if (&after.level() == &before.level()) return;
  check_count(point_count(after.level().spec().obstacles), limits_.vertices, "set_obstacles",
              "points");
}

}  // namespace skulk::service
