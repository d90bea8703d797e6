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
  std::string_view extensions;  ///< Those that mean this format alone, with spaces between.
  v1::Scenario (*read)(const Source&) = nullptr;
  bool is_grid = false;  ///< Of unit cells, from the origin.
};

[[nodiscard]] std::vector<std::string> format_names();

/// The format that the options name, or else the extension, in any letter case. The content decides
/// for an extension that several formats use, and for JSON under any name. Throws BadInput.
[[nodiscard]] Format format_of(const Source& source);

}  // namespace skulk::levels
