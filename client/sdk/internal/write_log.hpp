#pragma once

#include <compare>
#include <cstdint>
#include <deque>
#include <vector>

#include "skulk/v1/environment.pb.h"
#include "skulk/v1/tick.pb.h"

namespace skulk::sdk {

/// A write's place in the order of all writes to an environment.
struct Position {
  std::uint64_t epoch = 0;
  std::uint64_t sequence = 0;

  friend auto operator<=>(const Position&, const Position&) = default;
};

/// The outcome of a write, taken from its reply.
struct WriteOutcome {
  template <class Reply>
  explicit WriteOutcome(const Reply& reply) {
    if constexpr (requires { reply.members(); }) members = reply.members_size();
    if constexpr (requires { reply.errors(); }) {
      for (const v1::ItemError& error : reply.errors()) {
        if (error.item().starts_with("observer_changes.move")) ++refused_moves;
      }
    }
  }

  int members = 0;        ///< How many agents and bodies the write set.
  int refused_moves = 0;  ///< How many moves of observers were refused.
};

/// The acknowledged writes of one handle that no checkpoint is known to hold. Not thread-safe.
class WriteLog {
 public:
  /// Beyond this size the oldest writes are dropped, and a restore that needs them fails.
  static constexpr std::size_t kMostBytes = std::size_t{64} << 20;

  struct Write {
    Position position;
    v1::TickRequest frame;  ///< The write's request id, changes and step.
    WriteOutcome outcome;
    std::size_t bytes = frame.ByteSizeLong();
  };

  /// Replies may come in any order.
  void add(Write write);

  /// Drops the writes that a checkpoint at this position holds.
  void drop_through(Position position);
  /// Restores the order after resent writes have got new positions.
  void sort();

  /// The writes that an environment may lack, in order. `epoch` is the last epoch in which the
  /// handle was in sync. Throws FAILED_PRECONDITION if a missing write has been dropped.
  [[nodiscard]] std::vector<Write*> missing_from(const v1::EnvironmentSummary& summary,
                                                 std::uint64_t epoch);

 private:
  std::deque<Write> writes_;
  std::size_t bytes_ = 0;
  Position dropped_;     ///< The last write that was dropped because a checkpoint held it.
  Position overflowed_;  ///< The last write that was dropped for lack of room.
};

}  // namespace skulk::sdk
