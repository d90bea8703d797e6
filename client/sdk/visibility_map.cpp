#include "client/sdk/visibility_map.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "client/sdk/error.hpp"

namespace skulk::sdk {
namespace {

void require(bool holds) {
  if (!holds) throw Error(grpc::DATA_LOSS, "the visibility map's tiles do not fit together");
}

/// The bounding rectangle of all tiles, with no values.
v1::MapTile extent_of(std::span<const v1::GetVisibilityMapResponse> parts) {
  const v1::MapGrid& grid = parts.front().grid();
  std::uint64_t first_column = grid.columns();
  std::uint64_t first_row = grid.rows();
  std::uint64_t end_column = 0;
  std::uint64_t end_row = 0;
  std::uint64_t cells = 0;
  for (const auto& part : parts) {
    const v1::MapTile& tile = part.tile();
    const std::uint64_t size = tile.values_size();
    require(size == std::uint64_t{tile.columns()} * tile.rows());
    if (size == 0) continue;
    first_column = std::min<std::uint64_t>(first_column, tile.column());
    first_row = std::min<std::uint64_t>(first_row, tile.row());
    end_column = std::max(end_column, std::uint64_t{tile.column()} + tile.columns());
    end_row = std::max(end_row, std::uint64_t{tile.row()} + tile.rows());
    cells += size;
  }
  v1::MapTile extent;
  if (cells == 0) return extent;
  require(end_column <= grid.columns() && end_row <= grid.rows());
  require(cells == (end_column - first_column) * (end_row - first_row));
  extent.set_column(first_column);
  extent.set_row(first_row);
  extent.set_columns(end_column - first_column);
  extent.set_rows(end_row - first_row);
  return extent;
}

}  // namespace

VisibilityMap::VisibilityMap(std::span<const v1::GetVisibilityMapResponse> parts) {
  require(!parts.empty());
  revision_ = parts.front().revision();
  grid_ = parts.front().grid();
  warnings_ = parts.front().warnings();
  cells_ = extent_of(parts);
  cells_.mutable_values()->Resize(cells_.columns() * cells_.rows(), 0);
  for (const auto& part : parts) {
    const v1::MapTile& tile = part.tile();
    if (tile.values().empty()) continue;
    for (std::size_t row = 0; row < tile.rows(); ++row) {
      const std::size_t first =
          (tile.row() - cells_.row() + row) * cells_.columns() + (tile.column() - cells_.column());
      std::copy_n(tile.values().data() + row * tile.columns(), tile.columns(),
                  cells_.mutable_values()->mutable_data() + first);
    }
  }
}

std::optional<float> VisibilityMap::at(double x, double y) const {
  const double column = std::floor((x - grid_.origin().x()) / grid_.cell_size()) - cells_.column();
  const double row = std::floor((y - grid_.origin().y()) / grid_.cell_size()) - cells_.row();
  const bool held = column >= 0 && column < cells_.columns() && row >= 0 && row < cells_.rows();
  if (!held) return std::nullopt;
  return cells_.values(static_cast<int>(row * cells_.columns() + column));
}

}  // namespace skulk::sdk
