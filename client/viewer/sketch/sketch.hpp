#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/viewer/sketch/looks.hpp"
#include "server/engine/geometry/box.hpp"

namespace skulk::viewer {

/// From the sketch's origin, so that floats will do however far the level is from the world's.
using Offset = std::array<float, 2>;

/// A corner of a triangle. Its colour, like those of a mark, is a premultiplied 0xAARRGGBB.
struct Corner {
  Offset place;
  std::uint32_t colour;
  float pattern;
};

/// A line or a glyph, laid out as shaders/view/mark.vert reads it.
struct Mark {
  Offset from, to;
  float world_radius, least_radius, rim, shape;
  float dash, gap, length_before;
  std::uint32_t fill, edge;
};

struct Raster {
  Offset min, max;
  int columns = 0, rows = 0;
  std::vector<std::uint8_t> cells;  ///< Row by row.
  Ramp ramp;
};

struct Label {
  Vec2 place;
  std::string text;
  Colour colour;
};

/// Values on a grid, row by row.
struct Cells {
  Vec2 origin;
  double size = 0;
  int columns = 0;
  std::span<const float> values;
};

/// One layer of the view as plain data, which holds at any zoom. It is painted with at most three
/// draw calls: its raster, then all its areas, then all its lines and glyphs.
class Sketch {
 public:
  explicit Sketch(Vec2 origin = {}) : origin_(origin) {}

  /// By the even-odd rule.
  void fill(std::span<const Ring> rings, const Area& area);
  void fill(const Ring& ring, const Area& area) { fill({&ring, 1}, area); }

  /// Quicker, for an outline all of which is seen from `hub`. It draws no edge.
  void fill_fan(Vec2 hub, std::span<const Vec2> outline, const Area& area);

  void stroke(const Polyline& line, const Pen& pen);
  void outline(Ring ring, const Pen& pen);

  /// It is as large as `world_radius` if that is more than its own. `facing` turns it.
  void mark(Vec2 place, const Glyph& glyph, double world_radius = 0, Vec2 facing = {});

  /// Any value above 0 shows. Of cells that are merged to fit a texture, the greatest counts.
  void shade(const Cells& cells, float peak, const Ramp& ramp);

  /// Where there are too many to read, all are left out.
  void label(Vec2 place, const std::string& text, Colour colour);

  /// Gives a look its key without drawing it.
  template <class Look>
  void explain(const Look& look) {
    if (look.name.empty() || std::ranges::count(keys_, look.name, &Key::name) > 0) return;
    keys_.push_back({std::string(look.name), unnamed(look)});
  }

  [[nodiscard]] Vec2 origin() const { return origin_; }
  [[nodiscard]] const std::optional<Raster>& raster() const { return raster_; }
  [[nodiscard]] std::span<const Corner> corners() const { return corners_; }
  [[nodiscard]] std::span<const Mark> marks() const { return marks_; }
  [[nodiscard]] std::span<const Label> labels() const;
  [[nodiscard]] std::span<const Key> keys() const { return keys_; }

 private:
  [[nodiscard]] Offset offset(Vec2 place) const;
  void add_corner(Vec2 place, const Area& area);

  Vec2 origin_;
  std::optional<Raster> raster_;
  std::vector<Corner> corners_;
  std::vector<Mark> marks_;
  std::vector<Label> labels_;
  std::vector<Key> keys_;
};

[[nodiscard]] constexpr std::uint32_t pixel_of(Colour colour) {
  return palette::pixel_between(colour, colour, 0);
}

[[nodiscard]] inline Ring ring_of(const Box& box) {
  return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
}

}  // namespace skulk::viewer
