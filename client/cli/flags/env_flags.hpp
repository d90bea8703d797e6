#pragma once

#include <CLI/CLI.hpp>

#include "client/cli/flags/common_flags.hpp"

/// The flags of `env` and `doors`.
namespace skulk::cli {

inline void add_id_argument(CLI::App& app, Options& options) {
  app.add_option("ID", options.environment_id, "The environment's id")->required();
}

inline void add_retention_flags(CLI::App& app, v1::Retention& retention) {
  const auto add = [&](const char* flag, v1::Durability durability, const char* help) {
    return app.add_flag_callback(
        flag, [&retention, durability] { retention.set_durability(durability); }, help);
  };
  auto* durable =
      add("--durable", v1::DURABILITY_DURABLE, "Store each level change before its call returns");
  auto* checkpointed = add("--checkpointed", v1::DURABILITY_CHECKPOINTED,
                           "Store the environment about once a second")
                           ->excludes(durable);
  add("--ephemeral", v1::DURABILITY_EPHEMERAL, "Keep the environment only in memory")
      ->excludes(durable, checkpointed);
  app.add_option_function<double>(
         "--idle-seconds", [&retention](double seconds) { retention.set_idle_seconds(seconds); },
         "Delete the environment after this many seconds without a call")
      ->check(between(1e-3, 1e9));
}

inline void add_expectation_flag(CLI::App& app, Options& options) {
  app.add_option("--expect-level-change", options.expected_level_change,
                 "Change nothing, and exit with 1, unless LEVEL CHANGE is still N")
      ->type_name("N")
      ->check(between(1, 1e18));
}

inline void add_create_flags(CLI::App& app, Options& options) {
  add_level_file(app, options)->required();
  app.add_option("--id", options.environment_id, "Use this id, not the scenario's")
      ->type_name("ID");
  add_retention_flags(app, options.retention);
}

inline void add_clone_flags(CLI::App& app, Options& options) {
  app.add_option("SOURCE", options.source_id, "The id of the environment to copy")->required();
  app.add_option("ID", options.environment_id, "The id of the copy")->required();
  add_retention_flags(app, options.retention);
}

inline void add_save_flags(CLI::App& app, Options& options) {
  add_id_argument(app, options);
  app.add_option("FILE", options.out, "The file to write")->required()->check(not_empty());
}

inline void add_env_load_flags(CLI::App& app, Options& options) {
  app.add_option("FILE", options.saved_world, "A file from env save or simulate --save")
      ->required();
  app.add_option("--id", options.environment_id, "Use this id, not the saved one")->type_name("ID");
  add_retention_flags(app, options.retention);
}

inline void add_get_flags(CLI::App& app, Options& options) {
  add_id_argument(app, options);
  app.add_option("--out", options.out, "Also write the level, observers and crowd as a scenario")
      ->type_name("SCENARIO");
}

inline void add_change_flags(CLI::App& app, Options& options) {
  add_id_argument(app, options);
  app.add_option("CHANGES", options.changes, "LevelChanges in JSON; - for stdin")->required();
  add_expectation_flag(app, options);
}

inline void add_clock_flags(CLI::App& app, Options& options) {
  add_id_argument(app, options);
  auto* set = app.add_option("--set", options.time, "Set the clock, in seconds")
                  ->type_name("T")
                  ->check(between(-1e9, 1e9));
  app.add_option("--advance", options.advance,
                 "Add seconds to the clock; patrols move and agents stay")
      ->type_name("S")
      ->check(between(-1e9, 1e9))
      ->excludes(set);
}

template <v1::DoorState kState>
void add_switch_flags(CLI::App& app, Options& options) {
  app.preparse_callback([&options](std::size_t) { options.door_state = kState; });
  app.add_option("ID", options.door_ids, "The doors' ids")->required();
  add_expectation_flag(app, options);
}

}  // namespace skulk::cli
