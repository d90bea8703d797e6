#pragma once

#include <algorithm>
#include <optional>

#include "skulk/v1/revision.pb.h"

namespace skulk::sdk {

/// What one handle knows of an environment's clock. It drives the clock from when it sets or
/// advances it until a reply shows a time that it did not bring about. Not thread-safe.
class ClockRecord {
 public:
  /// Goes on from a revision of a new epoch.
  void begin(const v1::Revision& first) {
    drives_ = drives_ && first.time() == time_;
    time_ = least_ = most_ = first.time();
    unanswered_ = 0;
    moves_patrols_ = false;
  }

  /// A step is about to be sent. It may act though its reply never comes.
  void expect_step(double seconds) {
    if (!(seconds > 0)) return;
    drives_ = true;
    unanswered_ += seconds;
  }

  /// The reply to a call of its own that has set the clock, or advanced it by `seconds`.
  void made(const v1::Revision& revision, double seconds) {
    drives_ = true;
    time_ = revision.time();
    least_ = std::min(least_, time_ - seconds);
    most_ = std::max(most_, time_);
    unanswered_ = std::max(unanswered_ - seconds, 0.0);
  }

  /// Any reply.
  void saw(const v1::Revision& revision) {
    moves_patrols_ = moves_patrols_ || revision.clock_change() > 0;
    drives_ = drives_ && is_its_own(revision.time());
    if (!drives_) time_ = least_ = most_ = revision.time();
  }

  [[nodiscard]] bool drives() const { return drives_; }
  /// False if another client's clock has been moving observers.
  [[nodiscard]] bool can_vouch() const { return drives_ || !moves_patrols_; }
  /// The last that it made, or else saw.
  [[nodiscard]] double time() const { return time_; }

  /// The time to set on a server that shows `present`. Unset if that is right, or another's doing.
  [[nodiscard]] std::optional<double> repair(double present) const {
    if (!drives_ || present == time_ || !is_its_own(present)) return std::nullopt;
    return time_;
  }

 private:
  [[nodiscard]] bool is_its_own(double time) const {
    constexpr double kRounding = 1e-4;  // Of sums of steps.
    return time >= least_ - kRounding && time <= most_ + unanswered_ + kRounding;
  }

  bool drives_ = false;
  bool moves_patrols_ = false;
  double time_ = 0;
  double least_ = 0, most_ = 0;  ///< Of the times since it began to drive.
  double unanswered_ = 0;        ///< Seconds of steps that have had no reply.
};

}  // namespace skulk::sdk
