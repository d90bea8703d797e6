#pragma once

#include <string>

#include "client/sdk/client.hpp"
#include "client/session/options.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk {

/// Reads the token and the TLS files. Throws BadInput for a bad file, or if no server was named.
[[nodiscard]] sdk::ClientOptions client_options(const SessionOptions& options);

/// A client of --server. Throws as client_options does.
[[nodiscard]] sdk::Client connect(const SessionOptions& options);

/// Creates a scenario's level and observers under `id`, and warns of eyes that had to move.
[[nodiscard]] sdk::CreatedEnvironment create(const sdk::Client& client,
                                             const v1::Scenario& scenario, const std::string& id,
                                             const v1::Retention& retention, double time = 0);

}  // namespace skulk
