#include "server/grpc/deferred_planner.hpp"

#include <utility>

#include "server/api/batch.hpp"
#include "server/api/convert/environment.hpp"
#include "server/api/convert/path.hpp"
#include "server/api/limits.hpp"
#include "server/engine/core/priority.hpp"
#include "server/engine/core/wait.hpp"

namespace skulk::service {
namespace {

constexpr std::string_view kField = "deferrable_queries";

}  // namespace

void DeferredPlanner::add(const SnapshotPtr& snapshot, const Repeated<v1::PathQuery>& queries) {
  if (queries.empty()) return;
  const std::scoped_lock lock(mutex_);
  const auto refuse = [&](const v1::PathQuery& query, const Fault& fault) {
    v1::DeferredPath* answer = finished_.Add();
    write(snapshot->revision(), answer->mutable_revision());
    write_refusal(query.id(), fault, answer->mutable_path());
  };
  for (int i = 0; i < queries.size(); ++i) {
    if (queries[i].id().empty()) {
      refuse(queries[i], {fmt::format("{}[{}].id", kField, i), "is required"});
    } else if (unfinished_.size() >= limits::kDeferredQueries) {
      refuse(queries[i],
             {fmt::format("{}[{}]", kField, i),
              fmt::format("{} are unfinished, which is the limit", limits::kDeferredQueries)});
    } else {
      unfinished_.push_back({snapshot, queries[i], i});
    }
  }
  if (!thread_.joinable()) {
    thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
  }
  changed_.notify_all();
}

void DeferredPlanner::wait(const CancelCheck& cancelled) {
  std::unique_lock lock(mutex_);
  wait_until(changed_, lock, cancelled, [&] { return unfinished_.empty() || failure_; });
}

void DeferredPlanner::collect(Repeated<v1::DeferredPath>* out) {
  const std::scoped_lock lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  out->Swap(&finished_);
}

void DeferredPlanner::work(const std::stop_token& stop) {
  lower_priority();
  const CancelCheck stopped = [&stop] { return stop.stop_requested(); };
  try {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !unfinished_.empty(); })) {
      Job job = std::move(unfinished_.front());
      lock.unlock();
      v1::DeferredPath answer;
      write(job.snapshot->revision(), answer.mutable_revision());
      plan_item(*job.snapshot, job.query, {kField, job.index}, {}, stopped, answer.mutable_path());
      job = {};  // May free a whole revision, so it is done outside the lock.
      lock.lock();
      finished_.Add(std::move(answer));
      unfinished_.pop_front();
      changed_.notify_all();
    }
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::current_exception();
    changed_.notify_all();
  }
}

}  // namespace skulk::service
