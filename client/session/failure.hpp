#pragma once

#include <functional>

#include "client/sdk/error.hpp"
#include "client/session/options.hpp"

namespace skulk {

/// Whether the request itself is invalid or too large. A busy server does not count.
[[nodiscard]] bool is_bad_request(const sdk::Error& error);

/// Runs a program's `work`, which fills in `options`, and logs any error under `name`. Returns the
/// exit status: 0, or 2 for bad input or usage, or 1 for any other failure.
[[nodiscard]] int run_program(const char* name, const SessionOptions& options,
                              const std::function<void()>& work);

}  // namespace skulk
