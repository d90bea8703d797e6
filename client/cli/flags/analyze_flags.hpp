#pragma once

#include <CLI/CLI.hpp>

#include "client/cli/flags/common_flags.hpp"

namespace skulk::cli {

inline void add_analyze_flags(CLI::App& app, Options& options) {
  add_level_file(app, options)->required();
  auto& analysis = options.analysis;
  app.add_option("--agent", analysis.agent_ids,
                 "An infiltrator; may be repeated (default: those with that tree)")
      ->type_name("ID")
      ->allow_extra_args(false);
  app.add_option("--attempts", analysis.attempts, "For each risk attitude (default 100)")
      ->type_name("N")
      ->check(between(1, 1e6));
  add_seed_flag(app, analysis.seed, "Of the first attempt; the others count on (default 0)");
  app.add_option("--risk-loving", analysis.risk_loving, "The attitudes (default 0.1,0.5,0.9)")
      ->type_name("R,...")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(between(0, 1));
  app.add_option("--head-start", analysis.head_start,
                 "The guards walk alone for up to so many seconds (default 30)")
      ->check(between(0, 3600));
  app.add_option("--seconds", analysis.seconds, "An attempt then ends after so long (default 180)")
      ->check(between(0, 1e6));
  app.add_option("--jobs", analysis.jobs, "Attempts at once (default: one for each core)")
      ->type_name("N")
      ->check(between(1, 1024));
  add_picture_flags(app, options);
}

}  // namespace skulk::cli
