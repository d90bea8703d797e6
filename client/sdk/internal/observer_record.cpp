#include "client/sdk/internal/observer_record.hpp"

#include <algorithm>
#include <string_view>
#include <unordered_set>

namespace skulk::sdk {
namespace {

void delay(v1::Patrol& patrol, double seconds) {
  if (patrol.keyframes().empty()) patrol.set_start_time(patrol.start_time() + seconds);
  for (v1::Keyframe& keyframe : *patrol.mutable_keyframes()) {
    keyframe.set_time(keyframe.time() + seconds);
  }
}

}  // namespace

void ObserverRecord::Entry::replace(const v1::Observer* fresh, Stamp at) {
  if (at < replaced_at) return;
  replaced_at = at;
  if (fresh != nullptr) {
    observer = *fresh;
    removed.reset();
  } else {
    observer.reset();
    if (!removed) removed = Clock::now();
  }
  if (position_at <= at) move.clear_position();
  if (heading_at <= at) move.clear_heading_degrees();
  if (velocity_at <= at) move.clear_velocity();
  if (moved_at <= at) move.clear_id();
}

void ObserverRecord::Entry::amend(const v1::ObserverMove& change, Stamp at, double time) {
  if (at < replaced_at) return;
  if (!moved()) first_moved_time = time;
  move.set_id(change.id());
  moved_at = std::max(moved_at, at);
  if (change.has_position() && at >= position_at) {
    *move.mutable_position() = change.position();
    position_at = at;
  }
  if (change.has_heading_degrees() && at >= heading_at) {
    move.set_heading_degrees(change.heading_degrees());
    heading_at = at;
  }
  if (change.has_velocity() && at >= velocity_at) {
    *move.mutable_velocity() = change.velocity();
    velocity_at = at;
  }
}

void ObserverRecord::note(const v1::ObserverChanges& changes, const v1::Revision& revision,
                          double seconds_later) {
  const Stamp at{revision.epoch(), revision.change()};
  if (changes.clear()) {
    cleared_at_ = std::max(cleared_at_, at);
    for (auto& [id, entry] : entries_) entry.replace(nullptr, at);
  }
  const auto entry_of = [&](const std::string& id) -> Entry& {
    const auto [found, is_new] = entries_.try_emplace(id);
    if (is_new && at < cleared_at_) found->second.replace(nullptr, cleared_at_);
    return found->second;
  };
  for (const v1::Observer& observer : changes.set()) entry_of(observer.id()).replace(&observer, at);
  for (const v1::ObserverMove& move : changes.move()) {
    entry_of(move.id()).amend(move, at, revision.time() - seconds_later);
  }
  for (const std::string& id : changes.remove()) entry_of(id).replace(nullptr, at);
  if (entries_.size() > sweep_at_size_) forget_old_removals();
}

// A server that still answers this long after a removal has stored it.
void ObserverRecord::forget_old_removals() {
  const Clock::time_point long_ago = Clock::now() - std::chrono::minutes(1);
  std::erase_if(entries_, [&](const auto& item) {
    const Entry& entry = item.second;
    return entry.removed && *entry.removed < long_ago && !entry.moved();
  });
  sweep_at_size_ = 2 * entries_.size() + 1024;
}

ObserverRecord::Repair ObserverRecord::repair(const Observers& present, double now) const {
  std::unordered_set<std::string_view> there;
  for (const v1::Observer& observer : present) there.insert(observer.id());
  Repair repair;
  for (const auto& [id, entry] : entries_) {
    const v1::ObserverMove& move = entry.move;
    if (entry.observer) {
      v1::Observer& observer = *repair.first.add_set() = *entry.observer;
      if (!entry.moved()) continue;
      if (observer.has_patrol() && !(move.has_position() && move.has_heading_degrees())) {
        // So that the move finds it in the pose that it had then.
        delay(*observer.mutable_patrol(), now - entry.first_moved_time);
        *repair.then.add_move() = move;
        continue;
      }
      observer.clear_patrol();
      if (move.has_position()) *observer.mutable_position() = move.position();
      if (move.has_heading_degrees()) observer.set_heading_degrees(move.heading_degrees());
      if (move.has_velocity()) *observer.mutable_velocity() = move.velocity();
    } else if (!there.contains(id)) {
      if (entry.moved()) repair.complete = false;
    } else if (entry.moved()) {
      *repair.first.add_move() = move;
    } else {
      repair.first.add_remove(id);
    }
  }
  return repair;
}

}  // namespace skulk::sdk
