#include "server/engine/environment/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/engine/environment/belief.hpp"
#include "server/engine/environment/exposure_cache.hpp"
#include "server/engine/environment/observer_edit.hpp"
#include "server/engine/environment/unmatched_names.hpp"
#include "server/engine/level/checks.hpp"
#include "server/engine/level/limits.hpp"
#include "server/engine/level/predicted_visibility.hpp"
#include "server/engine/path/timed/forecast.hpp"
#include "server/engine/visibility/resolution.hpp"

namespace skulk {
namespace {

bool walks(const Observer& observer) {
  return observer.velocity != Vec2() || (observer.patrol && observer.patrol->walks());
}

constexpr double kPolygonArcStep = radians(2);

PlacedObserver placed(const View& view, Vec2 origin) {
  const Observer& observer = view.observer();
  return {observer, view.eye_moved() ? view.eye() + origin : observer.position, view.eye_moved()};
}

bool lists(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// Sets `members[i]` to whether the observer of `views[i]` is in the set.
void find_members(const ObserverSet& set, const Views& views, std::vector<bool>& members) {
  members.resize(views.size());
  for (std::size_t i = 0; i < views.size(); ++i) {
    members[i] = lists(set.teams, views[i]->observer().team);
  }
  for (const std::string& id : set.observer_ids) {
    if (const std::size_t index = index_of(views, id); index < views.size()) members[index] = true;
  }
}

bool holds_everyone(const ObserverSet& set, const Views& views) {
  thread_local std::vector<bool> members;
  find_members(set, views, members);
  return std::find(members.begin(), members.end(), false) == members.end();
}

Views members_of(const std::optional<ObserverSet>& set, const Views& views) {
  if (!set) return views;
  std::vector<bool> members;
  find_members(*set, views, members);
  Views chosen;
  for (std::size_t i = 0; i < views.size(); ++i) {
    if (members[i]) chosen.push_back(views[i]);
  }
  return chosen;
}

/// The set, sorted, without duplicates and without unknown ids.
ObserverSet tidied(ObserverSet set, const Views& views) {
  std::erase_if(set.observer_ids,
                [&](const auto& id) { return index_of(views, id) == views.size(); });
  for (std::vector<std::string>* names : {&set.teams, &set.observer_ids}) {
    std::sort(names->begin(), names->end());
    names->erase(std::unique(names->begin(), names->end()), names->end());
  }
  return set;
}

}  // namespace

Snapshot::Snapshot(Revision revision, ExposureDataPtr exposure_data, RenderContext render_context,
                   std::shared_ptr<const Views> known_crouched)
    : revision_(revision),
      exposure_data_(std::move(exposure_data)),
      render_context_(std::move(render_context)),
      known_crouched_(std::move(known_crouched)) {}

std::size_t Snapshot::observer_count() const { return visibility_field().views().size(); }

std::vector<PlacedObserver> Snapshot::observers() const {
  std::vector<PlacedObserver> all;
  all.reserve(observer_count());
  for (const auto& view : visibility_field().views())
    all.push_back(placed(*view, level().origin()));
  return all;
}

std::shared_ptr<const View> Snapshot::view_named(std::string_view id, Stance stance,
                                                 std::optional<double> time) const {
  const Views& all = views(stance);
  const std::size_t index = index_of(all, id);
  if (index == all.size()) throw NotFound(fmt::format("no observer '{}'", id));
  if (!time || !all[index]->observer().patrol) return all[index];
  Observer posed = all[index]->observer();
  const Keyframe pose = posed.patrol->pose_at(*time);
  posed.position = pose.position;
  posed.heading_degrees = pose.heading_degrees;
  return level_state().view_of(std::move(posed), level_state().effective(stance));
}

PlacedObserver Snapshot::observer(std::string_view id, Stance stance,
                                  std::optional<double> time) const {
  return placed(*view_named(id, stance, time), level().origin());
}

Ring Snapshot::visibility_polygon(std::string_view id, Stance stance,
                                  std::optional<double> time) const {
  const std::shared_ptr<const View> held = view_named(id, stance, time);
  const View& view = *held;
  Ring ring = view.rim(view.observer().range, kPolygonArcStep);
  if (view.full_turn()) {
    ring.pop_back();
  } else {
    ring.insert(ring.begin(), view.eye());
  }
  for (Vec2& point : ring) point = point + level().origin();
  return ring;
}

std::vector<Watcher> Snapshot::watchers(Vec2 center, const ObserverFilter& observer_filter) const {
  must::be_point(center, "");
  const Vec2 origin = level().origin();
  const double factor = overlay().visibility_factor(level().spec().bounds.nearest(center) - origin);
  const Views& all = views(observer_filter.stance);
  std::vector<bool> members;
  if (observer_filter.hide_from) find_members(*observer_filter.hide_from, all, members);
  const SightDisc disc =
      level_state().disc_anywhere(observer_filter.stance, observer_filter.sight_radius.value_or(0));
  std::vector<Watcher> found;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (observer_filter.hide_from && !members[i]) continue;
    const double visibility = factor * BodyView(*all[i], disc).visibility(center - origin);
    if (visibility > 0) found.push_back({all[i]->observer().id, visibility});
  }
  return found;
}

std::vector<std::string> Snapshot::warnings(const Profile& profile) const {
  UnmatchedNames names(visibility_field().views(), features());
  names.check(profile);
  return std::move(names).take();
}

Views Snapshot::views_of(const ObserverFilter& observer_filter,
                         const CancelCheck& cancelled) const {
  return members_of(observer_filter.hide_from, views(observer_filter.stance, cancelled));
}

ObserverFilter Snapshot::key_of(const ObserverFilter& observer_filter) const {
  const Views& everyone = visibility_field().views();
  ObserverFilter key{level_state().effective(observer_filter.stance)};
  if (observer_filter.hide_from && !holds_everyone(*observer_filter.hide_from, everyone)) {
    key.hide_from = tidied(*observer_filter.hide_from, everyone);
  }
  if (observer_filter.sight_radius)
    key.sight_radius = map_radius_for(*observer_filter.sight_radius);
  return key;
}

ExposureDataPtr Snapshot::exposure_data(const ObserverFilter& observer_filter,
                                        const CancelCheck& cancelled) const {
  const ObserverFilter key = key_of(observer_filter);
  if (key.stance == Stance::kStanding && !key.hide_from)
    render_context_.usual_radius->vote(key.sight_radius);
  return cached_exposure_data(key, cancelled);
}

ExposureDataPtr Snapshot::exposure_data_of_any_radius(const ObserverFilter& observer_filter,
                                                      const CancelCheck& cancelled) const {
  const ObserverFilter key = key_of(observer_filter);
  if (key.stance == Stance::kStanding && !key.hide_from) return exposure_data_;
  return cached_exposure_data(key, cancelled);
}

ExposureDataPtr Snapshot::cached_exposure_data(const ObserverFilter& key,
                                               const CancelCheck& cancelled) const {
  if (key == ObserverFilter{.sight_radius = exposure_data_->radius()}) return exposure_data_;
  return render_context_.cache->get(key, revision_.change, [&](const ExposureDataPtr& last) {
    const Views chosen = views_of(key, cancelled);
    if (last && last->level_state() == exposure_data_->level_state() &&
        last->visibility_field().views() == chosen)
      return last;
    return std::make_shared<const ExposureData>(
        exposure_data_->level_state(), chosen, key.sight_radius,
        last ? last.get() : exposure_data_.get(), *render_context_.renderer, cancelled);
  });
}

PredictedVisibility Snapshot::prediction(const ObserverFilter& observer_filter, double time_margin,
                                         const CancelCheck& cancelled) const {
  Views views = members_of(observer_filter.hide_from, visibility_field().views());
  std::shared_ptr<const Forecast> moving = take_movers(views, observer_filter, time_margin);
  if (!moving) return {exposure_data(observer_filter, cancelled)};
  ObserverSet still;
  for (const auto& view : views) still.observer_ids.push_back(view->observer().id);
  return {exposure_data({observer_filter.stance, std::move(still), observer_filter.sight_radius},
                        cancelled),
          std::move(moving)};
}

std::shared_ptr<const Forecast> Snapshot::forecast(const ObserverFilter& observer_filter,
                                                   double time_margin) const {
  Views views = members_of(observer_filter.hide_from, visibility_field().views());
  return take_movers(views, observer_filter, time_margin);
}

std::span<const ObserverBody> Snapshot::observer_bodies(bool timed) const {
  if (!timed) return visibility_field().bodies();
  return standing_bodies_.get([&] {
    Views standing = visibility_field().views();
    std::erase_if(standing, [](const auto& view) { return walks(view->observer()); });
    return bodies_of(standing);
  });
}

std::shared_ptr<const Forecast> Snapshot::take_movers(Views& views,
                                                      const ObserverFilter& observer_filter,
                                                      double time_margin) const {
  std::vector<Mover> movers;
  std::erase_if(views, [&](const auto& view) {
    std::optional<Mover> mover = mover_of(view->observer(), revision_.time, level_state());
    if (!mover) return false;
    movers.push_back(std::move(*mover));
    return true;
  });
  if (movers.empty()) return nullptr;
  const Forecast::Target target{map_radius_for(observer_filter.sight_radius.value_or(0)),
                                time_margin};
  return render_context_.forecasts->get(exposure_data_->level_state(),
                                        level_state().effective(observer_filter.stance), target,
                                        std::move(movers));
}

PredictedVisibility Snapshot::predict_from_belief(const ObserverFilter& observer_filter,
                                                  double time_margin, const Belief& belief,
                                                  bool timed, const ExposureDataPtr& before,
                                                  const CancelCheck& cancelled) const {
  const Stance stance = level_state().effective(observer_filter.stance);
  const bool same_level_state = before && before->level_state() == exposure_data_->level_state();
  Views lit = views_of(observer_filter, cancelled);
  std::erase_if(lit, [&](const auto& view) {
    const std::string& id = view->observer().id;
    return std::ranges::binary_search(belief.unseen, id) ||
           std::ranges::binary_search(belief.own, id);
  });
  for (std::size_t i = 0; i < belief.phantoms.size(); ++i) {
    Observer phantom = belief.phantoms[i];
    const std::optional<ObserverSet>& minded = observer_filter.hide_from;
    if (minded && !lists(minded->teams, phantom.team) && !lists(minded->observer_ids, phantom.id))
      continue;
    // Longer than any real id, so the two cannot clash.
    phantom.id = fmt::format("{:0{}}", i, limits::kIdBytes + 1);
    const auto known =
        same_level_state ? view_among(before->visibility_field().views(), phantom) : nullptr;
    throw_if_cancelled(cancelled);
    lit.push_back(known ? known : level_state().view_of(phantom, stance));
  }
  std::ranges::sort(lit, {},
                    [](const auto& view) { return std::string_view(view->observer().id); });
  Views still = lit;
  PredictedVisibility prediction{before, take_movers(still, observer_filter, time_margin)};
  if (timed) lit = std::move(still);
  if (!same_level_state || before->visibility_field().views() != lit) {
    prediction.still = std::make_shared<const ExposureData>(
        exposure_data_->level_state(), lit, key_of(observer_filter).sight_radius,
        before ? before.get() : exposure_data_.get(), *render_context_.renderer, cancelled);
  }
  return prediction;
}

const Views& Snapshot::views(Stance stance, const CancelCheck& cancelled) const {
  if (level_state().effective(stance) == Stance::kStanding) return visibility_field().views();
  return *crouched_.get([&] {
    const Views none;
    return std::make_shared<const Views>(crouched_views(level_state(), visibility_field().views(),
                                                        known_crouched_ ? *known_crouched_ : none,
                                                        cancelled));
  });
}

std::shared_ptr<const Views> Snapshot::crouched_views_past(const DirtyRegion& dirty_region) const {
  const std::shared_ptr<const Views>* made = crouched_.peek();
  const std::shared_ptr<const Views>& known = made != nullptr ? *made : known_crouched_;
  if (!known || dirty_region.empty()) return known;
  Views still_right = *known;
  std::erase_if(still_right, [&](const auto& view) { return dirty_region.reaches(*view); });
  return std::make_shared<const Views>(std::move(still_right));
}

}  // namespace skulk
