#include "client/sdk/internal/tick_call.hpp"

#include <utility>

namespace skulk::sdk {

TickCall::TickCall(const Connection& connection, const std::string& environment_id,
                   const std::stop_token& stop)
    : context_(environment_id, connection.options().token, Deadline::max(), stop),
      stream_(connection.stub().AsyncTick(&context_, &queue_, &writing_)) {}

TickCall::~TickCall() {
  context_.TryCancel();
  queue_.Shutdown();
  void* tag = nullptr;
  for (bool ok = false; queue_.Next(&tag, &ok);) {
  }
}

void TickCall::write(const v1::TickRequest& frame) {
  writing_ = true;
  stream_->Write(frame, &writing_);
}

void TickCall::half_close() {
  writing_ = closed_ = true;
  stream_->WritesDone(&writing_);
}

bool TickCall::step(bool read, Deadline deadline) {
  if (read && !reading_ && !finishing_) {
    reading_ = true;
    stream_->Read(&incoming_, &reading_);
  }
  void* tag = nullptr;
  bool ok = false;
  if (queue_.AsyncNext(&tag, &ok, deadline) != grpc::CompletionQueue::GOT_EVENT) return false;
  if (tag == &writing_) {
    writing_ = false;  // A failed write needs no handling, since the read then fails too.
  } else if (tag == &end_) {
    end_ = status_;
  } else if (ok) {
    reading_ = false;
    has_reply_ = true;
  } else {
    finishing_ = true;
    stream_->Finish(&status_, &end_);
  }
  return true;
}

std::optional<v1::TickResponse> TickCall::take_reply() {
  if (!std::exchange(has_reply_, false)) return std::nullopt;
  return std::exchange(incoming_, {});
}

}  // namespace skulk::sdk
