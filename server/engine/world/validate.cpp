#include "server/engine/world/validate.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "server/engine/core/error.hpp"
#include "server/engine/world/limits.hpp"

namespace skulk {
namespace {

// Each test is written so that NaN fails it.

void check_within(double value, double low, double high, std::string_view field) {
  if (value >= low && value <= high) return;
  throw InvalidInput(fmt::format("{}: must be from {:g} to {:g}, is {}", field, low, high, value));
}

void check_positive(double value, double high, std::string_view field) {
  if (value > 0 && value <= high) return;
  throw InvalidInput(
      fmt::format("{}: must be above 0 and at most {:g}, is {}", field, high, value));
}

bool in_range(double coordinate) { return std::abs(coordinate) <= limits::kCoordinate; }

void check_heading(double degrees) {
  check_within(degrees, -limits::kCoordinate, limits::kCoordinate, "heading_degrees");
}

void check_observer_id(std::string_view id) {
  if (!id.empty() && id.size() <= limits::kIdBytes) return;
  throw InvalidInput(fmt::format("id: needs 1 to {} bytes, has {}", limits::kIdBytes, id.size()));
}

void check_ring(const Ring& ring, const std::string& field) {
  if (ring.size() < 3) {
    throw InvalidInput(fmt::format("{}: needs 3 points, has {}", field, ring.size()));
  }
  for (std::size_t i = 0; i < ring.size(); ++i) {
    if (in_range(ring[i].x) && in_range(ring[i].y)) continue;
    validate_point(ring[i], fmt::format("{}[{}].", field, i));
  }
}

/// Such an obstacle would block nothing, though its author meant it to.
bool is_flat(const Ring& ring) {
  const Vec2 far = std::ranges::max(ring, {}, [&](Vec2 point) { return squared(point - ring[0]); });
  return std::ranges::all_of(ring, [&](Vec2 point) {
    return std::abs(side(ring[0], far, point)) <= 1e-12 * squared(far - ring[0]);
  });
}

void check_obstacles(const std::vector<Obstacle>& obstacles) {
  std::size_t points = 0;
  for (const Obstacle& obstacle : obstacles) {
    points += obstacle.shape.outline.size();
    for (const Ring& hole : obstacle.shape.holes) points += hole.size();
  }
  if (points > limits::kObstaclePoints) {
    throw LimitExceeded(
        fmt::format("obstacles: have {} points, the limit is {}", points, limits::kObstaclePoints));
  }
  for (std::size_t i = 0; i < obstacles.size(); ++i) {
    const Polygon& shape = obstacles[i].shape;
    check_ring(shape.outline, fmt::format("obstacles[{}].outline", i));
    if (is_flat(shape.outline)) {
      throw InvalidInput(fmt::format(
          "obstacles[{}].outline: encloses no area, as all its points lie on one line", i));
    }
    for (std::size_t hole = 0; hole < shape.holes.size(); ++hole) {
      check_ring(shape.holes[hole], fmt::format("obstacles[{}].holes[{}].points", i, hole));
    }
  }
}

void check_cell_size(double cell_size, Vec2 size) {
  check_positive(cell_size, limits::kCoordinate, "cell_size");
  const double columns = std::ceil(size.x / cell_size - 1e-6);
  const double rows = std::ceil(size.y / cell_size - 1e-6);
  if (std::max(columns, rows) <= limits::kMapSide && columns * rows <= limits::kMapCells) return;
  throw LimitExceeded(
      fmt::format("cell_size: gives a map of {} x {} cells, the limit is {} a side and {} in all",
                  columns, rows, limits::kMapSide, limits::kMapCells));
}

void check_graph_spacing(double spacing, Vec2 size) {
  check_positive(spacing, limits::kCoordinate, "graph_spacing");
  const double nodes = std::ceil(size.x / spacing) * std::ceil(size.y / spacing);
  if (nodes <= limits::kGraphNodes) return;
  throw LimitExceeded(fmt::format("graph_spacing: gives about {} nodes, the limit is {}", nodes,
                                  limits::kGraphNodes));
}

}  // namespace

void validate_environment_id(std::string_view id) {
  if (!id.empty() && id.size() <= limits::kEnvironmentIdBytes &&
      id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos) {
    return;
  }
  throw InvalidInput(fmt::format("id: needs 1 to {} lower-case letters, digits and '-'",
                                 limits::kEnvironmentIdBytes));
}

void validate_point(Vec2 point, std::string_view prefix) {
  if (in_range(point.x) && in_range(point.y)) return;
  check_within(point.x, -limits::kCoordinate, limits::kCoordinate, fmt::format("{}x", prefix));
  check_within(point.y, -limits::kCoordinate, limits::kCoordinate, fmt::format("{}y", prefix));
}

void validate(const LevelSpec& spec) {
  validate_point(spec.bounds.min, "bounds.min.");
  validate_point(spec.bounds.max, "bounds.max.");
  const Vec2 size = spec.bounds.size();
  if (std::min(size.x, size.y) < limits::kLeastSide) {
    throw InvalidInput(
        fmt::format("bounds: max must exceed min by {:g} or more, the size is {} x {}",
                    limits::kLeastSide, size.x, size.y));
  }
  if (spec.cell_size) check_cell_size(*spec.cell_size, size);
  if (spec.graph_spacing) check_graph_spacing(*spec.graph_spacing, size);
  check_obstacles(spec.obstacles);
}

void validate(const Observer& observer) {
  check_observer_id(observer.id);
  validate_point(observer.position, "position.");
  check_heading(observer.heading_degrees);
  check_positive(observer.fov_degrees, 360, "fov_degrees");
  if (observer.range != kInfinity) check_positive(observer.range, limits::kCoordinate, "range");
  check_within(observer.intensity, 0, limits::kIntensity, "intensity");
}

void validate(const ObserverMove& move) {
  check_observer_id(move.id);
  if (move.position) validate_point(*move.position, "position.");
  if (move.heading_degrees) check_heading(*move.heading_degrees);
}

void validate(const PathQuery& query) {
  validate_point(query.start, "start.");
  validate_point(query.goal, "goal.");
  check_within(query.radius, 0, limits::kCoordinate, "radius");
  check_within(query.stealth_weight, 0, limits::kStealthWeight, "stealth_weight");
  check_within(query.snap_distance.value_or(0), 0, limits::kCoordinate, "snap_distance");
  check_within(query.preferred_clearance, 0, limits::kCoordinate, "preferred_clearance");
  if (query.budget.max_seconds != kInfinity) {
    check_positive(query.budget.max_seconds, limits::kCoordinate, "budget.max_seconds");
  }
}

}  // namespace skulk
