#include "server/registry/builder.hpp"

#include <algorithm>
#include <chrono>

#include "server/api/convert/changes.hpp"
#include "server/api/convert/environment.hpp"
#include "server/api/convert/list.hpp"
#include "server/api/difference.hpp"
#include "server/engine/level/validate.hpp"

namespace skulk::service {

Builder::Builder(std::shared_ptr<Renderer> renderer, Quota& quota)
    : renderer_(std::move(renderer)), quota_(quota), first_epoch_(epoch_after(0)) {}

std::unique_ptr<World> Builder::build(const std::string& id, const v1::Environment& level,
                                      const Repeated<v1::Observer>& observers, Revision first,
                                      const CancelCheck& cancelled) {
  const Quota::Reservation for_environment = quota_.admit(id, level, observers.size());
  const LevelSpec spec = spec_of(level);
  Features features = features_of(level);
  const std::vector<Observer> converted = list_from_proto(observers, "observers");
  const std::shared_ptr<const Level> built = level_for(id, spec, cancelled);
  quota_.check_share(id, *built);
  first.epoch = epoch_after(first.epoch);
  return std::make_unique<World>(
      std::make_shared<Environment>(id, first, built, converted, renderer_, std::move(features),
                                    geo_origin_of(level), cancelled),
      quota_.limits().agents);
}

std::unique_ptr<World> Builder::clone(const std::string& id, const World& source,
                                      const Revision& first) {
  const SnapshotPtr snapshot = source.snapshot();
  const Quota::Reservation for_environment =
      quota_.admit_copy(id, snapshot->level(), snapshot->observer_count());
  Quota::Reservation for_crowd;
  return source.clone(options_for(id, first, for_crowd));
}

std::unique_ptr<World> Builder::load(const std::string& id, std::string_view saved,
                                     const Revision& first, const CancelCheck& cancelled) {
  Quota::Reservation for_crowd;
  WorldOptions options = options_for(id, first, for_crowd);
  options.cancelled = cancelled;
  Quota::Reservation for_environment;
  return World::load(saved, renderer_, options, [&](const LevelSpec& spec) {
    std::shared_ptr<const Level> level = level_for(id, spec, cancelled);
    if (!for_environment) for_environment = quota_.admit_copy(id, *level, 0);
    return level;
  });
}

std::unique_ptr<World> Builder::restore(const std::string& id, const store::Contents& contents,
                                        std::uint64_t level_change, const CancelCheck& cancelled) {
  const auto& [summary, level, observers, checkpoint, complete] = contents;
  const bool observers_current = level ? observers.mark == store::kCurrent : complete;
  const bool intact = checkpoint ? complete : observers_current;
  Revision first{
      .epoch = summary.revision().epoch(),
      .level_change = level_change == 0 && level ? level->level_change() : level_change,
      .observers_in_doubt = !observers_current,
      .time = observers.list.time(),
      .intact_since_epoch = intact && id == summary.id() ? summary.intact_since_epoch() : 0};
  if (!checkpoint)
    return build(id, level->environment(), observers.list.observers(), first, cancelled);
  if (!level) return load(id, checkpoint->world(), first, cancelled);

  // After a crash, the level and settled observers may be newer than the checkpoint.
  const std::unique_ptr<World> world =
      load(id, checkpoint->world(), {.level_change = 0}, cancelled);
  v1::LevelChanges missing;
  if (world->snapshot()->revision().level_change != level->level_change()) {
    const std::unique_ptr<World> newest = build(id, level->environment(), {}, {}, cancelled);
    write_level_difference(*world->snapshot(), *newest->snapshot(), &missing);
  }
  // Removals go first, since a removed item may have been added again.
  v1::LevelChanges removals;
  removals.mutable_remove_obstacles()->Swap(missing.mutable_remove_obstacles());
  removals.mutable_remove_doors()->Swap(missing.mutable_remove_doors());
  removals.mutable_remove_links()->Swap(missing.mutable_remove_links());
  removals.mutable_remove_zones()->Swap(missing.mutable_remove_zones());
  world->environment().update(changes_of(removals), {}, cancelled);
  ObserverChanges settled{.clear = observers_current && !complete};
  if (settled.clear) settled.set = list_from_proto(observers.list.observers(), "observers");
  world->environment().update(changes_of(missing), settled, cancelled);
  return clone(id, *world, first);
}

std::shared_ptr<const Level> Builder::level_for(const std::string& id, const LevelSpec& spec,
                                                const CancelCheck& cancelled) {
  const auto build_level = [&](const LevelSpec& missing) {
    validate(missing);
    const Quota::Reservation reservation = quota_.admit(id, missing);
    return std::make_shared<const Level>(missing, cancelled);
  };
  return levels_.get(spec, build_level, cancelled);
}

WorldOptions Builder::options_for(const std::string& id, Revision first,
                                  Quota::Reservation& reservation) {
  first.epoch = epoch_after(first.epoch);
  return {id, first, quota_.limits().agents,
          [this, &reservation](const World& world, const CrowdChanges& crowd) {
            reservation = quota_.admit(world, crowd);
          }};
}

// Microseconds of the wall clock, so that epochs also grow from one run of a server to the next.
std::uint64_t Builder::epoch_after(std::uint64_t earlier) {
  const auto now = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  const std::scoped_lock lock(epoch_mutex_);
  return last_epoch_ = std::max<std::uint64_t>(std::max(last_epoch_, earlier) + 1, now.count());
}

}  // namespace skulk::service
