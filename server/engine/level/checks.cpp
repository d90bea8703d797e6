#include "server/engine/level/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/engine/level/limits.hpp"

namespace skulk::must {
namespace {

bool in_range(Vec2 point) {
  return std::abs(point.x) <= limits::kCoordinate && std::abs(point.y) <= limits::kCoordinate;
}

/// Whether all points are collinear. Such a shape would do nothing, which is surely a mistake.
bool is_flat(const Ring& ring) {
  const Vec2 far = std::ranges::max(ring, {}, [&](Vec2 point) { return squared(point - ring[0]); });
  return std::ranges::all_of(ring, [&](Vec2 point) {
    return std::abs(side(ring[0], far, point)) <= 1e-12 * squared(far - ring[0]);
  });
}

}  // namespace

void be_within(double value, double low, double high, std::string_view field) {
  if (value >= low && value <= high) return;
  throw InvalidInput(field, fmt::format("must be from {:g} to {:g}, is {}", low, high, value));
}

void be_positive(double value, double high, std::string_view field) {
  if (value > 0 && value <= high) return;
  throw InvalidInput(field, fmt::format("must be above 0 and at most {:g}, is {}", high, value));
}

void be_length(double value, std::string_view field) {
  be_within(value, 0, limits::kCoordinate, field);
}

void be_heading(double degrees) {
  be_within(degrees, -limits::kCoordinate, limits::kCoordinate, "heading_degrees");
}

void be_point(Vec2 point, std::string_view prefix) {
  if (in_range(point)) return;
  be_within(point.x, -limits::kCoordinate, limits::kCoordinate, fmt::format("{}x", prefix));
  be_within(point.y, -limits::kCoordinate, limits::kCoordinate, fmt::format("{}y", prefix));
}

void be_points(std::span<const Vec2> points, std::size_t least, std::size_t most,
               std::string_view field) {
  if (points.size() < least) {
    throw InvalidInput(field, fmt::format("needs {} point{}, has {}", least, least == 1 ? "" : "s",
                                          points.size()));
  }
  be_few(points.size(), most, field, "points");
  each(points, field, [](Vec2 point) { be_point(point, ""); });
}

void be_polygon(const Polygon& shape) {
  be_points(shape.outline, 3, limits::kObstaclePoints, "outline");
  if (is_flat(shape.outline)) {
    throw InvalidInput("outline", "encloses no area, as all its points lie on one line");
  }
  each(shape.holes, "holes",
       [](const Ring& hole) { be_points(hole, 3, limits::kObstaclePoints, "points"); });
}

void be_name(std::string_view name, std::string_view field, std::size_t least) {
  if (name.size() >= least && name.size() <= limits::kIdBytes) return;
  throw InvalidInput(
      field, fmt::format("needs {} to {} bytes, has {}", least, limits::kIdBytes, name.size()));
}

void be_names(std::span<const std::string> names, std::string_view field, std::size_t least) {
  be_few(names.size(), limits::kNames, field, "names");
  each(names, field, [&](const std::string& name) { be_name(name, "", least); });
}

void be_few(std::size_t count, std::size_t most, std::string_view field, std::string_view noun) {
  if (count <= most) return;
  throw LimitExceeded(field, fmt::format("would make {} {}, the limit is {}", count, noun, most));
}

Fault within_item(const Fault& fault, std::string_view field, std::size_t index) {
  return fault.within(fmt::format("{}[{}]", field, index));
}

}  // namespace skulk::must
