#pragma once

#include <filesystem>
#include <string_view>

#include "client/levels/bad_input.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk {

/// Reads a Scenario in proto3 JSON, which may hold comments and a byte-order mark. Checks only the
/// form, since the service validates the values. Throws BadInput with the line or the field's path,
/// and the cause.
[[nodiscard]] v1::Scenario parse_scenario(std::string_view text);

/// Like parse_scenario(), for a file. Error messages start with the file's name.
[[nodiscard]] v1::Scenario read_scenario(const std::filesystem::path& file);

/// Writes what read_scenario reads, with a line for each obstacle, observer and query. The file is
/// replaced whole or not at all. Throws std::system_error.
void write_scenario(const std::filesystem::path& file, const v1::Scenario& scenario);

}  // namespace skulk
