#include "server/engine/world/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/engine/behaviour/belief.hpp"
#include "server/engine/timed/forecast.hpp"
#include "server/engine/visibility/resolution.hpp"
#include "server/engine/world/checks.hpp"
#include "server/engine/world/limits.hpp"
#include "server/engine/world/prospect.hpp"
#include "server/engine/world/roster.hpp"
#include "server/engine/world/shading_cache.hpp"
#include "server/engine/world/unmatched_names.hpp"

namespace skulk {
namespace {

constexpr double kPolygonArcStep = radians(2);

PlacedObserver placed(const View& view, Vec2 origin) {
  const Observer& observer = view.observer();
  return {observer, view.eye_moved() ? view.eye() + origin : observer.position, view.eye_moved()};
}

bool lists(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

/// Replaces `members` with a flag for each view.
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

/// In order, without repeats, and without ids that name no one.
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

Snapshot::Snapshot(Revision revision, ShadingPtr shading, Studio studio,
                   std::shared_ptr<const Views> known_crouched)
    : revision_(revision),
      shading_(std::move(shading)),
      studio_(std::move(studio)),
      known_crouched_(std::move(known_crouched)) {}

std::size_t Snapshot::observer_count() const { return lighting().views().size(); }

std::vector<PlacedObserver> Snapshot::observers() const {
  std::vector<PlacedObserver> all;
  all.reserve(observer_count());
  for (const auto& view : lighting().views()) all.push_back(placed(*view, level().origin()));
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
  return stage().view_of(std::move(posed), stage().effective(stance));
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

std::vector<Watcher> Snapshot::watchers(Vec2 center, const Outlook& outlook) const {
  must::be_point(center, "");
  const Vec2 origin = level().origin();
  const double factor = overlay().visibility_factor(level().spec().bounds.nearest(center) - origin);
  const Views& all = views(outlook.stance);
  std::vector<bool> members;
  if (outlook.hide_from) find_members(*outlook.hide_from, all, members);
  const SightDisc disc = stage().disc_anywhere(outlook.stance, outlook.sight_radius.value_or(0));
  std::vector<Watcher> found;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (outlook.hide_from && !members[i]) continue;
    const double visibility = factor * BodyView(*all[i], disc).visibility(center - origin);
    if (visibility > 0) found.push_back({all[i]->observer().id, visibility});
  }
  return found;
}

std::vector<std::string> Snapshot::warnings(const Profile& profile) const {
  UnmatchedNames names(lighting().views(), features());
  names.check(profile);
  return std::move(names).take();
}

Views Snapshot::views_of(const Outlook& outlook, const CancelCheck& cancelled) const {
  return members_of(outlook.hide_from, views(outlook.stance, cancelled));
}

Outlook Snapshot::key_of(const Outlook& outlook) const {
  const Views& everyone = lighting().views();
  Outlook key{stage().effective(outlook.stance)};
  if (outlook.hide_from && !holds_everyone(*outlook.hide_from, everyone)) {
    key.hide_from = tidied(*outlook.hide_from, everyone);
  }
  if (outlook.sight_radius) key.sight_radius = map_radius_for(*outlook.sight_radius);
  return key;
}

ShadingPtr Snapshot::shading(const Outlook& outlook, const CancelCheck& cancelled) const {
  const Outlook key = key_of(outlook);
  if (key.stance == Stance::kStanding && !key.hide_from)
    studio_.usual_radius->vote(key.sight_radius);
  return cached_shading(key, cancelled);
}

ShadingPtr Snapshot::shading_of_any_radius(const Outlook& outlook,
                                           const CancelCheck& cancelled) const {
  const Outlook key = key_of(outlook);
  if (key.stance == Stance::kStanding && !key.hide_from) return shading_;
  return cached_shading(key, cancelled);
}

ShadingPtr Snapshot::cached_shading(const Outlook& key, const CancelCheck& cancelled) const {
  if (key == Outlook{.sight_radius = shading_->radius()}) return shading_;
  return studio_.cache->get(key, revision_.change, [&](const ShadingPtr& last) {
    const Views chosen = views_of(key, cancelled);
    if (last && last->stage() == shading_->stage() && last->lighting().views() == chosen)
      return last;
    return std::make_shared<const Shading>(shading_->stage(), chosen, key.sight_radius,
                                           last ? last.get() : shading_.get(), *studio_.renderer);
  });
}

Prospect Snapshot::prospect(const Outlook& outlook, double time_margin,
                            const CancelCheck& cancelled) const {
  Views views = members_of(outlook.hide_from, lighting().views());
  std::shared_ptr<const Forecast> moving = take_movers(views, outlook, time_margin);
  if (!moving) return {shading(outlook, cancelled)};
  ObserverSet still;
  for (const auto& view : views) still.observer_ids.push_back(view->observer().id);
  return {shading({outlook.stance, std::move(still), outlook.sight_radius}, cancelled),
          std::move(moving)};
}

std::shared_ptr<const Forecast> Snapshot::forecast(const Outlook& outlook,
                                                   double time_margin) const {
  Views views = members_of(outlook.hide_from, lighting().views());
  return take_movers(views, outlook, time_margin);
}

std::shared_ptr<const Forecast> Snapshot::take_movers(Views& views, const Outlook& outlook,
                                                      double time_margin) const {
  std::vector<Mover> movers;
  std::erase_if(views, [&](const auto& view) {
    std::optional<Mover> mover = mover_of(view->observer(), revision_.time, stage());
    if (!mover) return false;
    movers.push_back(std::move(*mover));
    return true;
  });
  if (movers.empty()) return nullptr;
  const Forecast::Target target{map_radius_for(outlook.sight_radius.value_or(0)), time_margin};
  return studio_.forecasts->get(shading_->stage(), stage().effective(outlook.stance), target,
                                std::move(movers));
}

Prospect Snapshot::imagine(const Outlook& outlook, double time_margin, const Belief& belief,
                           bool timed, const ShadingPtr& before) const {
  const Stance stance = stage().effective(outlook.stance);
  const bool same_stage = before && before->stage() == shading_->stage();
  Views lit = views_of(outlook);
  std::erase_if(lit, [&](const auto& view) {
    const std::string& id = view->observer().id;
    return std::ranges::binary_search(belief.unseen, id) ||
           std::ranges::binary_search(belief.own, id);
  });
  for (std::size_t i = 0; i < belief.phantoms.size(); ++i) {
    Observer phantom = belief.phantoms[i];
    const std::optional<ObserverSet>& minded = outlook.hide_from;
    if (minded && !lists(minded->teams, phantom.team) && !lists(minded->observer_ids, phantom.id))
      continue;
    phantom.id = fmt::format("{:0{}}", i, limits::kIdBytes + 1);  // Longer than any real one.
    const auto known = same_stage ? view_among(before->lighting().views(), phantom) : nullptr;
    lit.push_back(known ? known : stage().view_of(std::move(phantom), stance));
  }
  std::ranges::sort(lit, {},
                    [](const auto& view) { return std::string_view(view->observer().id); });
  Views still = lit;
  Prospect prospect{before, take_movers(still, outlook, time_margin)};
  if (timed) lit = std::move(still);
  if (!same_stage || before->lighting().views() != lit) {
    prospect.still =
        std::make_shared<const Shading>(shading_->stage(), lit, key_of(outlook).sight_radius,
                                        before ? before.get() : shading_.get(), *studio_.renderer);
  }
  return prospect;
}

const Views& Snapshot::views(Stance stance, const CancelCheck& cancelled) const {
  if (stage().effective(stance) == Stance::kStanding) return lighting().views();
  return *crouched_.get([&] {
    const Views none;
    return std::make_shared<const Views>(crouched_views(
        stage(), lighting().views(), known_crouched_ ? *known_crouched_ : none, cancelled));
  });
}

std::shared_ptr<const Views> Snapshot::crouched_views_past(const Disturbance& disturbance) const {
  const std::shared_ptr<const Views>* made = crouched_.peek();
  const std::shared_ptr<const Views>& known = made != nullptr ? *made : known_crouched_;
  if (!known || disturbance.boxes.empty()) return known;
  Views still_right = *known;
  std::erase_if(still_right, [&](const auto& view) { return disturbance.reaches(*view); });
  return std::make_shared<const Views>(std::move(still_right));
}

}  // namespace skulk
