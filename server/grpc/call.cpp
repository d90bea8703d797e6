#include "server/grpc/call.hpp"

#include <grpc/grpc.h>
#include <grpcpp/server_context.h>
#include <spdlog/spdlog.h>

#include <chrono>
#include <string>
#include <string_view>
#include <utility>

#include "server/api/status_code.hpp"
#include "server/engine/core/error.hpp"
#include "server/grpc/transport.hpp"

namespace skulk::service {
namespace {

/// A message may quote an id of any length, and a client drops a status whose header passes 8 KiB.
std::string shortened(std::string_view message) {
  std::size_t size = 1000;
  if (message.size() <= size) return std::string(message);
  while (size > 0 && (message[size] & 0xC0) == 0x80) --size;  // Keeps a UTF-8 character whole.
  return std::string(message.substr(0, size)) + "...";
}

grpc::Status status_for(const std::exception& error, const gate::Gate& gate,
                        const grpc::ServerContext& context) {
  const auto code = static_cast<grpc::StatusCode>(code_of(error));
  if (code == grpc::CANCELLED) {
    if (std::chrono::system_clock::now() >= context.deadline()) {
      return {grpc::DEADLINE_EXCEEDED, error.what()};
    }
    if (gate.out_of_time) return {grpc::UNAVAILABLE, gate::kStopping};
  }
  return {code, shortened(error.what())};
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

Call::Call(gate::Gate& gate, grpc::ServerContext& context, CallKind kind, CancelCheck cancelled,
           Writer writer)
    : gate_(gate),
      context_(context),
      kind_(kind),
      cancelled_(std::move(cancelled)),
      writer_(std::move(writer)),
      rights_(gate.tokens.rights_of(header("authorization"))) {
  if (kind != CallKind::kUnary) {
    // TryCancel would say CANCELLED, which tells a client not to try elsewhere.
    stream_.emplace(gate.admission, [call = context.c_call()] {
      grpc_call_cancel_with_status(call, GRPC_STATUS_UNAVAILABLE, gate::kStopping, nullptr);
    });
  }
}

bool Call::enter_or_queue(const QueueName& queue, std::function<void()> wake) {
  waiter_ = {std::string(1, static_cast<char>(queue.work)).append(queue.environment_id),
             queue.work == Work::kChange || queue.work == Work::kCrowd};
  queued_at_ = std::chrono::steady_clock::now();
  waiter_.wake = [this, wake = std::move(wake)](bool has_turn) {
    has_turn_ = has_turn;
    wake();
  };
  if (!gate_.admission.take_turn_or_queue(waiter_)) return false;
  gate_.metrics.count_wait(0);
  return has_turn_ = true;
}

void Call::resume() {
  std::ignore = withdraw();  // Waits until `wake` has returned.
  throw_if_cancelled(cancelled_);
  if (!has_turn_) throw gate_.admission.too_many_waiters();
  gate_.metrics.count_wait(seconds_since(queued_at_));
}

void Call::authorize(std::string_view environment_id, Access access) const {
  if (rights_.allow(environment_id, access)) return;
  throw PermissionDenied(fmt::format("the token may not {} environment '{}'",
                                     access == Access::kWrite ? "change" : "read", environment_id));
}

bool Call::may_read(std::string_view environment_id) const {
  return rights_.allow(environment_id, Access::kRead);
}

std::string_view Call::header(std::string_view name) const { return header_of(context_, name); }

void Call::await_frame() { stream_->set_idle(true); }

void Call::begin_frame() {
  stream_->set_idle(false);
  frame_read_ = std::chrono::steady_clock::now();
  rights_ = gate_.tokens.rights_of(header("authorization"));
}

void Call::end_frame(bool has_reply) {
  if (has_reply) gate_.metrics.count_frame(seconds_since(frame_read_));
  give_turn_back();
}

void Call::write(const google::protobuf::Message& message) {
  give_turn_back();
  if (!writer_(message)) throw Cancelled();
  if (kind_ != CallKind::kParts) return;
  gate_.admission.take_turn({waiter_.queue, waiter_.alone, gate::Admission::Claim::kResumed},
                            context_.deadline(), cancelled_);
  has_turn_ = true;
}

void Call::linger() {
  give_turn_back();
  stream_->set_idle(true);
  throw_if_cancelled(cancelled_);
  rights_ = gate_.tokens.rights_of(header("authorization"));
}

void Call::give_turn_back() {
  if (std::exchange(has_turn_, false)) gate_.admission.give_turn_back(waiter_.queue);
}

grpc::Status conclude(gate::Gate& gate, grpc::ServerContext& context, std::string_view method,
                      std::chrono::steady_clock::time_point start,
                      const std::exception_ptr& failure) {
  grpc::Status status;
  try {
    if (failure) std::rethrow_exception(failure);
  } catch (const std::exception& error) {
    status = status_for(error, gate, context);
    if (dynamic_cast<const Overloaded*>(&error) != nullptr) {
      context.AddTrailingMetadata("skulk-overloaded", "true");
    }
    if (const auto* known = dynamic_cast<const Error*>(&error);
        known != nullptr && !known->fault().field.empty()) {
      context.AddTrailingMetadata("skulk-field", shortened(known->fault().field));
      context.AddTrailingMetadata("skulk-reason-bin", shortened(known->fault().reason));
    }
    const bool ours = status.error_code() == grpc::INTERNAL;
    spdlog::log(ours ? spdlog::level::err : spdlog::level::debug, "{} from {} failed: {:?}", method,
                context.peer(), status.error_message());
  }
  gate.metrics.count_call(method, status.error_code(), seconds_since(start));
  return status;
}

}  // namespace skulk::service
