#include "server/registry/live_crowd.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace skulk::service {

LiveCrowd::Lock LiveCrowd::lock(const CancelCheck& cancelled) {
  line_.take_turn({.claim = gate::Admission::Claim::kResumed}, gate::Admission::Deadline::max(),
                  cancelled);
  Lock held(&line_);
  if (in_mid_step_)
    take_step(cancelled, [&](const CancelCheck& stop) { world_.crowd().finish_step(stop); });
  return held;
}

bool LiveCrowd::wait_past(std::uint64_t seen, std::chrono::milliseconds patience) {
  std::unique_lock lock(news_mutex_);
  return news_.wait_for(lock, patience, [&] { return version_ > seen; });
}

void LiveCrowd::update(const Snapshot& snapshot, const CrowdChanges& changes,
                       const MemoryBudget::Reservation& reservation,
                       std::vector<RefusedChange>* refused) {
  const double rate_before = world_.crowd().settings().steps_per_second;
  world_.crowd().update(snapshot, changes, refused);
  keep_for_fields(changes, reservation, refused);
  if (world_.crowd().settings().steps_per_second != rate_before) ++pace_version_;
  size_ = world_.crowd().size();
  bytes_ = world_.crowd().bytes();
  used_ = true;
  paced_ = world_.crowd().settings().steps_per_second > 0;
  announce();
  if (!changes.set_agents.empty() || !changes.set_bodies.empty()) naming_version_ = version_;
}

void LiveCrowd::keep_time(const Snapshot& snapshot) {
  if (world_.crowd().keep_time(snapshot)) announce();
}

SnapshotPtr LiveCrowd::step(double seconds, const ObserverWriter& writer,
                            const std::function<void()>& begun, const CancelCheck& cancelled) {
  keep_time(*world_.snapshot());
  const auto note_start = [&] {
    used_ = true;
    announce();
    if (begun) begun();
  };
  SnapshotPtr after;
  take_step(cancelled, [&](const CancelCheck& stop) {
    after = world_.step(seconds, writer, note_start, stop);
  });
  return after;
}

void LiveCrowd::take_step(const CancelCheck& cancelled,
                          const std::function<void(const CancelCheck&)>& advance) {
  try {
    advance([&] { return !open_ || (cancelled && cancelled()); });
  } catch (const Cancelled&) {
    in_mid_step_ = world_.crowd().in_mid_step();
    if (!open_) throw Unavailable(fmt::format("environment '{}' has just left this server", id()));
    throw;
  } catch (...) {
    in_mid_step_ = false;
    throw;
  }
  in_mid_step_ = false;
  std::erase_if(unsolved_fields_,
                [&](const auto& field) { return !world_.crowd().is_unsolved(field.first); });
}

std::shared_ptr<const CrowdState> LiveCrowd::state() {
  if (!state_) state_ = std::make_shared<const CrowdState>(world_.crowd().state());
  return state_;
}

void LiveCrowd::keep_for_fields(const CrowdChanges& changes,
                                const MemoryBudget::Reservation& reservation,
                                const std::vector<RefusedChange>* refused) {
  const auto was_taken = [&](std::string_view list, const std::string& id) {
    return refused == nullptr || std::ranges::none_of(*refused, [&](const RefusedChange& item) {
             return item.id == id && item.fault.list() == list;
           });
  };
  if (changes.clear) unsolved_fields_.clear();
  for (const FieldSpec& field : changes.set_fields) {
    if (was_taken("set_fields", field.id)) unsolved_fields_[field.id] = reservation;
  }
  for (const std::string& id : changes.remove_fields) {
    if (was_taken("remove_fields", id)) unsolved_fields_.erase(id);
  }
}

void LiveCrowd::announce() {
  state_.reset();
  {
    const std::scoped_lock lock(news_mutex_);
    ++version_;
  }
  news_.notify_all();
}

}  // namespace skulk::service
