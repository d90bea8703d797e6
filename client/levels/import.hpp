#pragma once

#include <filesystem>

#include "client/levels/bad_input.hpp"
#include "client/levels/import_options.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk {

/// Reads a scenario file, or converts a level in any format of docs/reference/levels.md. A
/// converted level's id is made from the file's name.
///
/// Throws BadInput with the file, the location and the cause. Also throws BadInput for an option
/// that is out of range, or does not apply to the format.
[[nodiscard]] v1::Scenario import_level(const std::filesystem::path& file,
                                        const ImportOptions& options = {});

}  // namespace skulk
