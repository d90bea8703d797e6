#pragma once

#include <memory>
#include <optional>

#include "client/sdk/client.hpp"
#include "client/session/options.hpp"
#include "client/session/temporary.hpp"
#include "server/grpc/server.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk {

/// Reads the scenario or level file, or gives an empty scenario for --env. Throws BadInput.
[[nodiscard]] v1::Scenario scenario_of(const SessionOptions& options);

/// The environment that a command works on. With --env it is one of the server's. Otherwise a
/// scenario or a saved world is loaded, for the session's lifetime, into the server or into a
/// service inside this process.
class Session {
 public:
  explicit Session(const SessionOptions& options);

  /// For a scenario that has been read already.
  Session(const SessionOptions& options, v1::Scenario scenario);

  /// Empty for --env.
  [[nodiscard]] const v1::Scenario& scenario() const { return scenario_; }
  [[nodiscard]] const sdk::Environment& environment() const { return environment_; }

  /// A temporary clone of the environment. Thread-safe.
  [[nodiscard]] Temporary clone() const;

  /// Clears the revision if the environment is temporary. That revision means nothing once the
  /// command ends, and without it the same scenario prints the same bytes.
  template <class Response>
  [[nodiscard]] Response for_output(Response response) const {
    if (scenario_.has_environment()) response.clear_revision();
    return response;
  }

 private:
  sdk::Client reach(const SessionOptions& options);
  sdk::Environment open(const SessionOptions& options);

  v1::Scenario scenario_;
  std::unique_ptr<Server> server_;
  sdk::Client client_;
  std::optional<Temporary> temporary_;
  sdk::Environment environment_;
};

}  // namespace skulk
