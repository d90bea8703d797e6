#include "server/engine/environment/observer_edit.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/core/parallel.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk {
namespace {

bool is_posed_for(const Observer& observer, double time) {
  if (!observer.patrol) return true;
  return observer.patrol->pose_at(time) ==
         Keyframe{time, observer.position, observer.heading_degrees};
}

Observer posed_for(Observer observer, double time) {
  if (observer.patrol) {
    const Keyframe pose = observer.patrol->pose_at(time);
    observer.position = pose.position;
    observer.heading_degrees = pose.heading_degrees;
  }
  return observer;
}

template <typename Cast>
void cast_views(std::size_t count, const CancelCheck& cancelled, const Cast& cast) {
  if (count == 0) return;
  parallel_for(count, [&](std::size_t i) {
    if (i % 64 == 0) throw_if_cancelled(cancelled);
    cast(i);
  });
}

/// Recasts the views in the dirty region. An unchanged view is kept, so it is not drawn again.
void refresh(Views& views, const LevelState& level_state, const DirtyRegion& dirty_region,
             const CancelCheck& cancelled) {
  if (dirty_region.empty()) return;
  cast_views(views.size(), cancelled, [&](std::size_t i) {
    if (!dirty_region.reaches(*views[i])) return;
    auto view = level_state.view_of(views[i]->observer(), Stance::kStanding);
    if (!view->same_as(*views[i])) views[i] = std::move(view);
  });
}

}  // namespace

ObserverEdit::ObserverEdit(const Views& before, double time, const ObserverChanges& changes,
                           std::string_view set_name, std::vector<RefusedChange>* refused)
    : before_(before),
      time_(time),
      clear_(changes.clear),
      set_name_(set_name),
      list_("observer",
            [this](std::string_view id) -> const Observer* {
              const std::size_t index = index_of(before_, id);
              return clear_ || index == before_.size() ? nullptr : &before_[index]->observer();
            },
            {refused}) {
  must::be_few(changes.set.size(), limits::kObservers, set_name, "observers");
  Refusals{refused}.attempt([&] {
    if (!changes.time) return;
    validate_time(*changes.time);
    clock_moved_ = std::exchange(time_, *changes.time) != *changes.time;
  });
  list_.set(set_name, changes.set, [&](const Observer& given) { return posed_for(given, time_); });
  list_.amend("move", changes.move, [&](const ObserverMove& move, Observer& observer) {
    observer = posed_for(std::move(observer), time_);
    apply_move(move, observer);
    observer.velocity = move.velocity.value_or(observer.velocity);
    observer.patrol.reset();
  });
  list_.remove("remove", changes.remove);
}

Views ObserverEdit::views(const LevelState& level_state, const DirtyRegion& dirty_region,
                          const CancelCheck& cancelled) {
  std::vector<bool> stays(before_.size(), !clear_);
  std::vector<Observer*> fresh;
  for (ItemEdit<Observer>& edit : list_.edits()) {
    if (edit.before != nullptr) stays[index_of(before_, edit.before->id)] = false;
    if (!edit.after) continue;
    if (clear_ && view_among(before_, *edit.after)) {
      stays[index_of(before_, edit.after->id)] = true;
    } else {
      fresh.push_back(&*edit.after);
    }
  }
  std::vector<Observer> walkers;
  Views views;
  views.reserve(before_.size() + fresh.size());
  for (std::size_t i = 0; i < before_.size(); ++i) {
    if (!stays[i]) continue;
    const Observer& observer = before_[i]->observer();
    if (!clock_moved_ || is_posed_for(observer, time_)) {
      views.push_back(before_[i]);
    } else {
      walkers.push_back(posed_for(observer, time_));
    }
  }
  const std::size_t kept = views.size();
  edited_ = !fresh.empty() || kept + walkers.size() != before_.size();
  for (Observer& walker : walkers) fresh.push_back(&walker);
  must::be_few(kept + fresh.size(), limits::kObservers, set_name_, "observers");
  refresh(views, level_state, dirty_region, cancelled);

  views.resize(kept + fresh.size());
  cast_views(fresh.size(), cancelled, [&](std::size_t i) {
    views[kept + i] = level_state.view_of(std::move(*fresh[i]), Stance::kStanding);
  });
  const auto by_id = [](const auto& a, const auto& b) {
    return a->observer().id < b->observer().id;
  };
  const auto first_fresh = views.end() - std::ssize(fresh);
  std::sort(first_fresh, views.end(), by_id);
  std::inplace_merge(views.begin(), first_fresh, views.end(), by_id);
  return views;
}

Views crouched_views(const LevelState& level_state, const Views& standing, const Views& known,
                     const CancelCheck& cancelled) {
  Views views(standing.size());
  cast_views(views.size(), cancelled, [&](std::size_t i) {
    const Observer& observer = standing[i]->observer();
    views[i] = view_among(known, observer);
    if (!views[i]) views[i] = level_state.view_of(observer, Stance::kCrouched);
  });
  return views;
}

}  // namespace skulk
