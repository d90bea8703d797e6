#pragma once

#include <functional>

#include "client/sdk/error.hpp"
#include "client/session/options.hpp"

namespace skulk {

/// Whether the request itself is at fault. A busy server has the code of a request that is too
/// large, and only its words tell them apart.
[[nodiscard]] bool is_bad_request(const sdk::Error& error);

/// Runs all of a program, whose `work` fills in `options`, and logs what it throws under `name`.
/// Returns the exit status: 0, or 2 for bad input or usage, or 1 for any other failure.
[[nodiscard]] int run_program(const char* name, const SessionOptions& options,
                              const std::function<void()>& work);

}  // namespace skulk
