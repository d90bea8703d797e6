#include "server/api/status_code.hpp"

#include <new>

#include "server/engine/core/error.hpp"

namespace skulk::service {
namespace {

template <typename Kind>
bool is(const std::exception& error) {
  return dynamic_cast<const Kind*>(&error) != nullptr;
}

}  // namespace

StatusCode code_of(const std::exception& error) {
  if (is<InvalidInput>(error)) return StatusCode::kInvalidArgument;
  if (is<NotFound>(error)) return StatusCode::kNotFound;
  if (is<AlreadyExists>(error)) return StatusCode::kAlreadyExists;
  if (is<StaleEpoch>(error)) return StatusCode::kFailedPrecondition;
  if (is<StaleLevel>(error)) return StatusCode::kAborted;
  if (is<Unavailable>(error)) return StatusCode::kUnavailable;
  if (is<Unreadable>(error)) return StatusCode::kDataLoss;
  if (is<LimitExceeded>(error) || is<OutOfMemory>(error) || is<std::bad_alloc>(error))
    return StatusCode::kResourceExhausted;
  if (is<Unauthenticated>(error)) return StatusCode::kUnauthenticated;
  if (is<PermissionDenied>(error)) return StatusCode::kPermissionDenied;
  if (is<Cancelled>(error)) return StatusCode::kCancelled;
  return StatusCode::kInternal;
}

}  // namespace skulk::service
