#pragma once

#include <deque>
#include <set>

#include "server/engine/crowd/spec/member_spec.hpp"

namespace skulk {

class Archive;

/// Rate-limits the expensive queries of behaviour trees, first come first served.
class QueryScheduler {
 public:
  /// Sets the number of queries that may run. The agents that have waited longest are granted one
  /// each, for their next tick.
  void refill(std::size_t questions) {
    for (left_ = questions; left_ > 0 && !queue_.empty(); --left_) {
      waiting_.erase(queue_.front());
      granted_.insert(queue_.front());
      queue_.pop_front();
    }
  }

  /// Whether the agent may run a query now. If not, the agent joins the queue.
  [[nodiscard]] bool admits(Handle asker) {
    if (granted_.erase(asker) > 0) return true;
    if (left_ > 0) return left_-- > 0;
    if (waiting_.insert(asker).second) queue_.push_back(asker);
    return false;
  }

  /// What an agent's tick can use up.
  struct Allowance {
    std::size_t left = 0;
    bool is_granted = false;
  };
  [[nodiscard]] Allowance allowance_of(Handle asker) const {
    return {left_, granted_.contains(asker)};
  }
  /// Undoes a cancelled tick. The agent keeps any place that it took in the queue.
  void restore(Handle asker, const Allowance& allowance) {
    left_ = allowance.left;
    if (allowance.is_granted) granted_.insert(asker);
  }

  /// Call after an agent's tick. An unused grant is lost.
  void dismiss(Handle asker) { granted_.erase(asker); }

  void serialize(Archive& archive);

 private:
  std::size_t left_ = 0;
  std::deque<Handle> queue_;
  std::set<Handle> waiting_, granted_;
};

}  // namespace skulk
