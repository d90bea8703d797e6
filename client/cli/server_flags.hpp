#pragma once

#include <CLI/CLI.hpp>

#include "client/cli/options.hpp"
#include "client/session/flags.hpp"
#include "client/session/level_flags.hpp"

/// The flags that mean something only to a running server.
namespace skulk::cli {

/// `unusual` is the durability that the command does not give by default.
inline void add_retention_flags(CLI::App& app, v1::Retention& retention, v1::Durability unusual) {
  const bool durable = unusual == v1::DURABILITY_DURABLE;
  app.add_flag_callback(
      durable ? "--durable" : "--ephemeral",
      [&retention, unusual] { retention.set_durability(unusual); },
      durable ? "Store it, so that it outlives the server" : "Keep it in memory alone");
  app.add_option_function<double>(
         "--idle-seconds", [&retention](double seconds) { retention.set_idle_seconds(seconds); },
         "Delete it once no call has used it for so long")
      ->check(between(1e-3, 1e9));
}

inline void add_expectation_flag(CLI::App& app, Options& options) {
  app.add_option("--expect-level-change", options.expected_level_change,
                 "Do nothing unless the level is at this change")
      ->type_name("N")
      ->check(between(1, 1e18));
}

inline void add_load_flags(CLI::App& app, Options& options) {
  add_level_file(app, options)->required();
  app.add_option("--id", options.environment_id, "Start the ids with this, not the scenario's");
  load::Options& load = options.load;
  const auto add = [&](const char* flag, auto& value, double least, double most, const char* help) {
    app.add_option(flag, value, help)->check(between(least, most))->capture_default_str();
  };
  add("--matches", load.matches, 1, 4096, "Matches at once, each with a connection");
  add("--fps", load.fps, 0.1, 1000, "Frames a second in each match");
  add("--seconds", load.seconds, 1e-3, 1e6, "How long each match lasts");
  add("--guards", load.guards, 0, 1e5, "Guards that move each frame, beside the scenario's");
  add("--queries", load.queries, 0, 1e4, "Path queries in each frame");
  add("--change-seconds", load.change_seconds, 0, 1e6,
      "Time between changes to a match's doors and obstacles; 0 for none");
  add("--seed", load.seed, 0, 4e9, "Picks the places and the changes");
}

}  // namespace skulk::cli
