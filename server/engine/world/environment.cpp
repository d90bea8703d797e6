#include "server/engine/world/environment.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/world/prospect.hpp"
#include "server/engine/world/roster.hpp"
#include "server/engine/world/shading_cache.hpp"
#include "server/engine/world/sight.hpp"
#include "server/engine/world/stage_edit.hpp"

namespace skulk {
namespace {

std::vector<PlacedObserver> moved_eyes(const Snapshot& before, const Snapshot& after,
                                       const Roster& roster) {
  const Views& old_views = before.lighting().views();
  const double step = after.level().sight(Stance::kStanding).step();
  const auto displaced = [&](const View& view) {
    const View& old = *old_views[index_of(old_views, view.observer().id)];
    return !old.eye_moved() || distance(old.eye(), view.eye()) > step;
  };
  const bool same_level = &before.level() == &after.level();
  std::vector<PlacedObserver> moved;
  for (const auto& view : after.lighting().views()) {
    const std::string& id = view->observer().id;
    if (view->eye_moved() && (roster.names(id) || (!same_level && displaced(*view)))) {
      moved.push_back(after.observer(id));
    }
  }
  return moved;
}

bool has_patrol(const Observer& observer) { return observer.patrol.has_value(); }

}  // namespace

bool has_patrols(const Snapshot& snapshot) {
  return std::ranges::any_of(snapshot.lighting().views(),
                             [](const auto& view) { return has_patrol(view->observer()); });
}

Environment::Environment(std::string id, Revision first, std::shared_ptr<const Level> level,
                         const std::vector<Observer>& observers, std::shared_ptr<Renderer> renderer,
                         Features features, std::optional<GeoOrigin> geo_origin,
                         const CancelCheck& cancelled)
    : id_(std::move(id)),
      epoch_(first.epoch),
      geo_origin_(geo_origin),
      studio_{std::move(renderer), std::make_shared<ShadingCache>(),
              std::make_shared<ForecastCache>()} {
  if (geo_origin) validate(*geo_origin);
  validate(features);
  validate_time(first.time);
  const Views none;
  const ObserverChanges changes{.set = observers};
  Roster roster(none, first.time, changes, "observers", nullptr);
  const auto stage = std::make_shared<const Stage>(std::move(level), std::move(features));
  auto shading = std::make_shared<const Shading>(stage, roster.views(*stage, {}, cancelled),
                                                 std::nullopt, nullptr, *studio_.renderer);
  current_ = std::make_shared<const Snapshot>(first, std::move(shading), studio_, nullptr);
  patrolled_ = has_patrols(*current_);
}

Environment::Environment(std::string id, std::uint64_t epoch, const Environment& source)
    : id_(std::move(id)),
      epoch_(epoch),
      geo_origin_(source.geo_origin_),
      studio_{source.studio_.renderer, std::make_shared<ShadingCache>(),
              std::make_shared<ForecastCache>()} {
  const SnapshotPtr model = source.snapshot();
  const Revision first{.epoch = epoch,
                       .observers_in_doubt = model->revision().observers_in_doubt,
                       .time = model->revision().time};
  studio_.usual_radius->vote(model->shading_->radius());
  current_ = std::make_shared<const Snapshot>(first, model->shading_, studio_, nullptr);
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
  const Shading& before = *last->shading_;
  Revision revision = last->revision();
  Roster roster(before.lighting().views(), revision.time, observer_changes, "set", refused);
  const EditedStage edited = edit_stage(before.stage(), level_changes, cancelled, refused);
  const Views views = roster.views(*edited.stage, edited.disturbance, cancelled);
  const bool same_stage = edited.stage == before.stage();
  const bool ends_doubt =
      revision.observers_in_doubt && (observer_changes.confirm || observer_changes.clear);

  SnapshotPtr next;
  if (same_stage && views == before.lighting().views() && !ends_doubt) {
    if (roster.time() == revision.time) return {last, moved_eyes(*last, *last, roster)};
    next = retimed(*last, roster.time());
  } else {
    if (ends_doubt) revision.observers_in_doubt = false;
    revision.time = roster.time();
    ++revision.change;
    if (!same_stage) ++revision.level_change;
    const bool edited_by_client = roster.edited() && !observer_changes.carried;
    if (same_stage && !ends_doubt && !edited_by_client) ++revision.clock_change;
    auto shading = std::make_shared<const Shading>(edited.stage, views, studio_.usual_radius->get(),
                                                   &before, *studio_.renderer);
    next = std::make_shared<const Snapshot>(revision, std::move(shading), studio_,
                                            last->crouched_views_past(edited.disturbance));
  }
  Update update{next, moved_eyes(*last, *next, roster)};
  const bool patrolled = has_patrols(*next);
  throw_if_cancelled(cancelled);
  if (commit) commit(*last, *next);
  if (&next->level() != &last->level()) {
    studio_.cache->forget_before(std::exchange(level_built_at_, revision.change));
  }
  // `last` keeps the old revision, so that it is not freed while readers wait.
  const std::scoped_lock lock(publish_);
  if (const double now = current_->revision().time; now != last->revision().time) {
    update.snapshot = retimed(*next, now);  // By `try_advance`, so nothing here depends on it.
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

SnapshotPtr Environment::retimed(const Snapshot& snapshot, double time) const {
  Revision revision = snapshot.revision();
  revision.time = time;
  return std::make_shared<const Snapshot>(revision, snapshot.shading_, studio_,
                                          snapshot.crouched_views_past({}));
}

}  // namespace skulk
