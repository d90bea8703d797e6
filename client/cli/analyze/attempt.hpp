#pragma once

#include <cstdint>
#include <optional>

#include "client/cli/analyze/analyze_options.hpp"
#include "client/cli/analyze/cast.hpp"
#include "client/sdk/environment.hpp"

namespace skulk::cli::analysis {

enum class Outcome {
  kSuccess,  ///< Every infiltrator has arrived.
  kCaught,   ///< One has been caught before that.
  kTimedOut,
};

struct Attempt {
  std::uint64_t seed = 0;
  double head_start = 0;  ///< Seconds before the infiltrators came.
  Outcome outcome = Outcome::kTimedOut;
  double seconds = 0;                    ///< From then to the end.
  std::optional<v1::Point> detected_at;  ///< The first time.
  std::optional<v1::Point> caught_at;
};

/// Plays one in an environment without a crowd. Until the infiltrators come, all depends on the
/// seed alone. Throws sdk::Error.
[[nodiscard]] Attempt make_attempt(const sdk::Environment& environment, const Cast& cast,
                                   Attitude attitude, std::uint64_t seed, const Options& options);

}  // namespace skulk::cli::analysis
