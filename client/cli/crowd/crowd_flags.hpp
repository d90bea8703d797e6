#pragma once

#include <CLI/CLI.hpp>
#include <charconv>
#include <string>

#include "client/cli/options.hpp"
#include "client/session/flags.hpp"

namespace skulk::cli {

/// CLI11 would read "-1" as a huge number, and "010" as 8.
inline void add_seed_flag(CLI::App& app, std::uint64_t& seed,
                          const char* help = "Of all that is random (default 0)") {
  const auto take = [&seed](const std::string& text) {
    const char* const last = text.data() + text.size();
    const auto [end, error] = std::from_chars(text.data(), last, seed);
    if (error == std::errc() && end == last) return;
    throw CLI::ValidationError(
        "--seed", fmt::format("must be a whole number from 0 to 2^64 - 1, is {:?}", text));
  };
  app.add_option_function<std::string>("--seed", take, help)->type_name("N");
}

/// Returns the one that names the team, which may be "".
inline CLI::Option* add_probability_flags(CLI::App& app, const char* name, const char* help,
                                          picture::Options& picture) {
  const auto take = [&picture](const std::string& id) { picture.team = id; };
  CLI::Option* team = app.add_option_function<std::string>(name, take, help);
  app.add_option("--enemy", picture.enemy, "Draw the map of this enemy alone")
      ->type_name("ID")
      ->check(not_empty())
      ->needs(team);
  return team;
}

inline void add_simulation_flags(CLI::App& app, Options& options, CLI::Option* image) {
  CrowdOptions& crowd = options.crowd;
  app.add_option("--seconds", crowd.seconds, "How long to simulate")
      ->required()
      ->check(between(0, 1e6));
  app.add_option("--trace", crowd.trace, "Write a line of JSON for each step")->type_name("FILE");
  add_seed_flag(app, crowd.seed);
  app.add_flag("--events", crowd.events, "Also list every event");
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
  add_probability_flags(app, "--probability", "Also draw this team's probability map, at the end",
                        options.picture)
      ->type_name("TEAM")
      ->needs(image);
}

inline void add_removal_flags(CLI::App& app, CrowdOptions& crowd) {
  CLI::Option* all =
      app.add_flag("--all", crowd.all, "Remove every agent, body, field, tree and team");
  all->excludes(app.add_option("NAME", crowd.member_ids, "The ids of agents and bodies"));
  const auto add = [&](const std::string& noun, std::vector<std::string>& ids) {
    all->excludes(app.add_option("--" + noun, ids, "A " + noun + " to remove; may be repeated")
                      ->type_name("ID")
                      ->allow_extra_args(false));
  };
  add("field", crowd.field_ids);
  add("tree", crowd.tree_ids);
  add("team", crowd.team_ids);
}

}  // namespace skulk::cli
