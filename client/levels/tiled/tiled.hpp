#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "client/levels/bad_input.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk {

/// Converts an orthogonal Tiled map, in XML or JSON whatever its extension. Lengths are pixels, and
/// y grows downwards. The environment has no id.
///
/// `solid_layers` names the layers and groups whose tiles and objects are obstacles. Empty: those
/// whose name says walls or collision. Classes and properties give the rest; see docs/tiled.md.
///
/// Throws BadInput with the file, the place and the cause.
[[nodiscard]] v1::Scenario import_tiled(const std::filesystem::path& file,
                                        const std::vector<std::string>& solid_layers);

}  // namespace skulk
