#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "client/draw/display_list.hpp"

namespace skulk::viewer {

/// From the mesh's origin, so that floats will do however far the level is from the world's.
using Offset = std::array<float, 2>;

/// A corner of a triangle, as shaders/view/fill.vert reads it. Colours, here and in an instance,
/// are premultiplied 0xAARRGGBB.
struct FillVertex {
  Offset place;
  std::uint32_t colour, hatch_colour;
  float hatch_spacing, hatch_width, hatch_dash, hatch_gap;
};

/// A line segment or a marker, as shaders/view/mark.vert reads it.
struct MarkInstance {
  Offset from, to;  ///< A marker has its facing in `to`.
  float world_radius, radius, edge_width, symbol;
  float dash, gap, length_before, shift;
  std::uint32_t fill, edge;
};

/// A display list as buffers for GL. Making one needs no context, and it holds at any zoom.
class Mesh {
 public:
  Mesh(const draw::DisplayList& list, Vec2 mesh_origin);

  Vec2 origin;
  std::vector<FillVertex> vertices;
  std::vector<draw::Raster> rasters;  ///< Small enough for a texture. Boxes are from the origin.
  std::vector<MarkInstance> marks;
  std::vector<draw::Label> labels;  ///< None, if there are too many to read.
  std::vector<draw::LegendEntry> legend;

 private:
  [[nodiscard]] Offset offset(Vec2 place) const;
  void add(const draw::Fill& fill);
  void add(const draw::Raster& raster);
  void add(const draw::Stroke& stroke);
  void add(const draw::Marker& marker);
};

}  // namespace skulk::viewer
