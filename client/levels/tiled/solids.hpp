#pragma once

#include <map>
#include <vector>

#include "client/levels/tiled/limits.hpp"
#include "client/levels/tiled/map.hpp"
#include "server/engine/geometry/polygon.hpp"

namespace skulk::tiled {

/// The role that each of the map's layers gives to the tiles and objects that have none: its class,
/// else kWall if it is solid, else kNone. `names` picks the solid layers by their name, their path
/// or a group's; if it is empty, a name must say walls or collision.
/// Throws BadInput, with a list of the layers, if that picks nothing.
[[nodiscard]] std::vector<Role> layer_roles(const Map& map, const std::vector<std::string>& names);

/// The role that the traits give, or else `usual`. What does not collide is no obstacle.
[[nodiscard]] Role role_on_layer(const Traits& traits, Role usual);

/// What the tiles of a layer cover, by role. Tiles that fill their cell are merged into outlines.
/// Pays for the points from `points`, and for the layer's span from `cells`. Throws BadInput.
[[nodiscard]] std::map<Role, std::vector<Polygon>> tile_polygons(const Map& map, const Layer& layer,
                                                                 Role usual, Allowance& points,
                                                                 Allowance& cells);

}  // namespace skulk::tiled
