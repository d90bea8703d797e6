#pragma once

#include <CLI/CLI.hpp>
#include <string>
#include <vector>

#include "client/cli/flags/common_flags.hpp"

/// The flags of `simulate` and `crowd`.
namespace skulk::cli {

/// Returns the option that names the team. The team's name may be "".
inline CLI::Option* add_probability_flags(CLI::App& app, const char* name, const char* help,
                                          picture::Options& picture) {
  const auto take = [&picture](const std::string& id) { picture.team = id; };
  CLI::Option* team = app.add_option_function<std::string>(name, take, help);
  app.add_option("--enemy", picture.enemy, "Draw only this enemy's probability map")
      ->type_name("ID")
      ->check(not_empty())
      ->group("Drawing")
      ->needs(team);
  return team;
}

inline void add_settings_flags(CLI::App& app, CrowdOptions& crowd) {
  add_seed_flag(app, crowd.seed);
  app.add_option("--work-per-plan", crowd.work_per_plan,
                 "The unit of a step's budget, in expanded nodes (default 20000)")
      ->type_name("N");
}

inline void add_simulate_flags(CLI::App& app, Options& options) {
  CLI::Option* scenario = add_level_file(app, options);
  CLI::Option* saved = app.add_option("--load", options.saved_world,
                                      "Continue a saved world, in place of a scenario")
                           ->type_name("FILE")
                           ->check(not_empty())
                           ->excludes(scenario);
  app.add_option("--save", options.out, "Save the whole world at the end")->type_name("FILE");
  CrowdOptions& crowd = options.crowd;
  app.add_option("--seconds", crowd.seconds, "Seconds to simulate, rounded to whole steps")
      ->required()
      ->check(between(0, 1e6));
  app.add_option("--trace", crowd.trace, "Write a line of JSON for each step")->type_name("FILE");
  add_settings_flags(app, crowd);
  app.add_flag("--events", crowd.events, "Also list every event");
  app.add_option("--stealth-weight", crowd.stealth_weight,
                 "Override the stealth weight of every agent and field")
      ->check(between(0, 1e6));
  app.add_flag("--timed", crowd.timed, "Give every agent timed paths, which may wait for a guard");
  saved->excludes("--seed", "--work-per-plan", "--stealth-weight", "--timed");
  CLI::Option* image = add_picture_flags(app, options);
  app.add_option("--trail-seconds", crowd.trail_seconds, "Draw only the last seconds of each trail")
      ->check(between(0, 1e6))
      ->group("Drawing")
      ->needs(image);
  app.add_option("--field", options.picture.field, "Also draw this flow field's final state")
      ->type_name("ID")
      ->check(not_empty())
      ->group("Drawing")
      ->needs(image);
  add_probability_flags(app, "--probability", "Also draw this team's final probability map",
                        options.picture)
      ->type_name("TEAM")
      ->group("Drawing")
      ->needs(image);
}

inline void add_crowd_set_flags(CLI::App& app, Options& options) {
  add_level_file(app, options)->required();
  add_settings_flags(app, options.crowd);
  app.add_option("--rate", options.crowd.rate, "Have the server step the crowd at this rate")
      ->type_name("HZ")
      ->check(between(1, 240));
}

inline void add_crowd_get_flags(CLI::App& app, Options& options) {
  app.add_option("--out", options.out, "Write the crowd to a file, and do not print it")
      ->type_name("FILE");
}

inline void add_crowd_change_flags(CLI::App& app, Options& options) {
  app.add_option("CHANGES", options.changes, "CrowdChanges in JSON; - for stdin")->required();
}

inline void add_crowd_step_flags(CLI::App& app, Options& options) {
  app.add_option("--seconds", options.crowd.seconds,
                 "Length of the step, up to 10 (default 1/30); 0 only reads the state")
      ->check(between(0, 10));
}

inline void add_crowd_watch_flags(CLI::App& app, Options& options) {
  app.add_option("--count", options.crowd.count, "Stop after this many lines")
      ->check(between(1, 1e18));
}

inline void add_crowd_removal_flags(CLI::App& app, Options& options) {
  CrowdOptions& crowd = options.crowd;
  CLI::Option* all =
      app.add_flag("--all", crowd.all, "Remove every agent, body, field, tree and team");
  all->excludes(app.add_option("ID", crowd.member_ids, "The ids of agents and bodies"));
  const auto add = [&](const std::string& noun, std::vector<std::string>& ids) {
    all->excludes(app.add_option("--" + noun, ids, "A " + noun + " to remove; may be repeated")
                      ->type_name("ID")
                      ->allow_extra_args(false));
  };
  add("field", crowd.field_ids);
  add("tree", crowd.tree_ids);
  add("team", crowd.team_ids);
}

inline void add_crowd_field_flags(CLI::App& app, Options& options) {
  app.add_option("ID", options.picture.field, "The flow field's id")
      ->required()
      ->check(not_empty());
  add_picture_flags(app, options)->required();
}

inline void add_crowd_minds_flags(CLI::App& app, Options& options) {
  app.add_option("ID", options.crowd.member_ids,
                 "The ids of agents, bodies and watching observers");
}

inline void add_crowd_probability_flags(CLI::App& app, Options& options) {
  add_picture_flags(app, options)->required();
  add_probability_flags(app, "TEAM", "The team's id", options.picture)->required();
}

}  // namespace skulk::cli
