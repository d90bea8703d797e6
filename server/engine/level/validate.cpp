#include "server/engine/level/validate.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "server/engine/level/checks.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk {
namespace {

/// Checks that each item is valid, and that the ids are unique.
template <typename Item>
void check_list(const std::vector<Item>& items, std::string_view field) {
  std::unordered_set<std::string_view> ids;
  must::each(items, field, [&](const Item& item) {
    validate(item);
    if (!item.id.empty() && !ids.insert(item.id).second) {
      throw InvalidInput("id", fmt::format("'{}' appears more than once", item.id));
    }
  });
}

template <typename Move>
void check_move(const Move& move) {
  must::be_name(move.id, "id");
  if (move.position) must::be_point(*move.position, "position.");
  if (move.heading_degrees) must::be_heading(*move.heading_degrees);
}

template <typename Posed>
void check_pose(const Posed& posed) {
  must::be_point(posed.position, "position.");
  must::be_heading(posed.heading_degrees);
}

void check_velocity(Vec2 velocity) {
  must::be_within(velocity.x, -limits::kRate, limits::kRate, "velocity.x");
  must::be_within(velocity.y, -limits::kRate, limits::kRate, "velocity.y");
}

void check_rate(double rate, std::string_view field) {
  must::be_within(rate, limits::kLeastRate, limits::kRate, field);
}

/// What doors and links have in common.
template <typename Passage>
void check_passage(const Passage& passage) {
  must::be_name(passage.id, "id");
  must::be_point(passage.from, "from.");
  must::be_point(passage.to, "to.");
  must::be_names(passage.tags, "tags");
}

void check_cell_size(double cell_size, Vec2 size) {
  must::be_positive(cell_size, limits::kCoordinate, "cell_size");
  const double columns = cells_along(size.x, cell_size);
  const double rows = cells_along(size.y, cell_size);
  if (std::max(columns, rows) <= limits::kMapSide && columns * rows <= limits::kMapCells) return;
  throw LimitExceeded(
      "cell_size", fmt::format("gives a map of {} x {} cells, the limit is {} a side and {} in all",
                               columns, rows, limits::kMapSide, limits::kMapCells));
}

void check_graph_spacing(double spacing, Vec2 size) {
  must::be_positive(spacing, limits::kCoordinate, "graph_spacing");
  const double nodes = std::ceil(size.x / spacing) * std::ceil(size.y / spacing);
  if (nodes <= limits::kGraphNodes) return;
  throw LimitExceeded("graph_spacing", fmt::format("gives about {} nodes, the limit is {}", nodes,
                                                   limits::kGraphNodes));
}

}  // namespace

