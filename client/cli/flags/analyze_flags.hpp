#pragma once

#include <CLI/CLI.hpp>

#include "client/cli/flags/common_flags.hpp"

namespace skulk::cli {

inline void add_analyze_flags(CLI::App& app, Options& options) {
  add_level_file(app, options)->required();
  auto& analysis = options.analysis;
  app.add_option("--agent", analysis.agent_ids,
                 "Agent to test; may be repeated (default: agents with the infiltrator tree)")
      ->type_name("ID")
      ->allow_extra_args(false);
  app.add_option("--attempts", analysis.attempts, "Attempts for each row (default 100)")
      ->type_name("N")
      ->check(between(1, 1e6));
  add_seed_flag(app, analysis.seed,
                "Random seed of the first attempt; each later attempt adds 1 (default 0)");
  app.add_option("--risk-loving", analysis.risk_loving,
                 "Risk attitudes from 0 to 1, one row each (default 0.1,0.5,0.9)")
      ->type_name("R,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(between(0, 1));
  app.add_option("--head-start", analysis.head_start,
                 "Most seconds that pass before the infiltrator is added (default 30)")
      ->check(between(0, 3600));
  app.add_option("--seconds", analysis.seconds,
                 "Time limit of an attempt, after the head start (default 180)")
      ->check(between(0, 1e6));
  app.add_option("--jobs", analysis.jobs, "Parallel attempts (default: one for each core)")
      ->type_name("N")
      ->check(between(1, 1024));
  add_picture_flags(app, options);
}

}  // namespace skulk::cli
