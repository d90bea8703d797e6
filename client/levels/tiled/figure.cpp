#include "client/levels/tiled/figure.hpp"

#include <algorithm>
#include <functional>

#include "client/levels/tiled/place.hpp"

namespace skulk::tiled {
namespace {

constexpr double kLineThickness = 1;  ///< Pixels.

using Placing = std::function<Vec2(Vec2)>;

Vec2 swapped(Vec2 point) { return {point.y, point.x}; }

Figure placed(Figure figure, const Placing& place) {
  for (Vec2& point : figure.points) point = place(point);
  return figure;
}

Figure rectangle(Vec2 size) { return {{{0, 0}, {size.x, 0}, size, {0, size.y}}, true}; }

/// A rectangle whose corners are quarters of an ellipse with these radii.
Figure rounded(Vec2 size, Vec2 radii) {
  constexpr double kStep = 2 * std::numbers::pi / kRoundSides;
  const Vec2 inner = size / 2 - radii;
  Figure figure{.closed = true};
  for (int i = 0; i < kRoundSides; ++i) {
    const Vec2 out = direction((i + 0.5) * kStep) / std::cos(kStep / 2);
    const Vec2 corner{std::copysign(inner.x, out.x), std::copysign(inner.y, out.y)};
    figure.points.push_back(size / 2 + corner + stretched(out, radii));
  }
  return figure;
}

/// An object's shape relative to its position, before rotation.
Figure own_figure(const Object& object) {
  const double half_width = std::min(object.size.x, object.size.y) / 2;
  switch (object.shape) {
    case Shape::kRectangle:
      return rectangle(object.size);
    case Shape::kEllipse:
      return rounded(object.size, object.size / 2);
    case Shape::kCapsule:
      return rounded(object.size, {half_width, half_width});
    case Shape::kPolygon:
    case Shape::kPolyline:
      return {object.points, object.shape == Shape::kPolygon};
    default:
      return {{Vec2{}}};
  }
}

/// The transform from an object's frame to the map's. Quarter turns are exact, so walls stay flush.
Placing object_placing(const Object& object, Vec2 offset) {
  Vec2 turn = direction(radians(object.rotation));
  if (std::fmod(object.rotation, 90) == 0) turn = {std::round(turn.x), std::round(turn.y)};
  return [turn, at = object.position + offset](Vec2 point) { return at + rotated(point, turn); };
}

/// The transform that draws a tile at `size`, with its bottom left at `foot`.
Placing tile_placing(const TileUse& use, Vec2 size, Vec2 foot) {
  const Vec2 own = use.tile->size;
  if (own.x <= 0 || own.y <= 0) {
    throw BadInput(fmt::format("its tile has the size {} x {}", own.x, own.y));
  }
  Vec2 scale{size.x / own.x, size.y / own.y};
  if (use.tileset->keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
  const Vec2 half = (use.swap_axes ? swapped(size) : size) / 2;
  const Vec2 centre = foot + Vec2{half.x, -half.y} + stretched(use.tileset->offset, scale);
  const Vec2 mirror{use.mirror_x ? -1.0 : 1.0, use.mirror_y ? -1.0 : 1.0};
  return [=](Vec2 point) {
    const Vec2 arm = stretched(point - own / 2, scale);
    return centre + stretched(use.swap_axes ? swapped(arm) : arm, mirror);
  };
}

/// The transform from the frame of a tile object's tile to the map's frame.
Placing tile_object_placing(const Object& object, Vec2 offset) {
  const TileUse& use = *object.tile;
  const Vec2 size = object.size == Vec2{} ? use.tile->size : object.size;
  const Vec2 foot = stretched(Vec2{0, 1} - use.tileset->anchor, size);
  return [in_object = tile_placing(use, size, foot),
          in_map = object_placing(object, offset)](Vec2 point) { return in_map(in_object(point)); };
}

/// Turns a closed figure without area into the line between its ends.
void open_if_flat(Figure& figure) {
  const auto farthest_from = [&](Vec2 from) {
    return std::ranges::max(figure.points, {}, [&](Vec2 point) { return squared(point - from); });
  };
  const Vec2 a = farthest_from(figure.points.front());
  const Vec2 b = farthest_from(a);
  const auto in_line = [&](Vec2 point) {
    return std::abs(side(a, b, point)) <= 1e-10 * squared(b - a);
  };
  if (figure.closed && std::ranges::all_of(figure.points, in_line)) figure = {{a, b}};
}

/// A line gives a rectangle for each leg. Each extends past the leg's ends, so joints have no gap.
void add_areas(Figure figure, const Traits& traits, std::vector<Ring>& areas) {
  open_if_flat(figure);
  if (figure.closed) {
    areas.push_back(std::move(figure.points));
    return;
  }
  const double thickness = traits.number("thickness", kLineThickness);
  if (thickness <= 0) throw BadInput(fmt::format("thickness: must be above 0, is {}", thickness));
  for (std::size_t i = 1; i < figure.points.size(); ++i) {
    const Vec2 from = figure.points[i - 1];
    const Vec2 to = figure.points[i];
    if (distance(from, to) < kLeastLength) continue;
    const Vec2 ahead = unit(to - from) * (thickness / 2);
    const Vec2 left = left_of(ahead);
    areas.push_back(
        {from - ahead - left, to + ahead - left, to + ahead + left, from - ahead + left});
  }
}

std::vector<Ring> tile_areas(const Tile& tile, const Placing& place) {
  std::vector<Ring> areas;
  bool whole = true;  // No shape says where the tile collides.
  for (const Object& shape : tile.shapes) {
    if (!shape.traits.flag("collides", true)) {
      whole = false;
      continue;
    }
    add_areas(placed(figure_of(shape, {}), place), shape.traits, areas);
  }
  if (whole && areas.empty()) add_areas(placed(rectangle(tile.size), place), tile.traits, areas);
  return areas;
}

}  // namespace

Figure figure_of(const Object& object, Vec2 offset) {
  if (!object.tile) return placed(own_figure(object), object_placing(object, offset));
  return placed(rectangle(object.tile->tile->size), tile_object_placing(object, offset));
}

std::vector<Ring> areas_of(const Object& object, Vec2 offset) {
  if (object.tile) return tile_areas(*object.tile->tile, tile_object_placing(object, offset));
  std::vector<Ring> areas;
  add_areas(figure_of(object, offset), object.traits, areas);
  return areas;
}

std::vector<Ring> areas_of(const TileUse& use, Vec2 cell) {
  const Vec2 size = use.tileset->fits_cells ? cell : use.tile->size;
  return tile_areas(*use.tile, tile_placing(use, size, {0, cell.y}));
}

}  // namespace skulk::tiled
