#include <fmt/format.h>

#include <iostream>
#include <iterator>
#include <string>

#include "client/cli/commands.hpp"
#include "client/cli/output.hpp"
#include "client/cli/session.hpp"
#include "client/levels/file.hpp"
#include "client/levels/json.hpp"

namespace skulk::cli {
namespace {

v1::LevelChanges read_changes(const std::string& file) {
  const bool piped = file == "-";
  const std::string text =
      piped ? std::string(std::istreambuf_iterator<char>(std::cin), {}) : read_file(file);
  v1::LevelChanges changes;
  try {
    parse_json(text, changes);
  } catch (const BadJson& error) {
    throw BadInput(piped ? "standard input" : file, error.what());
  }
  return changes;
}

std::string state_of(v1::DoorState state) {
  return in_words(v1::DoorState_Name(state), "DOOR_STATE_");
}

}  // namespace

void change_level(const Options& options) {
  const sdk::Environment environment = connect(options).open_environment(options.environment_id);
  print_change(environment.update_level(read_changes(options.changes)), environment.id() + " is",
               options.json);
}

void list_doors(const Options& options) {
  v1::GetEnvironmentRequest request;
  request.set_include_environment(true);
  const v1::GetEnvironmentResponse response =
      connect(options).open_environment(options.environment_id).get(request);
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
  print_change(connect(options).open_environment(options.environment_id).update_level(changes),
               counted(options.door_ids.size(), "door") + " " + state_of(options.door_state),
               options.json);
}

}  // namespace skulk::cli
