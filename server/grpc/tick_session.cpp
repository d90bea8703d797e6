#include "server/grpc/tick_session.hpp"

#include <grpcpp/support/status_code_enum.h>

#include <optional>
#include <utility>

#include "server/api/batch.hpp"
#include "server/api/convert/crowd.hpp"
#include "server/api/convert/environment.hpp"
#include "server/api/convert/path.hpp"
#include "server/api/convert/visibility.hpp"
#include "server/api/item_errors.hpp"
#include "server/api/limits.hpp"
#include "server/registry/changes.hpp"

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

void look_at_points(const v1::TickRequest& frame, const Snapshot& snapshot,
                    const CancelCheck& cancelled, v1::TickResponse* reply) {
  for (int i = 0; i < frame.visibility_points_size(); ++i) {
    throw_if_cancelled(cancelled);
    v1::PointVisibility* visibility = reply->add_visibility();
    const Vec2 point = from_proto(frame.visibility_points(i));
    report(fault_of({"visibility_points", i}, [&] { write(snapshot.watchers(point), visibility); }),
           reply);
  }
}

}  // namespace

bool is_write(const v1::TickRequest& frame) {
  return frame.level_changes().ByteSizeLong() > 0 || frame.observer_changes().ByteSizeLong() > 0 ||
         frame.crowd_changes().ByteSizeLong() > 0 || frame.step_seconds() != 0;
}

void TickSession::answer(const v1::TickRequest& frame, v1::TickResponse* reply) {
  const LoadedPtr loaded = loaded_of(frame);
  const Limits& most = registry_.quota().limits();
  check_count(frame.queries_size(), most.batch, "queries");
  check_count(frame.deferrable_queries_size(), most.batch, "deferrable_queries");
  check_count(frame.probes_size(), most.batch, "probes");
  check_count(frame.tactics_size(), most.batch, "tactics");
  check_count(frame.visibility_points_size(), limits::kPoints, "visibility_points");
  within({"crowd_changes"}, [&] { check_counts(frame.crowd_changes(), most.agents); });

  SnapshotPtr snapshot = apply(frame, *loaded, registry_.quota(), cancelled_, reply);
  if (SnapshotPtr later = crowds_.play(frame, loaded, seen_event_, cancelled_, reply)) {
    snapshot = std::move(later);
    write(snapshot->revision(), reply->mutable_revision());
  }
  if (is_write(frame)) registry_.finish_write(*loaded, cancelled_, reply->mutable_write_status());
  if (reply->has_crowd_state()) seen_event_ = reply->crowd_state().last_event();
  revision_ = snapshot->revision();
  frame_ = frame.frame();
  reply->set_frame(frame_);

  plan_batch(*snapshot, frame.queries(), budget_of(frame, reply), cancelled_, reply,
             v1::TickResponse::kPathsFieldNumber);
  probe_batch(*snapshot, frame.probes(), cancelled_, reply->mutable_probe_results());
  tactics_batch(*snapshot, frame.tactics(), cancelled_, reply->mutable_tactical_results());
  look_at_points(frame, *snapshot, cancelled_, reply);
  deferred_.collect(reply->mutable_deferred_paths());
  deferred_.add(snapshot, frame.deferrable_queries());
}

bool TickSession::flush(v1::TickResponse* reply) {
  deferred_.wait(cancelled_);
  deferred_.collect(reply->mutable_deferred_paths());
  write(revision_, reply->mutable_revision());
  reply->set_frame(frame_);
  return !reply->deferred_paths().empty();
}

LoadedPtr TickSession::loaded_of(const v1::TickRequest& frame) {
  if (environment_id_.empty()) {
    require(!frame.environment_id().empty(), "environment_id");
    environment_id_ = frame.environment_id();
  } else if (!frame.environment_id().empty() && frame.environment_id() != environment_id_) {
    throw InvalidInput(
        "environment_id",
        fmt::format("must be unset or '{}', as in the stream's first message", environment_id_));
  }
  // Found anew for each frame, so that a stream never goes on in a world that is gone. The
  // stream's epoch and the frame's must both be the environment's.
  const std::uint64_t epoch = revision_.epoch != 0 ? revision_.epoch : frame.epoch();
  LoadedPtr loaded = registry_.find(environment_id_, epoch, cancelled_);
  if (frame.epoch() == 0 || frame.epoch() == loaded->epoch()) return loaded;
  throw StaleEpoch("epoch", fmt::format("is {}, but environment '{}' is in epoch {}", frame.epoch(),
                                        environment_id_, loaded->epoch()));
}

}  // namespace skulk::service
