#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <string>

#include "client/cli/flags.hpp"
#include "client/cli/options.hpp"

namespace skulk::cli {

/// CLI11 would read "-1" as a huge number, and "010" as 8.
inline void add_seed_flag(CLI::App& app, CrowdOptions& crowd) {
  const auto take = [&crowd](const std::string& text) {
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, crowd.seed);
    if (error == std::errc() && end == last) return;
    throw CLI::ValidationError(
        "--seed", fmt::format("must be a whole number from 0 to 2^64 - 1, is {:?}", text));
  };
  app.add_option_function<std::string>("--seed", take, "Of all that is random (default 0)")
      ->type_name("N");
}

inline void add_simulation_flags(CLI::App& app, Options& options, CLI::Option* image) {
  CrowdOptions& crowd = options.crowd;
  app.add_option("--seconds", crowd.seconds, "How long to simulate")
      ->required()
      ->check(between(0, 1e6));
  app.add_option("--trace", crowd.trace, "Write a line of JSON for each step")->type_name("FILE");
  add_seed_flag(app, crowd);
  app.add_option("--stealth-weight", crowd.stealth_weight, "For every agent and field")
      ->check(between(0, 1e6));
  app.add_flag("--timed", crowd.timed, "Every agent takes timed paths, and so may wait");
  app.add_option("--trail-seconds", crowd.trail_seconds, "Draw only so much of each trail's end")
      ->check(between(0, 1e6))
      ->needs(image);
  app.add_option("--field", options.picture.field, "Also draw this field, as it is at the end")
      ->type_name("ID")
      ->check(not_empty())
      ->needs(image);
}

inline void add_removal_flags(CLI::App& app, CrowdOptions& crowd) {
  app.add_flag("--all", crowd.all, "Remove every agent, body and field")
      ->excludes(app.add_option("NAME", crowd.member_ids, "The ids of agents and bodies"))
      ->excludes(app.add_option("--field", crowd.field_ids, "A field to remove; may be repeated")
                     ->type_name("ID")
                     ->allow_extra_args(false));
}

}  // namespace skulk::cli
