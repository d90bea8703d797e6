#pragma once

#include <grpcpp/support/status_code_enum.h>

#include <stdexcept>
#include <string>

namespace skulk::sdk {

/// A call that failed. what() is the server's message, which names the field and the cause, or
/// gRPC's if the server was not reached. "No way there" is a path's status, never an Error.
class Error : public std::runtime_error {
 public:
  Error(grpc::StatusCode code, const std::string& message)
      : std::runtime_error(message), code_(code) {}

  [[nodiscard]] grpc::StatusCode code() const { return code_; }

 private:
  grpc::StatusCode code_;
};

}  // namespace skulk::sdk
