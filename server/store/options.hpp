#pragma once

#include <filesystem>
#include <string>

namespace skulk {

/// Where durable environments are kept. With neither place, every environment is ephemeral.
struct StoreOptions {
  std::filesystem::path data_dir;  ///< For SQLite. It is made if it is missing.
  std::string postgresql;          ///< A postgresql:// URL that replicas share. Comes first.
  /// For how long a replica that has gone silent keeps its environments. The same on all replicas.
  double lease_seconds = 2;
  /// A durable environment that no call uses for so long leaves memory. 0: never.
  double unload_seconds = 3600;
};

}  // namespace skulk
