#include "client/session/session.hpp"

#include <utility>

#include "client/levels/import.hpp"
#include "client/session/connect.hpp"
#include "client/session/saved_world.hpp"
#include "client/session/warnings.hpp"

namespace skulk {

v1::Scenario scenario_of(const SessionOptions& options) {
  if (!options.environment_id.empty()) return {};
  if (options.input.empty()) throw BadInput("give a SCENARIO file or --env ID (see --help)");
  return import_level(options.input, options.level);
}

Session::Session(const SessionOptions& options) : Session(options, scenario_of(options)) {}

Session::Session(const SessionOptions& options, v1::Scenario scenario)
    : scenario_(std::move(scenario)), client_(reach(options)), environment_(open(options)) {}

Temporary Session::clone() const {
  v1::CloneEnvironmentRequest request;
  request.set_source_id(environment_.id());
  request.set_environment_id(
      temporary_id(scenario_.has_environment() ? scenario_.environment().id() : environment_.id()));
  *request.mutable_retention() = temporary_retention(v1::DURABILITY_EPHEMERAL);
  return Temporary(client_.clone_environment(std::move(request)).environment);
}

sdk::Client Session::reach(const SessionOptions& options) {
  if (!options.environment_id.empty() || !options.server.empty()) return connect(options);
  // One command rarely wins back the time that a GPU takes to start.
  const Backend backend = options.backend == Backend::kAuto ? Backend::kCpu : options.backend;
  server_ = std::make_unique<Server>(ServerOptions{.backend = backend, .threads = options.threads});
  return sdk::Client(server_->in_process_channel(), {.timeout = sdk::Seconds(options.timeout),
                                                     .retry_for = sdk::Seconds::zero(),
                                                     .restore = false});
}

sdk::Environment Session::open(const SessionOptions& options) {
  if (!options.environment_id.empty()) {
    sdk::Environment opened = client_.open_environment(options.environment_id);
    // One check is enough, since a read-only handle never continues into an epoch with new doubt.
    warn_of(opened.get().summary().revision(), opened.id());
    return opened;
  }
  if (!options.saved_world.empty()) {
    SavedWorld saved = read_saved_world(options.saved_world);
    const bool remote = !options.server.empty();
    const std::string id = remote ? temporary_id(saved.id) : saved.id;
    const v1::Retention retention =
        remote ? temporary_retention(v1::DURABILITY_EPHEMERAL) : v1::Retention();
    sdk::Environment loaded =
        load_saved_world(client_, std::move(saved), id, retention).environment;
    if (remote) temporary_.emplace(loaded);
    scenario_ = scenario_in(loaded);
    return loaded;
  }
  const std::string& id = scenario_.environment().id();
  const double time = options.time.value_or(0);
  if (!options.server.empty()) {
    const v1::Retention retention = temporary_retention(v1::DURABILITY_EPHEMERAL);
    temporary_.emplace(create(client_, scenario_, temporary_id(id), retention, time).environment);
    return temporary_->environment();
  }
  return create(client_, scenario_, id, {}, time).environment;
}

}  // namespace skulk
