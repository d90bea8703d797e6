#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <string>

#include "server/engine/core/cancel.hpp"
#include "server/gate/status.hpp"

namespace skulk::gate {

/// Admission control. Running work holds one of a limited number of turns. Other work waits in a
/// named queue, such as that of one environment's queries.
///
/// Each queue is first come first served, and may hold only some of the turns. A free turn goes to
/// the queue that holds the fewest, and round robin among equals. When too much work waits, the
/// longest queue loses its newest. Thread-safe.
class Admission {
 public:
  using Deadline = std::chrono::system_clock::time_point;
  class Stream;

  /// Whether the work has been admitted before.
  enum class Claim {
    kNew,
    kResumed,  ///< The work gave its turn back for a while, and is never refused another.
  };

  struct Options {
    Load most;
    /// New work may not queue while the process uses more, since queued work keeps its request in
    /// memory. 0: no limit.
    std::size_t memory_bytes = 0;
    std::size_t turns_per_queue = 1;
    std::size_t waiters_per_queue = SIZE_MAX;
  };

  /// One request for a turn.
  struct Waiter {
    std::string queue;
    bool alone = false;  ///< The queue gets one turn, since its work all needs one lock.
    Claim claim = Claim::kNew;
    /// Called under the admission's lock, when the waiter gets a turn or else is shed.
    std::function<void(bool has_turn)> wake;
  };

  explicit Admission(const Options& options) : options_(options) {}

  /// Returns true with a turn. Otherwise the waiter is queued, and must stay alive until it is
  /// woken or withdrawn. Throws Overloaded, and Unavailable once closed. Cost: one lock, if a turn
  /// is free.
  [[nodiscard]] bool take_turn_or_queue(Waiter& waiter);
  /// Returns false if the waiter has been woken already.
  [[nodiscard]] bool withdraw(Waiter& waiter);
  /// The error for a waiter that is shed.
  [[nodiscard]] Overloaded too_many_waiters() const;

  /// Blocks until the waiter has a turn, and returns the seconds that took. Also throws Cancelled,
  /// if the caller gives up or `deadline` passes in the queue.
  double take_turn(Waiter waiter, Deadline deadline, const CancelCheck& cancelled);
  void give_turn_back(const std::string& queue_name);

  /// Refuses all new work from now on, and interrupts the streams that are idle.
  void close();
  /// Interrupts every stream, whatever it is doing, and sheds every waiter.
  void interrupt_all();
  /// Returns whether all work and streams ended within `patience`.
  [[nodiscard]] bool wait_until_empty(std::chrono::duration<double> patience);

  [[nodiscard]] Load load() const;

 private:
  struct Queue {
    std::size_t running = 0;
    std::list<Waiter*> waiters;
    std::uint64_t ticket = 0;  ///< Drawn when the first waiter came to the front.
  };
  using Queues = std::map<std::string, Queue>;

  void refuse_if_closed() const;
  [[nodiscard]] bool has_room(const Queue& queue, const Waiter& waiter) const {
    return queue.running < (waiter.alone ? 1 : options_.turns_per_queue);
  }
  /// Makes room for one more waiter in a queue of this length. Throws Overloaded.
  void make_room(std::size_t length);
  void end_turn(Queues::iterator queue);
  void drop_if_unused(Queues::iterator queue);
  void tell_if_closed();

  const Options options_;
  mutable std::mutex mutex_;
  std::condition_variable emptier_;
  std::size_t running_ = 0;
  std::size_t waiting_ = 0;
  std::uint64_t tickets_ = 0;
  Queues queues_;  ///< Those with running or waiting work.
  std::list<Stream*> streams_;
  bool closed_ = false;
};

/// Counts one open stream, which uses memory even while it holds no turn.
class Admission::Stream {
 public:
  /// `interrupt` makes the stream's reads and writes fail. It runs on another thread, and must not
  /// block. Throws LimitExceeded, and Unavailable once closed.
  Stream(Admission& admission, std::function<void()> interrupt);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  /// A stream is idle while it waits for its client's next message, or only watches. Throws
  /// Unavailable once closed, so a message that races with the interruption is never acted on.
  void set_idle(bool idle);

 private:
  friend Admission;

  Admission& admission_;
  std::function<void()> interrupt_;
  std::list<Stream*>::iterator place_;
  bool idle_ = false;
};

/// The error message for a call that the server's shutdown ends.
inline constexpr const char* kStopping = "the server is stopping";

}  // namespace skulk::gate
