#pragma once

#include <cstdint>
#include <optional>

#include "client/cli/analyze/analyze_options.hpp"
#include "client/cli/analyze/infiltration_setup.hpp"
#include "client/sdk/environment.hpp"

namespace skulk::cli::analysis {

enum class Outcome {
  kSuccess,  ///< Every infiltrator has arrived.
  kCaught,   ///< An infiltrator was caught first.
  kTimedOut,
};

struct Attempt {
  std::uint64_t seed = 0;
  double head_start = 0;  ///< Seconds before the infiltrators entered.
  Outcome outcome = Outcome::kTimedOut;
  double seconds = 0;                    ///< From the infiltrators' entry to the outcome.
  std::optional<v1::Point> detected_at;  ///< Where an infiltrator was first detected.
  std::optional<v1::Point> caught_at;
};

/// Plays one attempt in an environment that has no crowd yet. Until the infiltrators enter, the run
/// depends only on the seed. Throws sdk::Error.
[[nodiscard]] Attempt make_attempt(const sdk::Environment& environment,
                                   const InfiltrationSetup& setup, RiskSetting risk,
                                   std::uint64_t seed, const Options& options);

}  // namespace skulk::cli::analysis
