#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include "server/api/convert/geometry.hpp"
#include "server/engine/environment/snapshot.hpp"
#include "skulk/v1/tick.pb.h"

namespace skulk::service {

/// Plans one stream's deferrable queries in order, on a thread that starts with the first query.
/// Not thread-safe. The destructor abandons unfinished queries.
class DeferredPlanner {
 public:
  /// Never waits for planning. A query without an id, or past limits::kDeferredQueries unfinished
  /// ones, is finished at once as PATH_STATUS_INVALID_QUERY.
  void add(const SnapshotPtr& snapshot, const Repeated<v1::PathQuery>& queries);

  /// Waits until all queries are finished. Throws Cancelled.
  void wait(const CancelCheck& cancelled);

  /// Moves the finished answers to the empty `out`. Throws whatever stopped the planning thread.
  void collect(Repeated<v1::DeferredPath>* out);

 private:
  struct Job {
    SnapshotPtr snapshot;
    v1::PathQuery query;
    int index = 0;  ///< Index in the frame's list.
  };

  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<Job> unfinished_;  ///< The front one is being planned.
  Repeated<v1::DeferredPath> finished_;
  std::exception_ptr failure_;
  std::jthread thread_;  ///< Last, so that it is joined before other members are destroyed.
};

}  // namespace skulk::service
