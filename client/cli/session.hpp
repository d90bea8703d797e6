#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "client/cli/options.hpp"
#include "client/sdk/client.hpp"
#include "server/service/server.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk::cli {

/// A client of --server. Throws BadInput if none was named.
[[nodiscard]] sdk::Client connect(const Options& options);

/// Creates a scenario's level and observers under `id`, and warns of eyes that had to move.
[[nodiscard]] sdk::CreatedEnvironment load(const sdk::Client& client, const v1::Scenario& scenario,
                                           const std::string& id);

/// Deletes an environment when it goes out of scope, or when the program is interrupted.
class Cleanup {
 public:
  explicit Cleanup(sdk::Environment environment);
  ~Cleanup() { run(); }

 private:
  void run() const;

  sdk::Environment environment_;
  std::stop_callback<std::function<void()>> on_interrupt_;
};

/// The environment that a command looks at: the server's own for --env, or else the scenario,
/// loaded for the session's life into the server or into a service inside this process.
class Session {
 public:
  explicit Session(const Options& options);

  /// Empty for --env.
  [[nodiscard]] const v1::Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const sdk::Environment& environment() const { return environment_; }

  /// Leaves out a scenario's revision, which names nothing once the command ends, so that the same
  /// scenario prints the same bytes.
  template <class Response>
  [[nodiscard]] Response for_output(Response response) const {
    if (scenario_.has_environment()) response.clear_revision();
    return response;
  }

 private:
  sdk::Environment open(const Options& options);

  v1::Scenario scenario_;
  std::unique_ptr<Server> server_;
  std::optional<Cleanup> cleanup_;
  sdk::Environment environment_;
};

}  // namespace skulk::cli
