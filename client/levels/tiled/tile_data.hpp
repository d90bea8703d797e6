#pragma once

#include <cstdint>
#include <pugixml.hpp>
#include <string_view>

#include "client/levels/tiled/limits.hpp"
#include "client/levels/tiled/map.hpp"

namespace skulk::tiled {

/// Reads a global tile id with its flags. Throws BadInput.
[[nodiscard]] std::uint32_t to_tile_id(std::string_view text);

/// Fills in the chunks of a tile layer from its element, in any of Tiled's encodings. Sizes are
/// checked, and counted against `cells`, before anything is decompressed. Throws BadInput.
void read_chunks(pugi::xml_node node, bool infinite, SizeBudget& cells, Layer& layer);

}  // namespace skulk::tiled
