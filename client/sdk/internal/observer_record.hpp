#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>

#include "skulk/v1/observer.pb.h"

namespace skulk::sdk {

/// What one handle has told the server about observers. Each value keeps the revision that gave it,
/// so changes may be noted in any order. Not thread-safe.
class ObserverRecord {
 public:
  using Observers = google::protobuf::RepeatedPtrField<v1::Observer>;

  /// Changes that make a server agree with the record, and touch no observer that it does not name.
  struct Repair {
    v1::ObserverChanges first;
    v1::ObserverChanges then;  ///< Moves that keep a part of the pose of a patrol in `first`.
    bool complete = true;      ///< The server has each observer that was only moved.
  };

  /// `revision` is of `seconds_later` on the clock. Cost: linear in the changes, and for `clear` in
  /// the record.
  void note(const v1::ObserverChanges& changes, const v1::Revision& revision,
            double seconds_later = 0);

  [[nodiscard]] bool empty() const { return entries_.empty() && cleared_at_ == Stamp(); }

  /// For a server that has the observers `present`, and whose clock shows `now`.
  [[nodiscard]] Repair repair(const Observers& present, double now) const;

 private:
  using Stamp = std::pair<std::uint64_t, std::uint64_t>;  ///< Epoch and change.
  using Clock = std::chrono::steady_clock;

  struct Entry {
    std::optional<v1::Observer> observer;  ///< As it was set. Unset: removed, or only moved.
    std::optional<Clock::time_point> removed;
    v1::ObserverMove move;  ///< The moves since, as one.
    Stamp replaced_at, moved_at, position_at, heading_at, velocity_at;
    double first_moved_time = 0;  ///< On the clock: when it left its patrol.

    [[nodiscard]] bool moved() const { return !move.id().empty(); }
    void replace(const v1::Observer* fresh, Stamp at);
    void amend(const v1::ObserverMove& change, Stamp at, double time);
  };

  void forget_old_removals();

  std::unordered_map<std::string, Entry> entries_;
  Stamp cleared_at_;
  std::size_t sweep_at_size_ = 0;
};

}  // namespace skulk::sdk
