#include "client/viewer/sketch/sketch.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/viewer/sketch/triangles.hpp"

namespace skulk::viewer {
namespace {

constexpr std::size_t kMostLabels = 20;
constexpr int kMostCellsASide = 2048;
constexpr double kUnderMargin = 2.6;

}  // namespace

Offset Sketch::offset(Vec2 place) const {
  return {static_cast<float>(place.x - origin_.x), static_cast<float>(place.y - origin_.y)};
}

void Sketch::add_corner(Vec2 place, const Area& area) {
  corners_.push_back({offset(place), pixel_of(area.fill), static_cast<float>(area.pattern)});
}

void Sketch::fill(std::span<const Ring> rings, const Area& area) {
  explain(area);
  if (area.fill.alpha > 0) {
    for (const Vec2 corner : triangles_of(rings)) add_corner(corner, area);
  }
  for (const Ring& ring : rings) outline(ring, area.edge);
}

void Sketch::fill_fan(Vec2 hub, std::span<const Vec2> outline, const Area& area) {
  explain(area);
  for (std::size_t i = 0; i < outline.size(); ++i) {
    for (const Vec2 corner : {hub, outline[i], outline[(i + 1) % outline.size()]}) {
      add_corner(corner, area);
    }
  }
}

void Sketch::stroke(const Polyline& line, const Pen& pen) {
  if (pen.colour.alpha == 0) return;
  explain(pen);
  if (pen.under.alpha > 0) stroke(line, {pen.under, pen.width + kUnderMargin});
  double before = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    marks_.push_back({.from = offset(line[i - 1]),
                      .to = offset(line[i]),
                      .least_radius = static_cast<float>(pen.width / 2),
                      .dash = static_cast<float>(pen.dash),
                      .gap = static_cast<float>(pen.gap),
                      .length_before = static_cast<float>(before),
                      .fill = pixel_of(pen.colour)});
    before += distance(line[i - 1], line[i]);
  }
}

void Sketch::outline(Ring ring, const Pen& pen) {
  if (!ring.empty()) ring.push_back(ring.front());
  stroke(ring, pen);
}

void Sketch::mark(Vec2 place, const Glyph& glyph, double world_radius, Vec2 facing) {
  explain(glyph);
  marks_.push_back({.from = offset(place),
                    .to = {static_cast<float>(facing.x), static_cast<float>(facing.y)},
                    .world_radius = static_cast<float>(world_radius),
                    .least_radius = static_cast<float>(glyph.radius),
                    .rim = static_cast<float>(glyph.rim),
                    .shape = static_cast<float>(glyph.shape),
                    .fill = pixel_of(glyph.fill),
                    .edge = pixel_of(glyph.edge)});
}

void Sketch::shade(const Cells& cells, float peak, const Ramp& ramp) {
  if (peak <= 0 || cells.values.empty()) return;
  explain(ramp);
  const int rows = static_cast<int>(cells.values.size() / cells.columns);
  const int merged = (std::max(cells.columns, rows) - 1) / kMostCellsASide + 1;
  Raster raster{.columns = (cells.columns - 1) / merged + 1, .rows = (rows - 1) / merged + 1};
  raster.min = offset(cells.origin);
  const double side = merged * cells.size;
  raster.max = offset(cells.origin + Vec2{raster.columns * side, raster.rows * side});
  raster.ramp = {ramp.faint, ramp.full};
  raster.cells.resize(std::size_t{1} * raster.columns * raster.rows);

  const float* value = cells.values.data();
  for (int row = 0; row < rows; ++row) {
    const std::size_t first = std::size_t{1} * (row / merged) * raster.columns;
    for (int column = 0; column < cells.columns; ++column, ++value) {
      if (*value <= 0) continue;
      std::uint8_t& cell = raster.cells[first + column / merged];
      cell = std::max(cell, static_cast<std::uint8_t>(1 + 254 * std::min(*value / peak, 1.0F)));
    }
  }
  raster_ = std::move(raster);
}

void Sketch::label(Vec2 place, const std::string& text, Colour colour) {
  if (!text.empty() && labels_.size() <= kMostLabels) labels_.push_back({place, text, colour});
}

std::span<const Label> Sketch::labels() const {
  return {labels_.data(), labels_.size() <= kMostLabels ? labels_.size() : 0};
}

}  // namespace skulk::viewer
