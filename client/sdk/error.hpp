#pragma once

#include <grpcpp/support/status_code_enum.h>

#include <stdexcept>
#include <string>

namespace skulk::sdk {

/// A failed call. what() is the server's message, which names the field and the cause, or gRPC's
/// message if the server was not reached. "No path" is a path's status, never an Error.
class Error : public std::runtime_error {
 public:
  Error(grpc::StatusCode code, const std::string& message, bool overloaded = false)
      : std::runtime_error(message), code_(code), overloaded_(overloaded), reason_(message) {}
  /// An error in one field of a request.
  [[nodiscard]] static Error at(const std::string& field, const std::string& reason,
                                grpc::StatusCode code) {
    Error error(code, field + ": " + reason);
    error.field_ = field;
    error.reason_ = reason;
    return error;
  }

  [[nodiscard]] grpc::StatusCode code() const { return code_; }

  /// Whether a RESOURCE_EXHAUSTED means that the server is busy, and not that the request is too
  /// large. The call had no effect, and may succeed later.
  [[nodiscard]] bool overloaded() const { return overloaded_; }
  /// The path of the invalid field, as in "changes.set[2].range". Empty if there is none.
  [[nodiscard]] const std::string& field() const { return field_; }
  /// The message without the field.
  [[nodiscard]] const std::string& reason() const { return reason_; }

 private:
  grpc::StatusCode code_;
  bool overloaded_;
  std::string field_, reason_;
};

}  // namespace skulk::sdk
