#pragma once

#include <spdlog/common.h>

#include <optional>
#include <string>

#include "server/gate/logging.hpp"
#include "server/grpc/server.hpp"

namespace skulk {

/// The settings of skulkd, from its flags and environment variables.
struct Flags {
  ServerOptions server{.listen = "127.0.0.1:50515"};
  double drain_seconds = 10;
  gate::LogFormat log_format = gate::LogFormat::kText;
  spdlog::level::level_enum log_level = spdlog::level::info;
};

/// Returns nullopt after answering --help or --version. Throws InvalidInput.
[[nodiscard]] std::optional<Flags> read_flags(int argc, char** argv);

/// Truncates `message` at a store URL, which may hold a password and may have been passed to any
/// flag by mistake.
[[nodiscard]] std::string without_store_url(std::string message);

}  // namespace skulk
