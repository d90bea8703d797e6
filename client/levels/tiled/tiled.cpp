#include "client/levels/tiled/tiled.hpp"

#include "client/levels/cell_mask.hpp"
#include "client/levels/shapes/messages.hpp"
#include "client/levels/tiled/features.hpp"
#include "client/levels/tiled/fields.hpp"
#include "client/levels/tiled/place.hpp"
#include "client/levels/tiled/solids.hpp"
#include "client/levels/tiled/spelling.hpp"

namespace skulk::tiled {
namespace {

const std::map<Role, v1::ObstacleKind> kObstacleKinds{{Role::kWall, v1::OBSTACLE_KIND_WALL},
                                                      {Role::kLow, v1::OBSTACLE_KIND_LOW},
                                                      {Role::kOverhead, v1::OBSTACLE_KIND_OVERHEAD},
                                                      {Role::kGlass, v1::OBSTACLE_KIND_GLASS},
                                                      {Role::kScreen, v1::OBSTACLE_KIND_SCREEN}};

/// For an obstacle or a zone.
template <class Area>
void set_shape(const Polygon& polygon, Area& area) {
  *area.mutable_outline() = levels::to_message(polygon.outline);
  for (const Ring& hole : polygon.holes)
    *area.add_holes()->mutable_points() = levels::to_message(hole);
}

class ScenarioMaker {
 public:
  ScenarioMaker(const Map& map, const Warn& warn) : map_(map), spelling_(warn) {}

  v1::Scenario make(const std::vector<std::string>& solid_layers) {
    const std::vector<Role> roles = layer_roles(map_, solid_layers);
    for (const auto& [first_id, tileset] : map_.palette) {
      for (const auto& [id, tile] : tileset->tiles) {
        spelling_.check_class(fmt::format("tile {}", first_id + id), tile.traits);
      }
    }
    for (std::size_t i = 0; i < roles.size(); ++i) {
      const Layer& layer = map_.layers[i];
      spelling_.check_class(place_of(layer), *layer.traits);
      within(place_of(layer), [&] { add_tiles(layer, roles[i]); });
      for (const Object& object : layer.objects) {
        within(place_of(layer, object), [&] { add_object(layer, object, roles[i]); });
      }
    }
    add_features(pieces_, map_.cell, points_, scenario_);
    set_bounds();
    set_fields(map_.traits, level(), letters_);
    return std::move(scenario_);
  }

 private:
  v1::Environment& level() { return *scenario_.mutable_environment(); }

  void add_tiles(const Layer& layer, Role usual) {
    if (layer.chunks.empty()) return;
    extent_.add(stretched(layer.cells.min, map_.cell) + layer.offset);
    extent_.add(stretched(layer.cells.max, map_.cell) + layer.offset);
    if (usual == Role::kNone) return;
    spelling_.check_properties(place_of(layer), *layer.traits, nullptr, usual);
    for (const auto& [role, polygons] : tile_polygons(map_, layer, usual, points_, cells_)) {
      // A zone made of tiles takes its properties from its layer, so the layer must be a zone.
      if (role == Role::kZone && usual != role) continue;
      for (const Polygon& polygon : polygons) {
        if (role == Role::kZone) {
          const std::string& name = layer.names.back();
          add_zone(polygon, zone_ids_.take(name.empty() ? "zone" : name), *layer.traits);
        } else {
          add_obstacle(polygon, role, "");
        }
      }
    }
  }

  void add_object(const Layer& layer, const Object& object, Role usual) {
    const Piece piece{&layer, &object, role_on_layer(object.traits, usual)};
    pieces_.push_back(piece);
    spelling_.check_class(place_of(layer, object), object.traits);
    spelling_.check_properties(place_of(layer, object), object.traits, layer.traits, piece.role);
    if (!map_.size) {
      for (const Vec2 point : figure_of(object, layer.offset).points) extent_.add(point);
    }
    if (piece.role != Role::kZone && !is_obstacle(piece.role)) return;
    const std::vector<Ring> areas = areas_of(object, layer.offset);
    if (areas.empty() && piece.role == Role::kZone) throw BadInput("a zone needs an area");
    for (const Ring& area : areas) {
      points_.spend(area.size());
      if (piece.role == Role::kZone) {
        add_zone({area}, zone_ids_.take(piece), object.traits);
      } else {
        add_obstacle({area}, piece.role, object.name.empty() ? "" : obstacle_ids_.take(piece));
      }
    }
  }

  void add_obstacle(const Polygon& polygon, Role role, const std::string& id) {
    v1::Obstacle& obstacle = *level().add_obstacles();
    obstacle.set_id(id);
    obstacle.set_kind(kObstacleKinds.at(role));
    set_shape(polygon, obstacle);
  }

  void add_zone(const Polygon& polygon, const std::string& id, const Traits& traits) {
    v1::Zone& zone = *level().add_zones();
    zone.set_id(id);
    set_shape(polygon, zone);
    set_fields(traits, zone, letters_);
  }

  void set_bounds() {
    const Box bounds = map_.size ? Box{{}, *map_.size} : extent_;
    if (bounds.size().x <= 0 || bounds.size().y <= 0) {
      throw BadInput("the map is infinite, and has nothing that spans an area to bound it");
    }
    *level().mutable_bounds() = levels::to_message(bounds);
  }

  const Map& map_;
  SpellCheck spelling_;
  v1::Scenario scenario_;
  std::vector<Piece> pieces_;
  Box extent_;  ///< The bounds of the chunks and objects, for an infinite map.
  SizeBudget letters_{kMaxCopies, "letters in its tags, keys and teams"};
  Ids obstacle_ids_;
  Ids zone_ids_;
  SizeBudget points_{kMaxTracedPoints, "points"};
  SizeBudget cells_{kMaxMapCells, "cells in its solid layers"};
};

}  // namespace
}  // namespace skulk::tiled

namespace skulk {

v1::Scenario import_tiled(const std::filesystem::path& file, const ImportOptions& options) {
  const tiled::Map map = tiled::read_map(file, options.project);
  return tiled::within(
      file.string(), [&] { return tiled::ScenarioMaker(map, options.warn).make(options.layers); });
}

}  // namespace skulk
