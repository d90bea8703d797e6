#include "server/service/changes.hpp"

#include <map>
#include <string>

#include "server/service/convert_environment.hpp"
#include "server/service/convert_list.hpp"

namespace skulk::service {
namespace {

LevelChanges changes_of(const v1::LevelChanges& message, const OnFault& on_fault = {}) {
  LevelChanges changes;
  changes.set_obstacles = list_from_proto(message.set_obstacles(), "set_obstacles", on_fault);
  changes.move_obstacles = list_from_proto(message.move_obstacles(), "move_obstacles", on_fault);
  changes.remove_obstacles = from_proto(message.remove_obstacles());
  changes.set_doors = list_from_proto(message.set_doors(), "set_doors", on_fault);
  changes.switch_doors = list_from_proto(message.switch_doors(), "switch_doors", on_fault);
  changes.remove_doors = from_proto(message.remove_doors());
  changes.set_links = list_from_proto(message.set_links(), "set_links", on_fault);
  changes.remove_links = from_proto(message.remove_links());
  changes.set_zones = list_from_proto(message.set_zones(), "set_zones", on_fault);
  changes.remove_zones = from_proto(message.remove_zones());
  return changes;
}

ObserverChanges changes_of(const v1::ObserverChanges& message, const OnFault& on_fault = {}) {
  ObserverChanges changes{.clear = message.clear()};
  changes.set = list_from_proto(message.set(), "set", on_fault);
  changes.move = list_from_proto(message.move(), "move", on_fault);
  changes.remove = from_proto(message.remove());
  return changes;
}

template <typename Reply>
void write_update(const Update& update, Reply* reply) {
  write(update.snapshot->revision(), reply->mutable_revision());
  write(update.moved_eyes, reply->mutable_moved_eyes());
}

/// "set[2]" for "set[2].range: ...".
std::string item_of(const std::string& fault) { return fault.substr(0, fault.find(']') + 1); }

/// Turns "set[2].range: ..." into "observer_changes.set[2].range: ...". No list of the level's
/// changes has the name of one of the observers'.
std::string in_frame(const std::string& fault) {
  const std::string list = fault.substr(0, fault.find_first_of("[:"));
  const bool of_observers = v1::ObserverChanges::descriptor()->FindFieldByName(list) != nullptr;
  return (of_observers ? "observer_changes." : "level_changes.") + fault;
}

Update apply_leniently(const v1::TickRequest& frame, Environment& environment,
                       const CancelCheck& cancelled, Repeated<v1::ItemError>* errors) {
  // The engine refuses a blank item for its id. The true fault is reported in its place.
  std::map<std::string, RefusedChange> unconverted;
  const OnFault keep = [&](const std::string& id, const std::string& fault) {
    unconverted[item_of(fault)] = {id, fault};
  };
  std::vector<RefusedChange> refused;
  Update update =
      environment.update(changes_of(frame.level_changes(), keep),
                         changes_of(frame.observer_changes(), keep), cancelled, &refused);
  for (const RefusedChange& change : refused) {
    const RefusedChange& cause =
        unconverted.try_emplace(item_of(change.message), change).first->second;
    v1::ItemError* error = errors->Add();
    error->set_id(cause.id);
    error->set_message(in_frame(cause.message));
  }
  return update;
}

}  // namespace

void apply(const v1::UpdateLevelRequest& request, Environment& environment,
           const CancelCheck& cancelled, v1::UpdateLevelResponse* reply) {
  within({"changes"}, [&] {
    write_update(environment.update(changes_of(request.changes()), {}, cancelled), reply);
  });
}

void apply(const v1::UpdateObserversRequest& request, Environment& environment,
           const CancelCheck& cancelled, v1::UpdateObserversResponse* reply) {
  within({"changes"}, [&] {
    write_update(environment.update(LevelChanges(), changes_of(request.changes()), cancelled),
                 reply);
  });
}

SnapshotPtr apply(const v1::TickRequest& frame, Environment& environment,
                  const CancelCheck& cancelled, v1::TickResponse* reply) try {
  const bool idle =
      frame.level_changes().ByteSizeLong() == 0 && frame.observer_changes().ByteSizeLong() == 0;
  const Update update =
      idle ? Update{environment.snapshot()}
           : apply_leniently(frame, environment, cancelled, reply->mutable_errors());
  write_update(update, reply);
  return update.snapshot;
} catch (const LimitExceeded& error) {
  throw LimitExceeded(in_frame(error.what()));
}

}  // namespace skulk::service
