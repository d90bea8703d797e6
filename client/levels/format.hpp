#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "client/levels/import_options.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk::levels {

struct Source {
  const std::filesystem::path& file;
  std::string bytes;
  const ImportOptions& options;
};

struct Format {
  std::string_view name;
  std::string_view extensions;  ///< Extensions that only this format uses, separated by spaces.
  v1::Scenario (*read)(const Source&) = nullptr;
  bool is_grid = false;  ///< The level is a grid of unit cells from the origin.
};

[[nodiscard]] std::vector<std::string> format_names();

/// The format that the options name, or else that the extension names, in any letter case. The
/// content decides if several formats share the extension, and for JSON with any extension. Throws
/// BadInput.
[[nodiscard]] Format format_of(const Source& source);

}  // namespace skulk::levels
