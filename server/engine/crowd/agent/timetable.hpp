#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace skulk {

class Archive;

/// The schedule of a timed path: the distance along the path at each time.
class Timetable {
 public:
  static constexpr double kShortestLead = 0.125;  ///< Seconds.

  struct Entry {
    double time = 0;
    double along = 0;
  };

  Timetable() = default;
  /// The entries are in order of time. The agent moves at a constant speed between them.
  explicit Timetable(std::vector<Entry> entries) : entries_(std::move(entries)) {}

  /// Whether the path is not timed.
  [[nodiscard]] bool empty() const { return entries_.empty(); }
  [[nodiscard]] double first_time() const { return entries_.front().time; }
  [[nodiscard]] double last_time() const { return entries_.back().time; }

  [[nodiscard]] double along_at(double time) const {
    const auto next = std::ranges::upper_bound(entries_, time, {}, &Entry::time);
    if (next == entries_.begin() || next == entries_.end()) {
      return next == entries_.end() ? entries_.back().along : next->along;
    }
    const Entry& last = next[-1];
    return std::lerp(last.along, next->along, (time - last.time) / (next->time - last.time));
  }

  /// The distance along the path `lead` seconds after `time`, but never past an unfinished wait.
  [[nodiscard]] double aim(double time, double lead) const {
    const double soon = time + std::min(lead, kShortestLead);
    auto entry = std::ranges::upper_bound(entries_, soon, {}, &Entry::time);
    for (; entry != entries_.end() && entry != entries_.begin() && entry[-1].time < time + lead;
         ++entry) {
      if (entry[-1].along == entry->along) return entry->along;
    }
    return along_at(time + lead);
  }

  /// When a wait or the path's end is reached at exactly this distance. Unset if there is none.
  [[nodiscard]] std::optional<double> stop_time(double along) const {
    const auto entry = std::ranges::lower_bound(entries_, along, {}, &Entry::along);
    const bool stops = entry != entries_.end() && entry->along == along &&
                       (entry + 1 == entries_.end() || entry[1].along == along);
    return stops ? std::optional(entry->time) : std::nullopt;
  }

  [[nodiscard]] bool waits_after(double time) const {
    return std::ranges::adjacent_find(entries_, [&](const Entry& a, const Entry& b) {
             return a.along == b.along && b.time > std::max(a.time, time);
           }) != entries_.end();
  }

  void serialize(Archive& archive);

 private:
  std::vector<Entry> entries_;
};

}  // namespace skulk
