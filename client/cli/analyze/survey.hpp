#pragma once

#include <cstddef>
#include <vector>

#include "client/cli/analyze/analyze_options.hpp"
#include "client/cli/analyze/infiltration_setup.hpp"
#include "client/sdk/environment.hpp"

namespace skulk::cli::analysis {

/// How many runs without infiltrators measure what is ever seen. Each run has its own seed, and
/// samples at different times.
inline constexpr std::size_t kSurveys = 3;

/// Runs the crowd without the infiltrators, in an environment that has no crowd yet. Returns
/// whether each cell of the map was ever seen, for the first infiltrator's stance. `index` is below
/// kSurveys. Throws sdk::Error.
[[nodiscard]] std::vector<bool> survey(const sdk::Environment& environment,
                                       const InfiltrationSetup& setup, std::size_t index,
                                       const Options& options);

}  // namespace skulk::cli::analysis
