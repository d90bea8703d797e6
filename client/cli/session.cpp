#include "client/cli/session.hpp"

#include "client/cli/connect.hpp"
#include "client/cli/output.hpp"
#include "client/levels/import.hpp"

namespace skulk::cli {

Session::Session(const Options& options) : environment_(open(options)) {}

sdk::Environment Session::open(const Options& options) {
  if (!options.environment_id.empty()) {
    sdk::Environment opened = connect(options).open_environment(options.environment_id);
    // Once is enough: a handle that only reads never moves on to new doubt.
    warn_of(opened.get().summary().revision(), opened.id());
    return opened;
  }
  if (options.input.empty()) throw BadInput("give a SCENARIO file or --env ID (see --help)");
  scenario_ = import_level(options.input, options.level);
  const std::string& id = scenario_.environment().id();
  if (!options.server.empty()) {
    const v1::Retention retention = temporary_retention(v1::DURABILITY_EPHEMERAL);
    temporary_.emplace(
        create(connect(options), scenario_, temporary_id(id), retention).environment);
    return temporary_->environment();
  }
  server_ = std::make_unique<Server>(
      ServerOptions{.backend = options.backend, .threads = options.threads});
  const sdk::Client client(server_->in_process_channel(), {.timeout = sdk::Seconds(options.timeout),
                                                           .retry_for = sdk::Seconds::zero(),
                                                           .restore = false});
  return create(client, scenario_, id, {}).environment;
}

}  // namespace skulk::cli
