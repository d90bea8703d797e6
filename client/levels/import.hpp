#pragma once

#include <filesystem>

#include "client/levels/bad_input.hpp"
#include "skulk/v1/scenario.pb.h"

namespace skulk {

/// Converts a level in the format that its extension names, in any letter case: `.map` for Moving
/// AI. The environment's id is made from the file's name.
/// Throws BadInput with the file, the place and the cause.
[[nodiscard]] v1::Scenario import_level(const std::filesystem::path& file);

}  // namespace skulk
