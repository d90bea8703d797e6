#include "server/service/status_code.hpp"

#include <new>

#include "server/engine/core/error.hpp"
#include "server/gate/tokens.hpp"

namespace skulk::service {
namespace {

template <typename Kind>
bool is(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

}  // namespace

grpc::StatusCode code_of(const std::exception& error) {
  if (is<InvalidInput>(error)) return grpc::INVALID_ARGUMENT;
  if (is<NotFound>(error)) return grpc::NOT_FOUND;
  if (is<AlreadyExists>(error)) return grpc::ALREADY_EXISTS;
  if (is<StaleEpoch>(error)) return grpc::FAILED_PRECONDITION;
  if (is<StaleLevel>(error)) return grpc::ABORTED;
  if (is<Unavailable>(error)) return grpc::UNAVAILABLE;
  if (is<Unreadable>(error)) return grpc::DATA_LOSS;
  if (is<LimitExceeded>(error) || is<std::bad_alloc>(error)) return grpc::RESOURCE_EXHAUSTED;
  if (is<Unauthenticated>(error)) return grpc::UNAUTHENTICATED;
  if (is<PermissionDenied>(error)) return grpc::PERMISSION_DENIED;
  if (is<Cancelled>(error)) return grpc::CANCELLED;
  return grpc::INTERNAL;
}

}  // namespace skulk::service
