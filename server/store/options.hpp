#pragma once

#include <filesystem>
#include <string>

namespace skulk {

/// Where durable environments are kept. If neither is set, every environment is ephemeral.
struct StoreOptions {
  std::filesystem::path data_dir;  ///< For SQLite. Created if it is missing.
  std::string postgresql;  ///< A postgresql:// URL that replicas share. Overrides `data_dir`.
  /// How long a silent replica keeps its environments. Must be the same on all replicas.
  double lease_seconds = 2;
  /// A durable environment that is idle for this long is unloaded from memory. 0: never.
  double unload_seconds = 3600;
};

}  // namespace skulk
