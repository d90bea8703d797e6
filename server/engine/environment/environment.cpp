#include "server/engine/environment/environment.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/environment/exposure_cache.hpp"
#include "server/engine/environment/observer_edit.hpp"
#include "server/engine/level/level_edit.hpp"
#include "server/engine/level/predicted_visibility.hpp"
#include "server/engine/level/sight.hpp"

namespace skulk {
namespace {

std::vector<PlacedObserver> moved_eyes(const Snapshot& before, const Snapshot& after,
                                       const ObserverEdit& observer_edit) {
  const Views& old_views = before.visibility_field().views();
  const double step = after.level().sight(Stance::kStanding).step();
  const auto displaced = [&](const View& view) {
    const View& old = *old_views[index_of(old_views, view.observer().id)];
    return !old.eye_moved() || distance(old.eye(), view.eye()) > step;
  };
  const bool same_level = &before.level() == &after.level();
  std::vector<PlacedObserver> moved;
  for (const auto& view : after.visibility_field().views()) {
    const std::string& id = view->observer().id;
    if (view->eye_moved() && (observer_edit.names(id) || (!same_level && displaced(*view)))) {
      moved.push_back(after.observer(id));
    }
  }
  return moved;
}

LevelStatePtr checked_state(std::shared_ptr<const Level> level, Features features) {
  validate(features);
  return std::make_shared<const LevelState>(std::move(level), std::move(features));
}

bool has_patrol(const Observer& observer) { return observer.patrol.has_value(); }

}  // namespace

bool has_patrols(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.visibility_field().views(),
                             [](const auto& view) { return has_patrol(view->observer()); });
}

Environment::Environment(std::string id, Revision first, std::shared_ptr<const Level> level,
                         const std::vector<Observer>& observers, std::shared_ptr<Renderer> renderer,
                         Features features, std::optional<GeoOrigin> geo_origin,
                         const CancelCheck& cancelled)
    : Environment(std::move(id), first, checked_state(std::move(level), std::move(features)),
                  observers, std::move(renderer), geo_origin, cancelled) {}

Environment::Environment(std::string id, Revision first, const LevelStatePtr& level_state,
                         const std::vector<Observer>& observers, std::shared_ptr<Renderer> renderer,
                         std::optional<GeoOrigin> geo_origin, const CancelCheck& cancelled)
    : id_(std::move(id)),
      epoch_(first.epoch),
      geo_origin_(geo_origin),
      render_context_{std::move(renderer), std::make_shared<ExposureCache>(),
                      std::make_shared<ForecastCache>()} {
  if (geo_origin) validate(*geo_origin);
  validate_time(first.time);
  const Views none;
  const ObserverChanges changes{.set = observers};
  ObserverEdit observer_edit(none, first.time, changes, "observers", nullptr);
  auto exposure_data = std::make_shared<const ExposureData>(
      level_state, observer_edit.views(*level_state, {}, cancelled), std::nullopt, nullptr,
      *render_context_.renderer, cancelled);
  current_ =
      std::make_shared<const Snapshot>(first, std::move(exposure_data), render_context_, nullptr);
  patrolled_ = has_patrols(*current_);
}

Environment::Environment(std::string id, Revision first, const Environment& source)
    : id_(std::move(id)),
      epoch_(first.epoch),
      geo_origin_(source.geo_origin_),
      render_context_{source.render_context_.renderer, std::make_shared<ExposureCache>(),
                      std::make_shared<ForecastCache>()} {
  const SnapshotPtr model = source.snapshot();
  first = first.continuing(model->revision());
  render_context_.usual_radius->vote(model->exposure_data_->radius());
  current_ =
      std::make_shared<const Snapshot>(first, model->exposure_data_, render_context_, nullptr);
  patrolled_ = has_patrols(*current_);
}

SnapshotPtr Environment::snapshot() const {
  const std::scoped_lock lock(publish_);
  return current_;
}

Update Environment::update(const LevelChanges& level_changes,
                           const ObserverChanges& observer_changes, const CancelCheck& cancelled,
                           std::vector<RefusedChange>* refused, const Commit& commit) {
  const std::scoped_lock writing(writer_);
  std::unique_lock clock(clock_, std::defer_lock);
  if (observer_changes.time || std::ranges::any_of(observer_changes.set, has_patrol)) clock.lock();
  const SnapshotPtr last = snapshot();
  const ExposureData& before = *last->exposure_data_;
  Revision revision = last->revision();
  ObserverEdit observer_edit(before.visibility_field().views(), revision.time, observer_changes,
                             "set", refused);
  const EditedLevel edited = edit_level(before.level_state(), level_changes, cancelled, refused);
  const Views views = observer_edit.views(*edited.level_state, edited.dirty_region, cancelled);
  const bool same_level_state = edited.level_state == before.level_state();
  const bool ends_doubt =
      revision.observers_in_doubt && (observer_changes.confirm || observer_changes.clear);

  SnapshotPtr next;
  const bool same_world = same_level_state && views == before.visibility_field().views();
  if (same_world && !ends_doubt) {
    if (observer_edit.time() == revision.time)
      return {last, moved_eyes(*last, *last, observer_edit)};
    next = retimed(*last, observer_edit.time());
  } else {
    if (ends_doubt) revision.observers_in_doubt = false;
    revision.time = observer_edit.time();
    ++revision.change;
    // Only the doubt has ended. Keep total_changes(), so crowds see no change.
    if (same_world) --revision.earlier_changes;
    if (!same_level_state) ++revision.level_change;
    const bool edited_by_client = observer_edit.edited() && !observer_changes.carried;
    if (same_level_state && !ends_doubt && !edited_by_client) ++revision.clock_change;
    auto exposure_data = std::make_shared<const ExposureData>(
        edited.level_state, views, render_context_.usual_radius->get(), &before,
        *render_context_.renderer, cancelled);
    next = std::make_shared<const Snapshot>(revision, std::move(exposure_data), render_context_,
                                            last->crouched_views_past(edited.dirty_region));
  }
  Update update{next, moved_eyes(*last, *next, observer_edit)};
  const bool patrolled = has_patrols(*next);
  throw_if_cancelled(cancelled);
  if (commit) commit(*last, *next);
  if (&next->level() != &last->level()) {
    render_context_.cache->forget_before(std::exchange(level_built_at_, revision.change));
  }
  // `last` keeps the old revision alive, so it is not freed under the lock.
  const std::scoped_lock lock(publish_);
  if (const double now = current_->revision().time; now != last->revision().time) {
    // try_advance() has moved the clock, so this update does not depend on the time.
    update.snapshot = retimed(*next, now);
  }
  current_ = update.snapshot;
  patrolled_ = patrolled;
  return update;
}

SnapshotPtr Environment::try_advance(double seconds) {
  const std::unique_lock clock(clock_, std::try_to_lock);
  const std::scoped_lock lock(publish_);
  if (!clock || patrolled_) return nullptr;
  const double time = current_->revision().time + seconds;
  validate_time(time);
  current_ = retimed(*current_, time);
  return current_;
}

void Environment::drop_caches() const {
  render_context_.cache->clear();
  render_context_.forecasts->clear();
}

SnapshotPtr Environment::retimed(const Snapshot& snapshot, double time) const {
  Revision revision = snapshot.revision();
  revision.time = time;
  return std::make_shared<const Snapshot>(revision, snapshot.exposure_data_, render_context_,
                                          snapshot.crouched_views_past({}));
}

}  // namespace skulk
