#include "client/viewer/render/mesh.hpp"

#include <algorithm>
#include <iterator>

#include "client/viewer/render/triangles.hpp"

namespace skulk::viewer {
namespace {

constexpr std::size_t kMostLabels = 20;
constexpr int kMostCellsASide = 2048;

float narrow(double value) { return static_cast<float>(value); }

}  // namespace

Mesh::Mesh(const draw::DisplayList& list, Vec2 mesh_origin)
    : origin(mesh_origin), legend(list.legend().begin(), list.legend().end()) {
  std::ranges::copy_if(list.labels(kMostLabels), std::back_inserter(labels),
                       [](const draw::Label& label) { return !label.text.empty(); });
  for (const draw::Shape& shape : list.shapes()) {
    std::visit([this](const auto& one) { add(one); }, shape);
  }
}

Offset Mesh::offset(Vec2 place) const {
  return {narrow(place.x - origin.x), narrow(place.y - origin.y)};
}

void Mesh::add(const draw::Fill& fill) {
  const draw::Pen& pen = fill.hatch.pen;
  FillVertex vertex{{},
                    pixel_of(fill.colour),
                    pixel_of(pen.colour),
                    narrow(fill.hatch.spacing),
                    narrow(pen.width),
                    narrow(pen.dash),
                    narrow(pen.gap)};
  for (const Vec2 corner : fill.fan_centre ? triangle_fan(*fill.fan_centre, fill.rings.front())
                                           : triangles_of(fill.rings)) {
    vertex.place = offset(corner);
    vertices.push_back(vertex);
  }
}

// Of cells that are merged to fit a texture, the greatest counts.
void Mesh::add(const draw::Raster& raster) {
  const int rows = raster.rows();
  const int merged = (std::max(raster.columns, rows) - 1) / kMostCellsASide + 1;
  const int new_columns = (raster.columns - 1) / merged + 1;
  const int new_rows = (rows - 1) / merged + 1;
  const Vec2 size{raster.box.size().x / raster.columns * merged * new_columns,
                  raster.box.size().y / rows * merged * new_rows};
  std::vector<std::uint8_t> cells(std::size_t{1} * new_columns * new_rows);
  const std::uint8_t* value = raster.cells.data();
  for (int row = 0; row < rows; ++row) {
    const std::size_t first = std::size_t{1} * (row / merged) * new_columns;
    for (int column = 0; column < raster.columns; ++column, ++value) {
      if (*value == 0) continue;
      std::uint8_t& cell = cells[first + column / merged];
      cell = std::max(cell, *value);
    }
  }
  rasters.push_back({Box{{}, size}.moved_by(raster.box.min - origin), new_columns, std::move(cells),
                     raster.ramp});
}

void Mesh::add(const draw::Stroke& stroke) {
  const draw::Pen& pen = stroke.pen;
  for (const Polyline& line : stroke.lines) {
    double before = 0;
    for (std::size_t i = 1; i < line.size(); ++i) {
      marks.push_back({.from = offset(line[i - 1]),
                       .to = offset(line[i]),
                       .radius = narrow(pen.width / 2),
                       .dash = narrow(pen.dash),
                       .gap = narrow(pen.gap),
                       .length_before = narrow(before),
                       .fill = pixel_of(pen.colour)});
      before += distance(line[i - 1], line[i]);
    }
  }
}

void Mesh::add(const draw::Marker& marker) {
  const draw::Icon& icon = marker.icon;
  marks.push_back({.from = offset(marker.place),
                   .to = {narrow(marker.facing.x), narrow(marker.facing.y)},
                   .world_radius = narrow(marker.world_radius),
                   .radius = narrow(icon.radius),
                   .edge_width = narrow(icon.edge_width),
                   .symbol = static_cast<float>(icon.symbol),
                   .shift = narrow(icon.shift),
                   .fill = pixel_of(icon.fill),
                   .edge = pixel_of(icon.edge)});
}

}  // namespace skulk::viewer
