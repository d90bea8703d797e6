#pragma once

#include <CLI/CLI.hpp>
#include <array>

#include "client/cli/commands.hpp"
#include "client/cli/flags/analyze_flags.hpp"
#include "client/cli/flags/crowd_flags.hpp"
#include "client/cli/flags/env_flags.hpp"
#include "client/cli/flags/import_flags.hpp"
#include "client/cli/flags/load_flags.hpp"
#include "client/cli/flags/observer_flags.hpp"
#include "client/cli/flags/plan_flags.hpp"
#include "client/cli/flags/probe_flags.hpp"
#include "client/cli/flags/tactic_flags.hpp"
#include "client/cli/flags/visibility_flags.hpp"

/// Every command, in the order of `--help`.
namespace skulk::cli {

struct CommandEntry {
  const char* name;
  const char* help;
  Command run;
  void (*add_flags)(CLI::App&, Options&);  ///< Null if the command has no flags.
  const char* examples;
};

inline constexpr auto kScenarioCommands = std::to_array<CommandEntry>({
    {"plan", "Find stealthy paths", plan, add_plan_flags,
     "  skulk plan scenarios/heist.json --image heist.png\n"
     "  skulk plan --env heist --from 3,3 --to 53,33 --radius 0.4 --json\n"
     "  skulk plan scenarios/manor.json --from 3,3 --to 52,27 --speed 2 --time 10\n"
     "  skulk plan --env heist --queries - < queries.jsonl\n"
     "  skulk plan --env manor --from 3,3 --to 52,27 --stance crouched --key brass\n"},
    {"probe", "Run raycasts and other spatial queries", probe, add_probe_flags,
     "  skulk probe scenarios/manor.json\n"
     "  skulk probe --env manor --watchers 38,17 --radius 0.4 --hide-from house\n"
     "  skulk probe --env manor --queries - < probes.jsonl\n"},
    {"tactics", "Find places to hide, flee to or watch from, or several routes", tactics,
     add_tactics_flags,
     "  skulk tactics scenarios/market.json --image market.png\n"
     "  skulk tactics --env market --from 41,9 --hide --stay 30 --speed 3 --threat 55,2@4\n"},
    {"visibility", "Report the visibility of points, or of a whole level", visibility,
     add_visibility_flags,
     "  skulk visibility scenarios/heist.json --at 20,6 --at 3,3\n"
     "  skulk visibility --env heist --image seen.png\n"},
    {"simulate", "Move a scenario's agents, at 30 steps a second", simulate, add_simulate_flags,
     "  skulk simulate scenarios/town.json --seconds 60 --trace trace.jsonl --image trails.png\n"
     "  skulk simulate scenarios/vault.json --seconds 60 --probability guards --image map.png\n"
     "  skulk simulate scenarios/vault.json --seconds 20 --save vault.sav\n"
     "  skulk simulate --load vault.sav --seconds 40\n"},
    {"analyze", "Measure how often an infiltrator gets past the guards", analyze, add_analyze_flags,
     "  skulk analyze scenarios/vault.json --image analysis.png\n"
     "  skulk analyze scenarios/vault.json --risk-loving 0.9 --seed 17 --attempts 1 --json\n"},
    {"import", "Convert a level to a scenario", import_file, add_import_flags,
     "  skulk import arena.map --scen arena.map.scen --out arena.json\n"
     "  skulk import depot.yaml --simplify 0.05 --out depot.json --image depot.png\n"},
});

inline constexpr auto kEnvCommands = std::to_array<CommandEntry>({
    {"create", "Load a scenario's level, observers and crowd; durable by default",
     create_environment, add_create_flags, "  skulk env create scenarios/heist.json\n"},
    {"clone", "Copy an environment and its crowd; checkpointed by default", clone_environment,
     add_clone_flags, "  skulk env clone heist match-7 --idle-seconds 600\n"},
    {"save", "Save a whole environment, with its crowd, to a file", save_environment,
     add_save_flags, "  skulk env save match-7 match.sav\n"},
    {"load", "Create an environment from a saved world; durable by default", load_environment,
     add_env_load_flags, "  skulk env load match.sav --id match-8\n"},
    {"list", "Describe every environment", list_environments, nullptr, "  skulk env list\n"},
    {"get", "Describe one environment", get_environment, add_get_flags,
     "  skulk env get heist --out saved.json\n"},
    {"change", "Change obstacles, doors, links and zones", change_level, add_change_flags,
     "  skulk env change manor changes.json\n"
     "  skulk env change manor - <<< '{\"remove_obstacles\": [\"cart\"]}'\n"},
    {"clock", "Show or set an environment's clock", show_or_set_clock, add_clock_flags,
     "  skulk env clock manor\n"
     "  skulk env clock manor --advance 2.5\n"},
    {"delete", "Delete an environment", delete_environment, add_id_argument,
     "  skulk env delete heist\n"},
});

inline constexpr auto kDoorsCommands = std::to_array<CommandEntry>({
    {"list", "List the doors of --env ID", list_doors, nullptr, "  skulk doors list --env manor\n"},
    {"open", "Open doors of --env ID to everyone", switch_doors,
     add_switch_flags<v1::DOOR_STATE_OPEN>, "  skulk doors open --env manor kitchen study\n"},
    {"shut", "Shut doors of --env ID to everyone", switch_doors,
     add_switch_flags<v1::DOOR_STATE_SHUT>, "  skulk doors shut --env manor front\n"},
    {"lock", "Lock doors of --env ID, so that only key holders pass", switch_doors,
     add_switch_flags<v1::DOOR_STATE_LOCKED>, "  skulk doors lock --env manor study\n"},
});

inline constexpr auto kObserversCommands = std::to_array<CommandEntry>({
    {"list", "List the observers of --env ID", list_observers, nullptr,
     "  skulk observers list --env heist\n"},
    {"set", "Add or replace observers in --env ID", set_observers, add_observer_flags,
     "  skulk observers set --env heist --replace --file guards.jsonl\n"
     "  skulk observers set --env heist dog --at 8,20 --heading 90 --fov 120 --range 10\n"},
    {"remove", "Remove observers from --env ID", remove_observers, add_observer_removal_flags,
     "  skulk observers remove --env heist dog\n"},
    {"confirm", "Confirm that the observers of --env ID are right after a crash", confirm_observers,
     nullptr, "  skulk observers confirm --env heist\n"},
});

inline constexpr auto kCrowdCommands = std::to_array<CommandEntry>({
    {"set", "Replace the crowd of --env ID with a scenario's crowd", set_crowd, add_crowd_set_flags,
     "  skulk crowd set --env town scenarios/town.json --seed 7\n"},
    {"get", "Print the crowd of --env ID as CrowdChanges in JSON", get_crowd, add_crowd_get_flags,
     "  skulk crowd get --env town --out saved.json\n"},
    {"change", "Apply CrowdChanges to --env ID, such as those from crowd get", change_crowd,
     add_crowd_change_flags, "  skulk crowd change --env town saved.json\n"},
    {"remove", "Remove agents, bodies, fields, trees or teams from --env ID", remove_members,
     add_crowd_removal_flags, "  skulk crowd remove --env town a1\n"},
    {"step", "Advance the crowd and the clock of --env ID", step_crowd, add_crowd_step_flags,
     "  skulk crowd step --env town --seconds 2\n"},
    {"watch", "Print each crowd state of --env ID as a line of JSON", watch_crowd,
     add_crowd_watch_flags, "  skulk crowd watch --env town --count 100\n"},
    {"minds", "Print the AI states of --env ID: awareness and running tree branches", show_minds,
     add_crowd_minds_flags, "  skulk crowd minds --env vault\n"},
    {"field", "Draw a flow field of --env ID, with the crowd", draw_crowd, add_crowd_field_flags,
     "  skulk crowd field --env battle archers --image field.png\n"},
    {"probability", "Draw where a team of --env ID thinks that its enemies are", draw_crowd,
     add_crowd_probability_flags,
     "  skulk crowd probability --env vault guards --image search.png\n"},
});

inline constexpr auto kServerCommands = std::to_array<CommandEntry>({
    {"status", "Describe the server, and fail unless it is ready", show_status, nullptr,
     "  skulk status\n"},
    {"load", "Load-test a server with many matches, and report latencies", run_load, add_load_flags,
     "  skulk load scenarios/manor.json --matches 16 --fps 30 --seconds 60\n"},
});

}  // namespace skulk::cli
