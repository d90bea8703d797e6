#pragma once

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "server/engine/core/cancel.hpp"
#include "server/engine/core/work.hpp"

namespace skulk {

/// Runs a function on a thread of its own, and pauses the function whenever it has spent the work
/// granted so far. So whether the job is done depends on the grants, and never on timing.
class SlicedJob final : private WorkMeter {
 public:
  /// The function reports its work to the meter, and polls the check.
  using Body = std::function<void(WorkMeter&, const CancelCheck&)>;

  SlicedJob(Body body, WorkUnits granted);
  /// Cancels the function, and waits for its next poll.
  ~SlicedJob() override;

  /// Does not wait.
  void grant(WorkUnits more);
  [[nodiscard]] WorkUnits granted() const { return granted_; }

  /// Waits until the function has used up its grants or ended, and returns whether it has ended.
  /// Throws Cancelled, which leaves the job running, and what the function threw. After such a
  /// failure, the next call runs the function again from its start.
  [[nodiscard]] bool finishes(const CancelCheck& cancelled);

 private:
  void run();
  void spend(WorkUnits units) override;

  const Body body_;
  std::mutex mutex_;
  std::condition_variable changed_;
  WorkUnits granted_;
  WorkUnits spent_ = 0;
  bool ended_ = false;
  bool run_again_ = false;
  std::exception_ptr failure_;
  std::atomic<bool> dropped_ = false;
  std::jthread thread_;
};

}  // namespace skulk
