#pragma once

#include <cstddef>
#include <vector>

#include "client/cli/analyze/analyze_options.hpp"
#include "client/cli/analyze/cast.hpp"
#include "client/sdk/environment.hpp"

namespace skulk::cli::analysis {

/// How many calm runs show what is ever seen. They have different seeds, and look at different
/// moments.
inline constexpr std::size_t kSurveys = 3;

/// Lets the residents walk without the infiltrators, in an environment that has no crowd yet.
/// Returns for each cell of its map whether it was ever seen, for the first infiltrator's stance.
/// `index` is below kSurveys. Throws sdk::Error.
[[nodiscard]] std::vector<bool> survey(const sdk::Environment& environment, const Cast& cast,
                                       std::size_t index, const Options& options);

}  // namespace skulk::cli::analysis
