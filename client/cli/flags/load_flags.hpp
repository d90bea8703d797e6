#pragma once

#include <CLI/CLI.hpp>
#include <map>

#include "client/cli/flags/common_flags.hpp"

namespace skulk::cli {

inline void add_load_flags(CLI::App& app, Options& options) {
  add_level_file(app, options)->required();
  app.add_option("--id-prefix", options.environment_id,
                 "Prefix of the environments' ids (default: the scenario's id)")
      ->type_name("PREFIX");
  load::Options& load = options.load;
  const auto add = [&](const char* flag, auto& value, double least, double most, const char* help) {
    app.add_option(flag, value, fmt::format("{} (default {})", help, value))
        ->check(between(least, most));
  };
  add("--matches", load.matches, 1, 4096, "Parallel matches");
  add("--fps", load.fps, 0.1, 1000, "Frames a second in each match");
  add("--seconds", load.seconds, 1e-3, 1e6, "Length of each match");
  add("--guards", load.guards, 0, 1e5, "Extra guards that move in each frame");
  add("--agents", load.agents, 0, 1e5, "Agents that sneak about, and are stepped in each frame");
  add("--queries-per-frame", load.queries, 0, 1e4, "Path queries in each frame");
  add("--change-seconds", load.change_seconds, 0, 1e6,
      "Seconds between changes to a match's level; 0 for none");
  using enum load::Neighbour;
  const std::map<std::string, load::Neighbour> neighbours{
      {"steps", kSteps},     {"queries", kQueries}, {"crowds", kCrowds},
      {"replies", kReplies}, {"probes", kProbes},   {"signals", kSignals},
      {"fields", kFields},   {"flock", kFlock},     {"frames", kFrames}};
  app.add_option_function<std::string>(
         "--neighbour",
         [&load, neighbours](const std::string& name) { load.neighbour = neighbours.at(name); },
         "Add a misbehaving client: steps, queries, frames, crowds, replies, probes, signals, "
         "fields or "
         "flock")
      ->transform(CLI::IsMember(neighbours, CLI::ignore_case).description(""))
      ->type_name("KIND");
  add_seed_flag(app, load.seed, "Random seed (default 0)");
}

}  // namespace skulk::cli
