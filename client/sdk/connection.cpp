#include "client/sdk/connection.hpp"

#include <grpcpp/channel.h>

#include <algorithm>

namespace skulk::sdk {

Deadline deadline_after(Seconds timeout) {
  // Much further ahead, the clock's count of nanoseconds would overflow.
  if (timeout >= std::chrono::years(100)) return Deadline::max();
  return Deadline::clock::now() +
         std::chrono::ceil<Deadline::duration>(std::max(Seconds::zero(), timeout));
}

void check(const grpc::Status& status) {
  if (!status.ok()) throw Error(status.error_code(), status.error_message());
}

Context::Context(Seconds timeout, const std::stop_token& stop)
    : on_stop_(stop, [this] { TryCancel(); }) {
  set_deadline(deadline_after(timeout));
}

Connection::Connection(const std::shared_ptr<grpc::Channel>& channel, const ClientOptions& options)
    : stub_(v1::Skulk::NewStub(channel)), options_(options) {}

}  // namespace skulk::sdk
