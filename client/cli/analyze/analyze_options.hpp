#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace skulk::cli::analysis {

/// The flags of `analyze`.
struct Options {
  std::vector<std::string> agent_ids;  ///< Empty: the agents whose tree is "infiltrator".
  std::size_t attempts = 100;          ///< For each row.
  std::uint64_t seed = 0;              ///< The seed of the first attempt.
  std::vector<double> risk_loving{0.1, 0.5, 0.9};
  double head_start = 30;  ///< The longest delay, in seconds, before the infiltrators enter.
  double seconds = 180;    ///< The time limit once the infiltrators have entered.
  std::size_t jobs = 0;    ///< Attempts to run in parallel. 0: one for each core.
};

}  // namespace skulk::cli::analysis
