#pragma once

#include <string_view>

#include "client/sdk/error.hpp"

namespace skulk::cli {

/// Whether the request itself is at fault. A busy server has the code of a request that is too
/// large, and only its words tell them apart.
[[nodiscard]] inline bool is_bad_request(const sdk::Error& error) {
  return error.code() == grpc::INVALID_ARGUMENT ||
         (error.code() == grpc::RESOURCE_EXHAUSTED &&
          !std::string_view(error.what()).starts_with("the server is "));
}

}  // namespace skulk::cli
