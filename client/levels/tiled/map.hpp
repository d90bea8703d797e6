#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/levels/tiled/traits.hpp"
#include "server/engine/geometry/box.hpp"

/// A Tiled map with its files read and its tile data decoded. Lengths are pixels.
namespace skulk::tiled {

struct Tile;
struct Tileset;

/// What a global tile id stands for.
struct TileUse {
  const Tileset* tileset = nullptr;
  const Tile* tile = nullptr;
  bool swap_axes = false;  ///< Applied before the mirroring.
  bool mirror_x = false;
  bool mirror_y = false;
};

enum class Shape { kRectangle, kEllipse, kCapsule, kPolygon, kPolyline, kPoint, kText };

struct Object {
  std::string id;
  std::string name;
  Traits traits;  ///< These override the template's, the tile's, the class's and the layer's.
  Vec2 position;
  Vec2 size;
  double rotation = 0;  ///< Degrees from +x towards +y, about the position.
  Shape shape = Shape::kRectangle;
  Polyline points;              ///< For a polygon or a polyline, relative to the position.
  std::optional<TileUse> tile;  ///< If set, replaces the shape.
};

struct Tile {
  Traits traits;
  Vec2 size;
  std::vector<Object> shapes;  ///< Collision shapes, relative to the tile's top left.
};

struct Tileset {
  Vec2 offset;
  Vec2 anchor;                ///< A tile object's pivot, as fractions of its size.
  bool fits_cells = false;    ///< Tiles are drawn at the size of the map's cells.
  bool keeps_aspect = false;  ///< Tiles are scaled to fit, and never stretched.
  std::map<std::uint32_t, Tile> tiles;
  Tile plain;  ///< Any tile that is not in `tiles`.
};

/// The tilesets of a map or a template, by their first global id.
using Palette = std::map<std::uint32_t, const Tileset*>;

/// Throws BadInput for an id that no tileset has.
[[nodiscard]] TileUse find_tile(const Palette& palette, std::uint32_t global_id);

/// A rectangle of cells.
struct Chunk {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  std::vector<std::uint32_t> ids;  ///< Global ids, row by row. 0: empty.

  /// The map's cell at a column and row of the chunk.
  [[nodiscard]] Vec2 cell(int column, int row) const {
    return {static_cast<double>(x + column), static_cast<double>(y + row)};
  }
};

/// A tile layer or an object layer.
struct Layer {
  /// The names of the layer's groups, outermost first, then its own.
  std::vector<std::string> names;
  const Traits* traits = nullptr;  ///< These override the groups' traits.
  Vec2 offset;                     ///< Includes the groups' offsets.
  std::vector<Chunk> chunks;
  Box cells;  ///< The bounds of the chunks, in cells.
  std::vector<Object> objects;
};

/// The names joined by '/'.
[[nodiscard]] std::string path_of(const Layer& layer);
/// The layer's name in error messages.
[[nodiscard]] std::string place_of(const Layer& layer);

struct Map {
  Vec2 cell;
  std::optional<Vec2> size;  ///< Unset if the map is infinite.
  Traits traits;
  Palette palette;
  std::vector<Layer> layers;
  std::vector<std::shared_ptr<const void>> kept;  ///< Owns what the pointers above point to.
};

/// Reads a map and the tilesets and templates that it names. `project` is as for Project.
/// Throws BadInput with the file, the place and the cause.
[[nodiscard]] Map read_map(const std::filesystem::path& file, const std::filesystem::path& project);

}  // namespace skulk::tiled
