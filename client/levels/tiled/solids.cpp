#include "client/levels/tiled/solids.hpp"

#include <algorithm>
#include <locale>
#include <unordered_map>

#include "client/levels/cell_mask.hpp"
#include "client/levels/shapes/messages.hpp"
#include "client/levels/text.hpp"
#include "client/levels/tiled/figure.hpp"
#include "client/levels/tiled/place.hpp"

namespace skulk::tiled {
namespace {

/// "innerWalls 2" gives "inner" and "walls".
std::vector<std::string> words_of(std::string_view name) {
  const std::locale& ascii = std::locale::classic();
  std::vector<std::string> words;
  char before = ' ';
  for (const char letter : name) {
    if (std::isalpha(letter, ascii)) {
      const bool hump = std::islower(before, ascii) && std::isupper(letter, ascii);
      if (hump || !std::isalpha(before, ascii)) words.emplace_back();
      words.back() += std::tolower(letter, ascii);
    }
    before = letter;
  }
  return words;
}

bool says_solid(const Layer& layer) {
  bool solid = false;
  for (const std::string& word : words_of(path_of(layer))) {
    if (word == "no" || word == "non") return false;
    solid = solid || word == "wall" || word == "walls" || word.starts_with("collis") ||
            word.starts_with("collid");
  }
  return solid;
}

bool is_named(const Layer& layer, const std::string& name) {
  return lower_case('/' + path_of(layer) + '/').find(lower_case('/' + name + '/')) !=
         std::string::npos;
}

[[noreturn]] void refuse_layers(const Map& map, std::string_view cause) {
  if (map.layers.empty()) throw BadInput("has no tile layer and no object layer");
  std::vector<std::string> paths;
  paths.reserve(map.layers.size());
  for (const Layer& layer : map.layers) paths.push_back(fmt::format("{:?}", path_of(layer)));
  throw BadInput(fmt::format("{}; the layers are {}", cause, fmt::join(paths, ", ")));
}

/// The role and the shapes that a tile puts in any cell that holds it.
struct Stamp {
  Role role = Role::kNone;
  std::vector<Ring> areas;
  bool fills_cell = false;
};

Stamp stamp_of(const TileUse& use, Vec2 cell, Role usual) {
  Stamp stamp{.role = role_on_layer(use.tile->traits, usual)};
  if (stamp.role != Role::kZone && !is_obstacle(stamp.role)) return stamp;
  stamp.areas = areas_of(use, cell);
  const Ring corners{{0, 0}, {cell.x, 0}, cell, {0, cell.y}};
  // The sum tells a rectangle from a bow tie with the same corners.
  stamp.fills_cell = stamp.areas.size() == 1 &&
                     std::ranges::is_permutation(stamp.areas[0], corners) &&
                     stamp.areas[0][0] + stamp.areas[0][2] == cell;
  return stamp;
}

class TileGatherer {
 public:
  TileGatherer(const Map& map, const Layer& layer, Role usual, SizeBudget& points,
               SizeBudget& cells)
      : map_(map), layer_(layer), usual_(usual), points_(points), cells_(cells) {}

  std::map<Role, std::vector<Polygon>> gather() {
    for (const Chunk& chunk : layer_.chunks) {
      for (int i = 0; i < std::ssize(chunk.ids); ++i) {
        if (chunk.ids[i] == 0) continue;
        add(chunk.ids[i], chunk.cell(i % chunk.width, i / chunk.width));
      }
    }
    for (const auto& [role, mask] : masks_) {
      const v1::Environment traced = trace_walls(mask);
      for (const v1::Obstacle& wall : traced.obstacles()) {
        Polygon polygon{in_pixels(wall.outline())};
        for (const v1::Ring& hole : wall.holes()) polygon.holes.push_back(in_pixels(hole.points()));
        polygons_[role].push_back(std::move(polygon));
      }
    }
    return std::move(polygons_);
  }

 private:
  void add(std::uint32_t id, Vec2 cell) {
    const auto [entry, is_new] = stamps_.try_emplace(id);
    Stamp& stamp = entry->second;
    if (is_new) {
      stamp = within(fmt::format("cell ({}, {})", cell.x, cell.y),
                     [&] { return stamp_of(find_tile(map_.palette, id), map_.cell, usual_); });
    }
    if (stamp.fills_cell) {
      CellMask& mask = mask_for(stamp.role);
      const Vec2 at = cell - layer_.cells.min;
      mask.blocked[static_cast<std::size_t>(at.y * mask.width + at.x)] = true;
      return;
    }
    for (Ring area : stamp.areas) {
      points_.spend(area.size());
      for (Vec2& point : area) point = point + corner_of(cell);
      polygons_[stamp.role].push_back({std::move(area)});
    }
  }

  CellMask& mask_for(Role role) {
    CellMask& mask = masks_[role];
    if (mask.blocked.empty()) {
      mask.width = static_cast<int>(layer_.cells.size().x);
      mask.height = static_cast<int>(layer_.cells.size().y);
      const std::size_t count = static_cast<std::size_t>(mask.width) * mask.height;
      cells_.spend(count);
      mask.blocked.resize(count);
    }
    return mask;
  }

  [[nodiscard]] Vec2 corner_of(Vec2 cell) const {
    return stretched(cell, map_.cell) + layer_.offset;
  }

  Ring in_pixels(const levels::Points& traced) {
    points_.spend(traced.size());
    Ring ring;
    for (const v1::Point& point : traced) {
      ring.push_back(corner_of(layer_.cells.min + levels::to_vec(point)));
    }
    return ring;
  }

  const Map& map_;
  const Layer& layer_;
  Role usual_;
  SizeBudget& points_;
  SizeBudget& cells_;
  std::unordered_map<std::uint32_t, Stamp> stamps_;  ///< By global id.
  std::map<Role, CellMask> masks_;
  std::map<Role, std::vector<Polygon>> polygons_;
};

}  // namespace

std::vector<Role> layer_roles(const Map& map, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (std::ranges::none_of(map.layers,
                             [&](const Layer& layer) { return is_named(layer, name); })) {
      refuse_layers(map, "no layer is named " + excerpt(name));
    }
  }
  std::vector<Role> roles;
  for (const Layer& layer : map.layers) {
    const auto picks = [&](const std::string& name) { return is_named(layer, name); };
    const bool solid = names.empty() ? says_solid(layer) : std::ranges::any_of(names, picks);
    const Role usual = solid ? Role::kWall : Role::kNone;
    roles.push_back(within(place_of(layer), [&] { return role_on_layer(*layer.traits, usual); }));
  }
  if (names.empty() && std::ranges::none_of(roles, is_obstacle)) {
    refuse_layers(map, "no layer's name says walls or collision, so pick one with --layer");
  }
  return roles;
}

Role role_on_layer(const Traits& traits, Role usual) {
  const Role role = traits.role().value_or(usual);
  return is_obstacle(role) && !traits.flag("collides", true) ? Role::kNone : role;
}

std::map<Role, std::vector<Polygon>> tile_polygons(const Map& map, const Layer& layer, Role usual,
                                                   SizeBudget& points, SizeBudget& cells) {
  return TileGatherer(map, layer, usual, points, cells).gather();
}

}  // namespace skulk::tiled
