#include "server/engine/level/predicted_visibility.hpp"

#include <algorithm>

#include "server/engine/level/sight.hpp"
#include "server/engine/path/timed/forecast.hpp"

namespace skulk {
namespace {

bool moves_after(const Patrol& patrol, double now) {
  const Keyframe present = patrol.pose_at(now);
  return std::ranges::any_of(patrol.keyframes, [&](const Keyframe& keyframe) {
    return (patrol.loop || keyframe.time > now) &&
           (keyframe.position != present.position ||
            keyframe.heading_degrees != present.heading_degrees);
  });
}

Patrol drift_of(const Observer& observer, double now, const LevelState& level_state) {
  const Vec2 way = observer.velocity * observer.horizon_seconds;
  const RayAnswer ray =
      level_state.sight_ray(observer.position, observer.position + way, Stance::kStanding);
  // Stop short of the wall, so that the eye stays on this side.
  const double gap = 8 * Sight::kEyeRadius * level_state.level()->sight(Stance::kStanding).step();
  const double fraction = ray.hit ? std::max(ray.distance - gap, 0.0) / length(way) : 1;
  Patrol drift{{{now, observer.position, observer.heading_degrees}}};
  if (const double end = now + fraction * observer.horizon_seconds; end > now) {
    drift.keyframes.push_back({end, observer.position + way * fraction, observer.heading_degrees});
  }
  return drift;
}

bool same_ids(const std::vector<Mover>& some, const std::vector<Mover>& others) {
  return std::ranges::equal(
      some, others, [](const Mover& a, const Mover& b) { return a.observer.id == b.observer.id; });
}

}  // namespace

std::optional<Mover> mover_of(const Observer& observer, double now, const LevelState& level_state) {
  const bool moves = observer.patrol ? moves_after(*observer.patrol, now)
                                     : observer.velocity * observer.horizon_seconds != Vec2{};
  if (!moves || observer.intensity == 0) return std::nullopt;
  Mover mover;
  mover.observer = {.id = observer.id,
                    .fov_degrees = observer.fov_degrees,
                    .range = observer.range,
                    .intensity = observer.intensity,
                    .falloff = observer.falloff,
                    .radius = observer.radius};
  mover.patrol = observer.patrol ? *observer.patrol : drift_of(observer, now, level_state);
  if (!observer.patrol) {
    mover.widening = {now, now + observer.horizon_seconds, observer.widening_degrees_per_second};
  }
  return mover;
}

std::shared_ptr<const Forecast> ForecastCache::get(
    const std::shared_ptr<const LevelState>& level_state, Stance stance,
    const Forecast::Target& target, std::vector<Mover> movers) {
  std::list<Entry> dropped;  // Freed after the lock is released.
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.stance == stance && entry.forecast->target() == target &&
           same_ids(entry.forecast->movers(), movers);
  });
  if (found != entries_.end()) {
    const bool holds =
        found->level_state == level_state.get() && found->forecast->movers() == movers;
    (holds ? entries_ : dropped).splice(holds ? entries_.begin() : dropped.end(), entries_, found);
    if (holds) return found->forecast;
  }
  if (entries_.size() == kEntries) dropped.splice(dropped.end(), entries_, --entries_.end());
  const Level& level = *level_state->level();
  Forecast::Setting setting{
      level.origin(), level.summary().graph_spacing, &level_state->overlay(),
      [&level, stance](Vec2 place) {
        return level.sight(stance).eye_at(place - level.origin(), kInfinity)->point;
      },
      [level_state, stance](Observer observer) {
        return level_state->view_of(std::move(observer), stance);
      }};
  auto forecast = std::make_shared<const Forecast>(std::move(movers), std::move(setting), target);
  entries_.push_front({level_state.get(), stance, forecast});
  return forecast;
}

void ForecastCache::clear() {
  std::unique_lock lock(mutex_);
  const std::list<Entry> entries = entries_;
  lock.unlock();
  for (const Entry& entry : entries) entry.forecast->forget();
}

}  // namespace skulk
