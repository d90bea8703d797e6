#pragma once

#include "client/cli/commands.hpp"
#include "client/cli/options.hpp"

namespace skulk::cli {

/// Fills in `options` and returns the command to run, or nullptr once it has printed the help or
/// the version. Throws BadInput for wrong usage.
[[nodiscard]] Command parse_arguments(int argc, const char* const* argv, Options& options);

}  // namespace skulk::cli
