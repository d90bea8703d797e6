#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "server/engine/visibility/tile_row_mask.hpp"

namespace skulk {

/// The fans that meet one page of a map, laid out as the shaders read them. A page is a square of
/// tiles, which bounds the memory of one draw.
struct PageBatch {
  static constexpr int kSide = 64;  ///< In tiles. fan.comp has the same number.
  static constexpr std::size_t kTiles = std::size_t{kSide} * kSide;

  /// `Fan` in fan.comp, in the std430 layout.
  struct alignas(16) ShaderFan {
    Vec2 eye;
    std::array<std::int32_t, 2> first_tile;
    std::uint32_t tile_columns;
    std::uint32_t first_group;  ///< Each tile of the fan's box is one work group.
    std::uint32_t first_ring, end_ring;
    float inverse_range, reach, strength;
    std::int32_t falloff, sign;
  };

  struct Tile {
    int column, row;
  };

  /// `first` is the page's first tile.
  PageBatch(std::span<const Fan* const> page_fans, Tile first, const MapCanvas& canvas);

  /// The size of the arrays that the shaders read.
  [[nodiscard]] std::size_t input_bytes() const;

  Grid map;
  std::uint32_t groups = 0;
  std::vector<ShaderFan> fans;
  std::vector<std::uint32_t> first_edges;  ///< Each ring's first edge, then the last ring's end.
  std::vector<ScanEdge> edges;
  std::vector<Tile> tiles;          ///< The tiles that any fan's box overlaps, row by row.
  std::vector<std::int32_t> slots;  ///< For each tile of the page, its index in `tiles`.
};

}  // namespace skulk
