#include "server/grpc/tick_session.hpp"

#include "server/api/convert/environment.hpp"
#include "server/api/frame.hpp"
#include "server/grpc/routing.hpp"

namespace skulk::service {

std::optional<QueueName> TickSession::route(const Message& request) {
  const auto& frame = static_cast<const v1::TickRequest&>(request);
  if (environment_id_.empty()) environment_id_ = frame.environment_id();
  require(!environment_id_.empty(), "environment_id");
  const bool writes = is_write(frame);
  return queue_for(call_, registry_, environment_id_, writes ? Access::kWrite : Access::kRead,
                   writes || frame.has_step_seconds() ? Work::kFrame : Work::kQuery);
}

Session::Next TickSession::answer(const Message& request, Message* reply) {
  play(static_cast<const v1::TickRequest&>(request), static_cast<v1::TickResponse*>(reply));
  return Next::kReplyAndRead;
}

void TickSession::play(const v1::TickRequest& frame, v1::TickResponse* reply) {
  const LoadedPtr loaded = loaded_of(frame);
  check_counts(frame, registry_.quota().limits());
  const SnapshotPtr snapshot = crowds_.play(frame, loaded, seen_event_, cancelled_, reply);
  if (is_write(frame)) registry_.finish_write(*loaded, cancelled_, reply->mutable_write_status());
  if (reply->has_crowd_state()) seen_event_ = reply->crowd_state().last_event();
  revision_ = snapshot->revision();
  frame_ = frame.frame();
  reply->set_frame(frame_);

  answer_queries(frame, *snapshot, registry_.quota().for_replies(), cancelled_, reply);
  deferred_.collect(reply->mutable_deferred_paths());
  deferred_.add(snapshot, frame.deferrable_queries());
}

bool TickSession::end(Message* reply) {
  auto* last = static_cast<v1::TickResponse*>(reply);
  deferred_.wait(cancelled_);
  deferred_.collect(last->mutable_deferred_paths());
  write(revision_, last->mutable_revision());
  last->set_frame(frame_);
  return !last->deferred_paths().empty();
}

LoadedPtr TickSession::loaded_of(const v1::TickRequest& frame) const {
  if (!frame.environment_id().empty() && frame.environment_id() != environment_id_) {
    throw InvalidInput(
        "environment_id",
        fmt::format("must be unset or '{}', as in the stream's first message", environment_id_));
  }
  // Look the environment up for each frame, so that a stream never outlives its world. The stream's
  // epoch and the frame's epoch must both match the environment's.
  const std::uint64_t epoch = revision_.epoch != 0 ? revision_.epoch : frame.epoch();
  LoadedPtr loaded = registry_.find(environment_id_, epoch, cancelled_);
  if (frame.epoch() == 0 || frame.epoch() == loaded->epoch()) return loaded;
  throw StaleEpoch("epoch", fmt::format("is {}, but environment '{}' is in epoch {}", frame.epoch(),
                                        environment_id_, loaded->epoch()));
}

}  // namespace skulk::service
