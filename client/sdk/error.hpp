#pragma once

#include <grpcpp/support/status_code_enum.h>

#include <stdexcept>
#include <string>

namespace skulk::sdk {

/// A call that failed. what() is the server's message, which names the field and the cause, or
/// gRPC's if the server was not reached. "No way there" is a path's status, never an Error.
class Error : public std::runtime_error {
 public:
  Error(grpc::StatusCode code, const std::string& message, bool overloaded = false)
      : std::runtime_error(message), code_(code), overloaded_(overloaded) {}

  [[nodiscard]] grpc::StatusCode code() const { return code_; }

  /// Whether a RESOURCE_EXHAUSTED is for the server's other work, and not for this request. Nothing
  /// was done, and the same call may pass later.
  [[nodiscard]] bool overloaded() const { return overloaded_; }

 private:
  grpc::StatusCode code_;
  bool overloaded_;
};

}  // namespace skulk::sdk
