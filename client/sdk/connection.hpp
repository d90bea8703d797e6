#pragma once

#include <grpcpp/client_context.h>

#include <chrono>
#include <functional>
#include <memory>
#include <stop_token>

#include "client/sdk/error.hpp"
#include "client/sdk/options.hpp"
#include "skulk/v1/service.grpc.pb.h"

// Private to the SDK: this header brings in the generated service, which is slow to compile.

namespace skulk::sdk {

using Stub = v1::Skulk::Stub;
using Deadline = std::chrono::system_clock::time_point;

[[nodiscard]] Deadline deadline_after(Seconds timeout);

/// Throws the status as an Error unless it is OK.
void check(const grpc::Status& status);

/// A call's context, which a stop request cancels for as long as it lives.
class Context : public grpc::ClientContext {
 public:
  Context(Seconds timeout, const std::stop_token& stop);

 private:
  std::stop_callback<std::function<void()>> on_stop_;
};

/// What a client and its handles share. Thread-safe.
class Connection {
 public:
  Connection(const std::shared_ptr<grpc::Channel>& channel, const ClientOptions& options);

  [[nodiscard]] Stub& stub() const { return *stub_; }

  [[nodiscard]] Seconds timeout(const CallOptions& options) const {
    return options.timeout.value_or(options_.timeout);
  }

  template <class Request, class Response>
  Response call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                const Request& request, const CallOptions& options) const {
    Context context(timeout(options), options.stop);
    Response response;
    check((stub().*method)(&context, request, &response));
    return response;
  }

  /// Hands each part of a streamed reply to `take`.
  template <class Request, class Part, class Take>
  void read(std::unique_ptr<grpc::ClientReader<Part>> (Stub::*method)(grpc::ClientContext*,
                                                                      const Request&),
            const Request& request, const CallOptions& options, Take take) const {
    Context context(timeout(options), options.stop);
    const auto reader = (stub().*method)(&context, request);
    for (Part part; reader->Read(&part);) take(part);
    check(reader->Finish());
  }

 private:
  std::unique_ptr<Stub> stub_;
  ClientOptions options_;
};

}  // namespace skulk::sdk
