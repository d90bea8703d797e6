#include "server/api/frame.hpp"

#include <optional>

#include "server/api/batch.hpp"
#include "server/api/convert/crowd.hpp"
#include "server/api/convert/path.hpp"
#include "server/api/convert/visibility.hpp"
#include "server/api/item_errors.hpp"

namespace skulk::service {
namespace {

void report(const std::optional<Fault>& fault, v1::TickResponse* reply) {
  if (fault)
    write_error("", fault->item(), *fault, StatusCode::kInvalidArgument, reply->add_errors());
}

/// A bad budget is left out, like any other item.
Budget budget_of(const v1::TickRequest& frame, v1::TickResponse* reply) {
  Budget budget;
  report(fault_of({"budget"}, [&] { budget = from_proto(frame.budget()); }), reply);
  return budget;
}

void look_at_points(const v1::TickRequest& frame, const Snapshot& snapshot, ReplySize& size,
                    const CancelCheck& cancelled, v1::TickResponse* reply) {
  for (int i = 0; i < frame.visibility_points_size(); ++i) {
    throw_if_cancelled(cancelled);
    v1::PointVisibility* visibility = reply->add_visibility();
    const Vec2 point = from_proto(frame.visibility_points(i));
    report(fault_of({"visibility_points", i}, [&] { write(snapshot.watchers(point), visibility); }),
           reply);
    size.add(*visibility);
  }
}

}  // namespace

bool is_write(const v1::TickRequest& frame) {
  return frame.level_changes().ByteSizeLong() > 0 || frame.observer_changes().ByteSizeLong() > 0 ||
         frame.crowd_changes().ByteSizeLong() > 0 || frame.step_seconds() != 0;
}

void check_counts(const v1::TickRequest& frame, const Limits& most) {
  check_count(frame.queries_size(), most.batch, "queries");
  check_count(frame.deferrable_queries_size(), most.batch, "deferrable_queries");
  check_count(frame.probes_size(), most.batch, "probes");
  check_count(frame.tactics_size(), most.batch, "tactics");
  check_count(frame.visibility_points_size(), limits::kPoints, "visibility_points");
  within({"crowd_changes"}, [&] { check_counts(frame.crowd_changes(), most.agents); });
}

void answer_queries(const v1::TickRequest& frame, const Snapshot& snapshot, ReserveMemory reserve,
                    const CancelCheck& cancelled, v1::TickResponse* reply) {
  // The cheapest go first, since all share the budget.
  Batch batch(snapshot, budget_of(frame, reply), std::move(reserve), cancelled);
  batch.probe(frame.probes(), reply->mutable_probe_results());
  batch.plan(frame.queries(), reply, v1::TickResponse::kPathsFieldNumber);
  batch.run_tactics(frame.tactics(), reply->mutable_tactical_results());
  look_at_points(frame, snapshot, batch.size(), cancelled, reply);
}

}  // namespace skulk::service
