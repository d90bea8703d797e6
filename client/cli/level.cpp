#include <fmt/format.h>

#include <string>
#include <utility>

#include "client/cli/commands.hpp"
#include "client/cli/json_lines.hpp"
#include "client/cli/output.hpp"
#include "client/cli/table.hpp"
#include "client/levels/json.hpp"
#include "client/session/connect.hpp"

namespace skulk::cli {
namespace {

std::string state_of(v1::DoorState state) {
  return in_words(v1::DoorState_Name(state), "DOOR_STATE_");
}

void update_level(v1::LevelChanges changes, const std::string& what, const Options& options) {
  if (options.expected_level_change != 0) {
    changes.set_expected_level_change(options.expected_level_change);
  }
  const sdk::Environment environment = connect(options).open_environment(options.environment_id);
  print_change(environment.update_level(std::move(changes)), what, options);
}

}  // namespace

void change_level(const Options& options) {
  v1::LevelChanges changes;
  read_message(options.changes, changes);
  update_level(std::move(changes), options.environment_id + " is", options);
}

void list_doors(const Options& options) {
  v1::GetEnvironmentRequest request;
  request.set_include_environment(true);
  const v1::GetEnvironmentResponse response =
      connect(options).environment(options.environment_id, 0).get(request);
  warn_of(response.summary().revision(), options.environment_id);
  std::vector<std::string> json;
  Table table({"ID", "STATE", "FROM", "TO", ">COST", "KEYS?", "TAGS?"});
  for (const v1::Door& door : response.environment().doors()) {
    if (options.json) json.push_back(to_json(door));
    table.add({door.id(), state_of(door.state()), to_text(door.from()), to_text(door.to()),
               fmt::format("{:g}", door.cost()), fmt::to_string(fmt::join(door.keys(), ", ")),
               fmt::to_string(fmt::join(door.tags(), ", "))});
  }
  if (!options.json) return table.print();
  print_line(fmt::format(R"({{"revision":{},"doors":[{}]}})",
                         to_json(response.summary().revision()), fmt::join(json, ",")));
}

void switch_doors(const Options& options) {
  v1::LevelChanges changes;
  for (const std::string& id : options.door_ids) {
    v1::DoorSwitch& door = *changes.add_switch_doors();
    door.set_id(id);
    door.set_state(options.door_state);
  }
  update_level(std::move(changes),
               counted(options.door_ids.size(), "door") + " " + state_of(options.door_state),
               options);
}

}  // namespace skulk::cli
