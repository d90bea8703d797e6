#include "client/picture/layers.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "client/picture/marks.hpp"

namespace skulk::picture {
namespace {

constexpr std::size_t kMostNames = 12;

struct Stretch {
  double from = 0;
  double to = 0;
};

/// The parts of a path that anyone sees, in world units along it.
std::vector<Stretch> seen_stretches(const v1::Path& path) {
  std::vector<Stretch> stretches;
  for (const v1::Sighting& sighting : path.sightings()) {
    if (!stretches.empty() && sighting.from_distance() <= stretches.back().to) {
      stretches.back().to = std::max(stretches.back().to, sighting.to_distance());
    } else {
      stretches.push_back({sighting.from_distance(), sighting.to_distance()});
    }
  }
  return stretches;
}

/// The part of a line between two distances along it.
Line part_of(const Line& line, double from, double to) {
  Line part;
  double walked = 0;
  for (std::size_t i = 1; i < line.size() && walked <= to; ++i) {
    const Spot a = line[i - 1];
    const Spot b = line[i];
    const double length = std::hypot(b.x - a.x, b.y - a.y);
    const auto at = [&](double distance) -> Spot {
      const double share = std::clamp((distance - walked) / length, 0.0, 1.0);
      return {std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)};
    };
    if (length > 0 && walked + length >= from) {
      if (part.empty()) part.push_back(at(from));
      part.push_back(at(to));
    }
    walked += length;
  }
  return part;
}

}  // namespace

v1::ObstacleKind kind_of(const v1::Obstacle& obstacle) {
  return obstacle.kind() == v1::OBSTACLE_KIND_UNSPECIFIED ? v1::OBSTACLE_KIND_WALL
                                                          : obstacle.kind();
}

void Layers::visibility(const sdk::VisibilityMap& map, double peak) {
  if (peak <= 0) return;
  std::vector<std::uint32_t> pixels;
  pixels.reserve(map.cells().values_size());
  for (const float value : map.cells().values()) pixels.push_back(sight_pixel(value / peak));
  const v1::MapGrid& grid = map.grid();
  canvas_.image(pixels, grid.columns(), frame_.spot(grid.origin()),
                frame_.spot(grid.origin().x() + grid.columns() * grid.cell_size(),
                            grid.origin().y() + grid.rows() * grid.cell_size()));
}

void Layers::cones(const v1::GetVisibilityPolygonsResponse& sight) {
  for (const v1::VisibilityPolygon& polygon : sight.polygons()) {
    const Line ring = frame_.line(polygon.outline());
    canvas_.outline({&ring, 1}, kConePen);
  }
}

void Layers::obstacles(const v1::Environment& level, v1::ObstacleKind kind) {
  for (const v1::Obstacle& obstacle : level.obstacles()) {
    if (kind_of(obstacle) != kind) continue;
    std::vector<Line> rings{frame_.line(obstacle.outline())};
    for (const v1::Ring& hole : obstacle.holes()) rings.push_back(frame_.line(hole.points()));
    mark_obstacle(canvas_, rings, kind);
  }
}

void Layers::graph(const v1::GetGraphResponse& graph) {
  std::vector<Line> lines;
  lines.reserve(graph.edges_size());
  for (const v1::GraphEdge& edge : graph.edges()) lines.push_back(frame_.line(edge.points()));
  canvas_.stroke(lines, kGraphPen);
}

void Layers::axis(const v1::GetCorridorMapResponse& corridors) {
  std::vector<Line> lines;
  for (const v1::AxisEdge& edge : corridors.edges()) {
    Line& line = lines.emplace_back();
    for (const v1::AxisPoint& point : edge.points()) line.push_back(frame_.spot(point.center()));
  }
  canvas_.stroke(lines, kAxisPen);
}

void Layers::paths(std::span<const Trip> trips) {
  for (const Trip& trip : trips) mark_path(canvas_, frame_.line(trip.path.points()));
  for (const Trip& trip : trips) {
    const Line line = frame_.line(trip.path.points());
    for (const auto [from, to] : seen_stretches(trip.path)) {
      mark_seen_stretch(canvas_, part_of(line, from * frame_.scale(), to * frame_.scale()));
    }
  }
  for (const auto& [query, path] : trips) {
    mark_start(canvas_, frame_.spot(path.points().empty() ? query.start() : path.points(0)));
    if (path.status() == v1::PATH_STATUS_FOUND) {
      mark_goal(canvas_, frame_.spot(*path.points().rbegin()));
    } else {
      mark_unreached(canvas_, frame_.spot(query.goal()));
    }
  }
}

void Layers::observers(const v1::GetVisibilityPolygonsResponse& sight) {
  for (const v1::VisibilityPolygon& polygon : sight.polygons()) {
    mark_observer(canvas_, frame_.spot(polygon.eye()));
  }
}

void Layers::names(const v1::GetVisibilityPolygonsResponse& sight, std::span<const Trip> trips) {
  if (static_cast<std::size_t>(sight.polygons_size()) <= kMostNames) {
    for (const v1::VisibilityPolygon& polygon : sight.polygons()) {
      name(frame_.spot(polygon.eye()), false, polygon.observer_id(), kSightBrown);
    }
  }
  if (trips.size() > kMostNames) return;
  for (const Trip& trip : trips) {
    // Halfway along, since paths often share their ends, and on the side that the path slopes from.
    const double half = trip.path.length() / 2 * frame_.scale();
    Line middle = part_of(frame_.line(trip.path.points()), half, half + 1);
    if (middle.empty()) middle.push_back(frame_.spot(trip.query.start()));
    const bool rises = (middle.back().x - middle[0].x) * (middle.back().y - middle[0].y) < 0;
    name(middle[0], rises, trip.query.id(), kPathBlue);
  }
}

void Layers::name(Spot beside, bool on_the_left, const std::string& text, Colour colour) {
  constexpr double kAside = 10;
  constexpr double kAbove = 14;
  const double width = canvas_.text_width(text);
  const double left = beside.x - kAside - width;
  const double right = beside.x + kAside;
  const bool goes_left = on_the_left ? left > kMargin : right + width > frame_.end().x;
  const bool fits_above = beside.y - 2 * kAbove > kMargin;
  canvas_.text({goes_left ? left : right, fits_above ? beside.y - kAbove : beside.y + kAbove}, text,
               colour, kHalo);
}

}  // namespace skulk::picture