bool is_environment_id(std::string_view id) {
  return !id.empty() && id.size() <= limits::kEnvironmentIdBytes &&
         id.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

void validate_environment_id(std::string_view id, std::string_view field) {
  if (is_environment_id(id)) return;
  throw InvalidInput(field, fmt::format("needs 1 to {} lower-case letters, digits and '-'",
                                        limits::kEnvironmentIdBytes));
}

void validate(const GeoOrigin& origin) {
  must::be_within(origin.longitude, -180, 180, "geo_origin.longitude");
  must::be_within(origin.latitude, -90, 90, "geo_origin.latitude");
}

void validate(const LevelSpec& spec) {
  must::be_point(spec.bounds.min, "bounds.min.");
  must::be_point(spec.bounds.max, "bounds.max.");
  const Vec2 size = spec.bounds.size();
  if (std::min(size.x, size.y) < limits::kLeastSide) {
    throw InvalidInput("bounds",
                       fmt::format("max must exceed min by {:g} or more, the size is {} x {}",
                                   limits::kLeastSide, size.x, size.y));
  }
  if (spec.cell_size) check_cell_size(*spec.cell_size, size);
  if (spec.graph_spacing) check_graph_spacing(*spec.graph_spacing, size);
  must::be_few(point_count(spec.obstacles), limits::kObstaclePoints, "obstacles", "points");
  check_list(spec.obstacles, "obstacles");
}

void validate(const Obstacle& obstacle) {
  must::be_name(obstacle.id, "id", 0);
  must::be_polygon(obstacle.shape);
  check_pose(obstacle);
}

void validate(const ObstacleMove& move) { check_move(move); }

void validate(const Door& door) {
  check_passage(door);
  if (door.from == door.to) throw InvalidInput("to", "is the same place as from");
  must::be_names(door.keys, "keys");
  must::be_length(door.cost, "cost");
}

void validate(const DoorSwitch& change) { must::be_name(change.id, "id"); }

void validate(const Link& link) {
  check_passage(link);
  must::be_length(link.cost.value_or(0), "cost");
  if (link.max_radius != kInfinity) must::be_length(link.max_radius, "max_radius");
}

void validate(const Zone& zone) {
  must::be_name(zone.id, "id");
  must::be_polygon(zone.shape);
  must::be_within(zone.cost_factor, 1, limits::kPrice, "cost_factor");
  must::be_within(zone.visibility_factor, 0, limits::kVisibilityFactor, "visibility_factor");
  must::be_names(zone.tags, "tags");
}

void validate_size(const Features& features) {
  must::be_few(features.doors.size(), limits::kDoors, "doors", "doors");
  must::be_few(features.links.size(), limits::kLinks, "links", "links");
  must::be_few(features.zones.size(), limits::kZones, "zones", "zones");
  must::be_few(point_count(features.zones), limits::kZonePoints, "zones", "points");
}

void validate_intersections(const std::vector<Zone>& zones) {
  IntersectionCounter counter;
  for (const Zone& zone : zones) counter.add(zone.shape);
  counter.check(limits::kIntersections, "zones");
}

void validate(const Features& features) {
  validate_size(features);
  check_list(features.doors, "doors");
  check_list(features.links, "links");
  check_list(features.zones, "zones");
  validate_intersections(features.zones);
}

void validate_time(double time, std::string_view field) {
  must::be_within(time, -limits::kTime, limits::kTime, field);
}

void validate(const Patrol& patrol) {
  constexpr std::string_view kField = "patrol.keyframes";
  if (patrol.keyframes.empty()) throw InvalidInput(kField, "needs at least 1");
  must::be_few(patrol.keyframes.size(), limits::kKeyframes, kField, "keyframes");
  double last = -kInfinity;
  must::each(patrol.keyframes, kField, [&](const Keyframe& keyframe) {
    must::be_within(keyframe.time, -limits::kCoordinate, limits::kCoordinate, "time");
    if (keyframe.time <= last) {
      throw InvalidInput("time", fmt::format("must be later than {}, is {}", last, keyframe.time));
    }
    last = keyframe.time;
    check_pose(keyframe);
  });
}

void validate(const Waypoint& waypoint) {
  must::be_point(waypoint.position, "position.");
  must::be_within(waypoint.pause_seconds, 0, limits::kTime, "pause_seconds");
  if (waypoint.heading_degrees) must::be_heading(*waypoint.heading_degrees);
}

void validate(const WalkRoutine& walk) {
  constexpr std::string_view kField = "patrol.waypoints";
  if (walk.waypoints.empty()) throw InvalidInput(kField, "needs at least 1");
  must::be_few(walk.waypoints.size(), limits::kWaypoints, kField, "waypoints");
  must::each(walk.waypoints, kField, [](const Waypoint& waypoint) { validate(waypoint); });
  check_rate(walk.speed, "patrol.speed");
  check_rate(walk.turn_degrees_per_second, "patrol.turn_degrees_per_second");
  validate_time(walk.start_time, "patrol.start_time");
  const double seconds = patrol_of(walk).keyframes.back().time - walk.start_time;
  if (seconds <= limits::kTime) return;
  throw InvalidInput(kField,
                     fmt::format("take {:g} seconds, the limit is {:g}", seconds, limits::kTime));
}

void validate(const SweepRoutine& sweep) {
  constexpr double kMostDegrees = 1e6;
  const double from = sweep.from_degrees;
  must::be_point(sweep.position, "patrol.sweep.position.");
  must::be_within(from, -kMostDegrees, kMostDegrees, "patrol.sweep.from_degrees");
  must::be_within(sweep.to_degrees.value_or(from), from - 360, from + 360,
                  "patrol.sweep.to_degrees");
  check_rate(sweep.to_degrees ? sweep.degrees_per_second : std::abs(sweep.degrees_per_second),
             "patrol.sweep.degrees_per_second");
  must::be_within(sweep.pause_seconds, 0, limits::kTime, "patrol.sweep.pause_seconds");
  validate_time(sweep.start_time, "patrol.start_time");
}

void validate(const Observer& observer) {
  must::be_name(observer.id, "id");
  check_pose(observer);
  must::be_positive(observer.fov_degrees, 360, "fov_degrees");
  if (observer.range != kInfinity) must::be_positive(observer.range, limits::kCoordinate, "range");
  must::be_within(observer.intensity, 0, limits::kIntensity, "intensity");
  must::be_name(observer.team, "team", 0);
  check_velocity(observer.velocity);
  must::be_length(observer.radius, "radius");
  must::be_within(observer.horizon_seconds, 0, limits::kHorizonSeconds, "horizon_seconds");
  must::be_within(observer.widening_degrees_per_second, 0, limits::kRate,
                  "widening_degrees_per_second");
  if (!observer.patrol) return;
  if (observer.velocity != Vec2{}) throw InvalidInput("velocity", "cannot go with a patrol");
  validate(*observer.patrol);
}

void validate(const ObserverMove& move) {
  check_move(move);
  if (move.velocity) check_velocity(*move.velocity);
}

void check_cell_count(const Box& bounds, double cell_size, std::size_t most,
                      std::string_view field) {
  const Vec2 cells{cells_along(bounds.size().x, cell_size),
                   cells_along(bounds.size().y, cell_size)};
  if (std::max(cells.x, 1.0) * std::max(cells.y, 1.0) <= most) return;
  throw LimitExceeded(
      field, fmt::format("gives {} x {} cells, the limit is {} in all", cells.x, cells.y, most));
}

}  // namespace skulk
