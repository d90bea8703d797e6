#pragma once

#include <map>
#include <vector>

#include "client/levels/tiled/limits.hpp"
#include "client/levels/tiled/map.hpp"
#include "server/engine/geometry/polygon.hpp"

namespace skulk::tiled {

/// Each layer's default role for its tiles and objects: the layer's class, or else kWall if the
/// layer is solid, or else kNone. `names` picks the solid layers by name, path or group. If `names`
/// is empty, a solid layer's name must say walls or collision. Throws BadInput, with a list of the
/// layers, if that picks nothing.
[[nodiscard]] std::vector<Role> layer_roles(const Map& map, const std::vector<std::string>& names);

/// The role that the traits give, or else `usual`. An obstacle that does not collide gets kNone.
[[nodiscard]] Role role_on_layer(const Traits& traits, Role usual);

/// The polygons that a layer's tiles cover, by role. Tiles that fill their cell are merged into
/// outlines. Counts the points against `points`, and the layer's span against `cells`. Throws
/// BadInput.
[[nodiscard]] std::map<Role, std::vector<Polygon>> tile_polygons(const Map& map, const Layer& layer,
                                                                 Role usual, SizeBudget& points,
                                                                 SizeBudget& cells);

}  // namespace skulk::tiled
