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
  bool swap_axes = false;  ///< Applied before the mirrors.
  bool mirror_x = false;
  bool mirror_y = false;
};

enum class Shape { kRectangle, kEllipse, kCapsule, kPolygon, kPolyline, kPoint, kText };

struct Object {
  std::string id;
  std::string name;
  Traits traits;  ///< In front of its template's, its tile's, its class's and its layer's.
  Vec2 position;
  Vec2 size;
  double rotation = 0;  ///< Degrees from +x towards +y, about the position.
  Shape shape = Shape::kRectangle;
  Polyline points;              ///< Of a polygon or a polyline, from the position.
  std::optional<TileUse> tile;  ///< Stands for the shape.
};

struct Tile {
  Traits traits;
  Vec2 size;
  std::vector<Object> shapes;  ///< For collision, from the tile's top left.
};

struct Tileset {
  Vec2 offset;
  Vec2 anchor;                ///< Where a tile object's position is, in shares of its size.
  bool fits_cells = false;    ///< Its tiles are drawn at the size of the map's cells.
  bool keeps_aspect = false;  ///< Its tiles are scaled to fit, and never stretched.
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
  std::vector<std::string> names;  ///< Those of its groups from the outermost, then its own.
  const Traits* traits = nullptr;  ///< In front of its groups'.
  Vec2 offset;                     ///< With its groups'.
  std::vector<Chunk> chunks;
  Box cells;  ///< Round the chunks, in cells.
  std::vector<Object> objects;
};

/// The names joined by '/'.
[[nodiscard]] std::string path_of(const Layer& layer);
/// The layer as a message names it.
[[nodiscard]] std::string place_of(const Layer& layer);

struct Map {
  Vec2 cell;
  std::optional<Vec2> size;  ///< Nothing if the map is infinite.
  Traits traits;
  Palette palette;
  std::vector<Layer> layers;
  std::vector<std::shared_ptr<const void>> kept;  ///< What the pointers above point into.
};

/// Reads a map and the tilesets and templates that it names. `project` is as for Project.
/// Throws BadInput with the file, the place and the cause.
[[nodiscard]] Map read_map(const std::filesystem::path& file, const std::filesystem::path& project);

}  // namespace skulk::tiled
