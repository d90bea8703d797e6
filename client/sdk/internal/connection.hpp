#pragma once

#include <grpcpp/client_context.h>

#include <atomic>
#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "client/sdk/internal/attempts.hpp"
#include "skulk/v1/service.grpc.pb.h"

// Private to the SDK: this header brings in the generated service, which is slow to compile.

namespace skulk::sdk {

using Stub = v1::Skulk::Stub;

/// A call's context, with its headers. While the context lives, a stop request cancels the call.
class Context : public grpc::ClientContext {
 public:
  /// An empty id or token is left out.
  Context(const std::string& environment_id, const std::string& token, Deadline deadline,
          const std::stop_token& stop);

 private:
  std::stop_callback<std::function<void()>> on_stop_;
};

/// Joins the parts of a saved world: the first part's fields, with the data of all parts.
[[nodiscard]] v1::SaveEnvironmentResponse joined(std::vector<v1::SaveEnvironmentResponse> parts);

/// What a client and its handles share. Thread-safe.
class Connection {
 public:
  Connection(std::shared_ptr<grpc::Channel> channel, ClientOptions options);

  [[nodiscard]] Stub& stub() const { return *stub_; }
  [[nodiscard]] const ClientOptions& options() const { return options_; }

  [[nodiscard]] Attempts attempts(const CallOptions& call) const {
    return {call.timeout.value_or(options_.timeout), options_.retry_for, call.stop};
  }

  /// Gives a request a unique id, unless it has an id already.
  template <class Request>
  void identify(Request& request) const {
    if (request.request_id().empty()) request.set_request_id(id_prefix_ + std::to_string(++ids_));
  }

  void note_answer() const { answered_ = true; }

  /// The Error for a call that failed. Every way of losing the server is UNAVAILABLE.
  [[nodiscard]] Error error_of(const grpc::Status& status, const Context& context,
                               const std::stop_token& stop) const;

  /// Whether to retry: the server has gone, and may come back.
  [[nodiscard]] bool is_retryable(const Error& error) const;

  /// Returns the reply, or the parts of a streamed reply. Retries while the server is away.
  template <class Method, class Request>
  auto call(Method method, const std::string& environment_id, const Request& request,
            Attempts& attempts) const {
    for (;;) {
      Context context(environment_id, options_.token, attempts.deadline(), attempts.stop());
      grpc::Status status;
      auto reply = attempt(method, context, request, status);
      if (status.ok()) {
        note_answer();
        return reply;
      }
      const Error error = error_of(status, context, attempts.stop());
      if (!is_retryable(error)) throw Error(error);
      attempts.pause(error);
    }
  }

 private:
  template <class Request, class Response>
  Response attempt(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&, Response*),
                   Context& context, const Request& request, grpc::Status& status) const {
    Response response;
    status = (stub().*method)(&context, request, &response);
    return response;
  }

  template <class Request, class Part>
  std::vector<Part> attempt(std::unique_ptr<grpc::ClientReader<Part>> (Stub::*method)(
                                grpc::ClientContext*, const Request&),
                            Context& context, const Request& request, grpc::Status& status) const {
    const auto reader = (stub().*method)(&context, request);
    std::vector<Part> parts;
    for (Part part; reader->Read(&part);) parts.emplace_back().Swap(&part);
    status = reader->Finish();
    return parts;
  }

  /// Sends the request's data in parts.
  v1::LoadEnvironmentResponse attempt(decltype(&Stub::LoadEnvironment) method, Context& context,
                                      const v1::LoadEnvironmentRequest& request,
                                      grpc::Status& status) const;

  std::shared_ptr<grpc::Channel> channel_;
  std::unique_ptr<Stub> stub_;
  ClientOptions options_;
  std::string id_prefix_;
  mutable std::atomic<std::uint64_t> ids_ = 0;
  mutable std::atomic<bool> answered_ = false;
};

}  // namespace skulk::sdk
