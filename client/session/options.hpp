#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "client/levels/import_options.hpp"
#include "server/gpu/backend.hpp"

namespace skulk {

/// The command-line options for the service and the world to open. An empty string means not given.
struct SessionOptions {
  std::string server;
  Backend backend = Backend::kAuto;
  std::size_t threads = 0;
  double timeout = 600;   ///< Seconds for each call.
  double retry_for = 10;  ///< Seconds for which a call is retried while the server is away.

  std::string token_file;
  bool tls = false;
  std::string tls_ca;
  std::string tls_cert;
  std::string tls_key;

  std::string input;  ///< The scenario or level file.
  ImportOptions level;
  std::string saved_world;  ///< A saved world to load in place of `input`.
  std::string environment_id;
  std::optional<double> time;  ///< The time to set the environment's clock to.
};

}  // namespace skulk
