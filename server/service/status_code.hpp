#pragma once

#include <grpcpp/support/status_code_enum.h>

#include <exception>

namespace skulk::service {

/// The one map from errors to status codes.
[[nodiscard]] grpc::StatusCode code_of(const std::exception& error);

}  // namespace skulk::service
