#include "client/session/saved_world.hpp"

#include <unordered_set>

#include "client/levels/bad_input.hpp"
#include "client/levels/file.hpp"
#include "client/session/scenario_crowd.hpp"
#include "server/api/limits.hpp"
#include "server/runtime/world.hpp"

namespace skulk {

SavedWorld read_saved_world(const std::string& file) {
  SavedWorld saved{file, read_file(file, limits::kSavedWorldBytes)};
  try {
    saved.id = World::id_in(saved.data);
  } catch (const Unreadable& error) {
    throw BadInput(file, error.what());
  }
  return saved;
}

sdk::LoadedEnvironment load_saved_world(const sdk::Client& client, SavedWorld saved,
                                        const std::string& id, const v1::Retention& retention) {
  v1::LoadEnvironmentRequest request;
  request.set_environment_id(id);
  request.set_data(std::move(saved.data));
  *request.mutable_retention() = retention;
  try {
    return client.load_environment(std::move(request));
  } catch (const sdk::Error& error) {
    if (error.code() == grpc::ALREADY_EXISTS && error.field() == "environment_id") {
      throw BadInput(saved.file, error.reason() + "; choose another with --id");
    }
    if (error.field() != "data") throw;
    throw BadInput(saved.file, error.reason());
  }
}

v1::Scenario scenario_in(const sdk::Environment& environment) {
  v1::GetEnvironmentRequest request;
  request.set_include_environment(true);
  v1::Scenario scenario;
  *scenario.mutable_environment() = environment.get(request).environment();
  const v1::CrowdChanges crowd = environment.get_crowd().crowd();
  *scenario.mutable_agents() = crowd.set_agents();
  *scenario.mutable_bodies() = crowd.set_bodies();
  *scenario.mutable_fields() = crowd.set_fields();
  *scenario.mutable_trees() = crowd.set_trees();
  *scenario.mutable_teams() = crowd.set_teams();
  std::unordered_set<std::string_view> carried;
  for (const v1::Agent& agent : crowd.set_agents()) {
    if (is_observer(agent)) carried.insert(agent.id());
  }
  const v1::ListObserversResponse listed = environment.list_observers();
  for (const v1::Observer& observer : listed.observers()) {
    if (!carried.contains(observer.id())) *scenario.add_observers() = observer;
  }
  return scenario;
}

}  // namespace skulk
