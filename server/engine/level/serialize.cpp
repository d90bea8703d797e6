#include "server/engine/level/serialize.hpp"

#include "server/engine/level/limits.hpp"
#include "server/engine/level/validate.hpp"

namespace skulk {

void serialize(Archive& archive, std::vector<Vec2>& points) {
  if (archive.loading()) return serialize_list(archive, points, std::ref(archive));
  archive.raw(std::span(points.data(), archive.count(points.size())));
}

void serialize(Archive& archive, Segment& segment) { archive(segment.from, segment.to); }
void serialize(Archive& archive, Layer& layer) { archive.choice(layer, Layer::kHuge); }
void serialize(Archive& archive, Stance& stance) { archive.choice(stance, Stance::kCrouched); }
void serialize(Archive& archive, Falloff& falloff) { archive.choice(falloff, Falloff::kQuadratic); }
void serialize(Archive& archive, GeoOrigin& origin) { archive(origin.longitude, origin.latitude); }

void serialize(Archive& archive, Keyframe& keyframe) {
  archive(keyframe.time, keyframe.position, keyframe.heading_degrees);
}

void serialize(Archive& archive, Patrol& patrol) { archive(patrol.keyframes, patrol.loop); }

void serialize(Archive& archive, Waypoint& waypoint) {
  archive(waypoint.position, waypoint.pause_seconds, waypoint.heading_degrees);
}

void serialize(Archive& archive, Observer& observer) {
  archive(observer.id, observer.position, observer.heading_degrees, observer.fov_degrees,
          Unbounded(observer.range), observer.intensity, observer.falloff, observer.team,
          observer.patrol, observer.velocity, observer.horizon_seconds,
          observer.widening_degrees_per_second, observer.radius);
}

void validate_phantom(Observer observer) {
  observer.id = "phantom";
  if (observer.range < kInfinity) observer.range = std::min(observer.range, limits::kCoordinate);
  observer.intensity = std::min(observer.intensity, limits::kIntensity);
  observer.velocity = {};
  validate(observer);
}

void serialize(Archive& archive, Mover& mover) {
  Mover::Widening& widening = mover.widening;
  archive(mover.observer, mover.patrol, widening.from, widening.until, widening.degrees_per_second);
  if (!archive.loading()) return;
  validate_phantom(mover.observer);
  const std::vector<Keyframe>& keyframes = mover.patrol.keyframes;
  archive.check(!keyframes.empty() && keyframes.front().time >= -2 * limits::kTime &&
                    keyframes.back().time <= 2 * limits::kTime &&
                    std::ranges::adjacent_find(keyframes, std::greater_equal(), &Keyframe::time) ==
                        keyframes.end(),
                "a forecast's patrol");
  archive.check(widening.from <= widening.until && widening.degrees_per_second >= 0,
                "a forecast's widening");
}

void serialize(Archive& archive, ObserverSet& set) { archive(set.teams, set.observer_ids); }
void serialize(Archive& archive, TagPrice& price) { archive(price.tag, price.factor, price.extra); }

void serialize(Archive& archive, Profile& profile) {
  ObserverFilter& observers = profile.observer_filter;
  archive(profile.layer, observers.stance, observers.hide_from, observers.sight_radius,
          profile.keys, profile.filter.exclude_tags, profile.filter.prices);
}

void serialize(Archive& archive, Polygon& shape) { archive(shape.outline, shape.holes); }

void serialize(Archive& archive, Obstacle& obstacle) {
  archive.choice(obstacle.kind, ObstacleKind::kScreen);
  archive(obstacle.shape, obstacle.id, obstacle.position, obstacle.heading_degrees);
}

void serialize(Archive& archive, LevelSpec& spec) {
  archive(spec.bounds.min, spec.bounds.max, spec.obstacles, spec.cell_size, spec.graph_spacing);
}

void serialize(Archive& archive, ObstacleDiff::Change& change) {
  archive(change.index, change.after);
}
void serialize(Archive& archive, ObstacleDiff& diff) { archive(diff.changes, diff.added); }

void serialize(Archive& archive, Door& door) {
  archive.choice(door.state, DoorState::kLocked);
  archive(door.id, door.from, door.to, door.keys, door.cost, door.tags);
}

void serialize(Archive& archive, Link& link) {
  archive(link.id, link.from, link.to, link.one_way, link.cost, Unbounded(link.max_radius),
          link.tags);
}

void serialize(Archive& archive, Zone& zone) {
  archive(zone.id, zone.shape, zone.cost_factor, zone.visibility_factor, zone.tags);
}

void serialize(Archive& archive, Features& features) {
  archive(features.doors, features.links, features.zones);
}

namespace {

/// Makes the repairs of a history. The levels of one save mostly share the start of theirs.
std::shared_ptr<const Level> replay(const LevelHistory& history, LoadServices& services) {
  constexpr std::size_t kKeepEvery = 8;
  const auto key = [&](std::size_t done) {
    return std::pair(history.base.get(), history.repairs[done - 1].get());
  };
  std::size_t done = history.repairs.size();
  while (done > 0 && !services.repaired.contains(key(done))) --done;
  std::shared_ptr<const Level> level = done > 0 ? services.repaired.at(key(done)) : history.base;
  while (done < history.repairs.size()) {
    level = Level::repaired(level, history.repairs[done++], history.tier, services.cancelled);
    if (done % kKeepEvery == 0) services.repaired[key(done)] = level;
  }
  return level;
}

void serialize_built_level(Archive& archive, std::shared_ptr<const Level>& level) {
  if (!archive.loading()) return archive(level->spec());
  auto& services = archive.services<LoadServices>();
  archive.check(!std::exchange(services.has_level, true), "the number of levels");
  LevelSpec spec;
  archive(spec);
  level = services.build_level(spec);
}

void serialize_level(Archive& archive, std::shared_ptr<const Level>& level, int least_tier) {
  archive.shared(level, [&] {
    LevelHistory history = archive.loading() ? LevelHistory() : level->history();
    archive(history.tier);
    archive.check(history.tier >= least_tier && history.tier <= LevelHistory::kTiers, "a level");
    if (history.tier == LevelHistory::kTiers) return serialize_built_level(archive, level);

    serialize_level(archive, history.base, history.tier + 1);
    serialize_list(archive, history.repairs, [&](std::shared_ptr<const ObstacleDiff>& diff) {
      archive.shared(diff);
      archive.check(diff && history.repairs.size() <= LevelHistory::kMostRepairs, "a repair");
    });
    if (archive.loading()) level = replay(history, archive.services<LoadServices>());
  });
  archive.check(level && level->history().tier >= least_tier, "a level");
}

ExposureDataPtr redraw(const LevelStatePtr& level_state, const std::vector<Observer>& observers,
                       Stance stance, double radius, LoadServices& services) {
  ExposureDataPtr& last = services.last_exposure[static_cast<int>(stance)];
  const bool same_level = last && last->level_state() == level_state;
  Views views;
  for (const Observer& observer : observers) {
    throw_if_cancelled(services.cancelled);
    validate_phantom(observer);
    const auto known =
        same_level ? view_among(last->visibility_field().views(), observer) : nullptr;
    views.push_back(known ? known : level_state->view_of(observer, stance));
  }
  return last = std::make_shared<const ExposureData>(level_state, views, radius, last.get(),
                                                     *services.renderer, services.cancelled);
}

}  // namespace

void serialize(Archive& archive, LevelStatePtr& level_state) {
  archive.shared(level_state, [&] {
    std::shared_ptr<const Level> level = archive.loading() ? nullptr : level_state->level();
    serialize_level(archive, level, 0);
    if (!archive.loading()) return archive(level_state->features());
    Features features;
    archive(features);
    validate(features);
    level_state = std::make_shared<const LevelState>(std::move(level), std::move(features));
  });
}

void serialize_observers(Archive& archive, const Views& views, std::vector<Observer>& observers) {
  if (archive.loading()) return archive(observers);
  static_cast<void>(archive.count(views.size()));
  for (const auto& view : views) archive(view->observer());
}

void serialize(Archive& archive, PredictedVisibility& prediction, Stance stance) {
  const Views none;
  LevelStatePtr level_state;
  double radius = 0;
  if (!archive.loading()) {
    level_state = prediction.still->level_state();
    radius = *prediction.still->radius();
  }
  std::vector<Observer> observers;
  archive(level_state, radius);
  serialize_observers(
      archive, archive.loading() ? none : prediction.still->visibility_field().views(), observers);

  std::vector<Mover> movers;
  Forecast::Target target{};
  if (prediction.moving) target = prediction.moving->target();
  archive(prediction.moving ? prediction.moving->movers() : movers, target.sight_radius,
          target.time_margin);
  if (!archive.loading()) return;

  const auto is_radius = [](double value) {
    return value >= 0 && value <= 2 * limits::kCoordinate;
  };
  archive.check(level_state && is_radius(radius) && is_radius(target.sight_radius) &&
                    target.time_margin >= 0 && target.time_margin <= 2 * limits::kTimeMargin &&
                    std::ranges::adjacent_find(observers, std::greater_equal(), &Observer::id) ==
                        observers.end(),
                "a visibility map");
  auto& services = archive.services<LoadServices>();
  stance = level_state->effective(stance);
  prediction.still = redraw(level_state, observers, stance, radius, services);
  if (!movers.empty()) {
    prediction.moving = services.forecasts.get(level_state, stance, target, std::move(movers));
  }
}

}  // namespace skulk
