#include "client/cli/session.hpp"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <random>
#include <utility>

#include "client/cli/interrupt.hpp"
#include "client/cli/output.hpp"
#include "client/levels/import.hpp"

namespace skulk::cli {
namespace {

constexpr std::size_t kMaxIdBytes = 63;
constexpr sdk::Seconds kCleanupTimeout{5};

/// An id that no one else uses. It starts with the scenario's own, so that the server refuses a bad
/// one just as the in-process service does.
std::string temporary_id(const std::string& id) {
  if (id.empty() || id.size() > kMaxIdBytes) return id;
  std::random_device random;
  const std::string suffix = fmt::format("-tmp-{:08x}{:08x}", random(), random());
  return id.substr(0, kMaxIdBytes - suffix.size()) + suffix;
}

}  // namespace

sdk::Client connect(const Options& options) {
  if (options.server.empty()) {
    throw BadInput("this needs a running skulkd: give --server HOST:PORT or set SKULK_SERVER");
  }
  return sdk::Client(options.server, {.timeout = sdk::Seconds(options.timeout)});
}

sdk::CreatedEnvironment load(const sdk::Client& client, const v1::Scenario& scenario,
                             const std::string& id) {
  v1::CreateEnvironmentRequest request;
  *request.mutable_environment() = scenario.environment();
  *request.mutable_observers() = scenario.observers();
  request.mutable_environment()->set_id(id);
  sdk::CreatedEnvironment created = client.create_environment(request);
  warn_of(created.response.moved_eyes());
  return created;
}

Cleanup::Cleanup(sdk::Environment environment)
    : environment_(std::move(environment)), on_interrupt_(interruption(), [this] { run(); }) {}

void Cleanup::run() const {
  try {
    environment_.destroy({}, {.timeout = kCleanupTimeout});
  } catch (const sdk::Error& error) {
    if (error.code() == grpc::NOT_FOUND) return;
    spdlog::warn("environment {} may be left on the server: {}", environment_.id(), error.what());
  }
}

Session::Session(const Options& options) : environment_(open(options)) {}

sdk::Environment Session::open(const Options& options) {
  if (!options.environment_id.empty()) {
    return connect(options).open_environment(options.environment_id);
  }
  if (options.input.empty()) throw BadInput("give a SCENARIO file or --env ID (see --help)");
  scenario_ = import_level(options.input, options.level);
  const std::string& id = scenario_.environment().id();
  if (!options.server.empty()) {
    sdk::Environment temporary = load(connect(options), scenario_, temporary_id(id)).environment;
    cleanup_.emplace(temporary);
    return temporary;
  }
  server_ = std::make_unique<Server>(
      ServerOptions{.backend = options.backend, .threads = options.threads});
  const sdk::Client client(server_->in_process_channel(),
                           {.timeout = sdk::Seconds(options.timeout)});
  return load(client, scenario_, id).environment;
}

}  // namespace skulk::cli
