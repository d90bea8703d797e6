#include "server/service/convert_environment.hpp"

#include "server/service/convert_geometry.hpp"
#include "server/service/fields.hpp"

namespace skulk::service {
namespace {

ObstacleKind kind_from_proto(v1::ObstacleKind kind) {
  switch (kind) {
    case v1::OBSTACLE_KIND_UNSPECIFIED:
    case v1::OBSTACLE_KIND_WALL:
      return ObstacleKind::kWall;
    case v1::OBSTACLE_KIND_LOW:
      return ObstacleKind::kLow;
    case v1::OBSTACLE_KIND_OVERHEAD:
      return ObstacleKind::kOverhead;
    case v1::OBSTACLE_KIND_GLASS:
      return ObstacleKind::kGlass;
    case v1::OBSTACLE_KIND_SCREEN:
      return ObstacleKind::kScreen;
    default:
      throw InvalidInput(fmt::format("kind: {} is not an ObstacleKind", static_cast<int>(kind)));
  }
}

v1::ObstacleKind to_proto(ObstacleKind kind) {
  switch (kind) {
    case ObstacleKind::kWall:
      return v1::OBSTACLE_KIND_WALL;
    case ObstacleKind::kLow:
      return v1::OBSTACLE_KIND_LOW;
    case ObstacleKind::kOverhead:
      return v1::OBSTACLE_KIND_OVERHEAD;
    case ObstacleKind::kGlass:
      return v1::OBSTACLE_KIND_GLASS;
    case ObstacleKind::kScreen:
      return v1::OBSTACLE_KIND_SCREEN;
  }
  return v1::OBSTACLE_KIND_UNSPECIFIED;
}

Obstacle obstacle_from_proto(const v1::Obstacle& message) {
  // Not one initialiser: g++ 12 destroys a nested aggregate twice if a later member throws.
  Obstacle obstacle{.kind = kind_from_proto(message.kind())};
  obstacle.shape.outline = from_proto(message.outline());
  for (const v1::Ring& hole : message.holes()) {
    obstacle.shape.holes.push_back(from_proto(hole.points()));
  }
  return obstacle;
}

}  // namespace

LevelSpec from_proto(const v1::Environment& environment) {
  require(environment.has_bounds(), "bounds");
  LevelSpec spec{.bounds = from_proto(environment.bounds())};
  if (environment.has_cell_size()) spec.cell_size = environment.cell_size();
  if (environment.has_graph_spacing()) spec.graph_spacing = environment.graph_spacing();
  spec.obstacles.reserve(environment.obstacles_size());
  for (int i = 0; i < environment.obstacles_size(); ++i) {
    spec.obstacles.push_back(
        within({"obstacles", i}, [&] { return obstacle_from_proto(environment.obstacles(i)); }));
  }
  return spec;
}

void write(const Revision& revision, v1::Revision* out) {
  out->set_epoch(revision.epoch);
  out->set_change(revision.change);
  out->set_level_change(revision.level_change);
}

void write(const std::string& id, const LevelSpec& spec, v1::Environment* out) {
  out->set_id(id);
  write(spec.bounds, out->mutable_bounds());
  if (spec.cell_size) out->set_cell_size(*spec.cell_size);
  if (spec.graph_spacing) out->set_graph_spacing(*spec.graph_spacing);
  for (const Obstacle& obstacle : spec.obstacles) {
    v1::Obstacle* message = out->add_obstacles();
    write(obstacle.shape.outline, message->mutable_outline());
    for (const Ring& hole : obstacle.shape.holes) {
      write(hole, message->add_holes()->mutable_points());
    }
    message->set_kind(to_proto(obstacle.kind));
  }
}

void write(const std::string& id, const Snapshot& snapshot, v1::EnvironmentSummary* out) {
  const LevelSpec& spec = snapshot.level().spec();
  const LevelSummary& summary = snapshot.level().summary();
  out->set_id(id);
  write(snapshot.revision(), out->mutable_revision());
  write(spec.bounds, out->mutable_bounds());
  out->set_cell_size(summary.map_grid.cell_size);
  out->set_graph_spacing(summary.graph_spacing);
  out->set_free_area(summary.free_area);
  out->set_obstacle_count(spec.obstacles.size());
  out->set_wall_count(summary.wall_count);
  out->set_observer_count(snapshot.observer_count());
  out->set_graph_node_count(summary.graph_node_count);
  out->set_graph_edge_count(summary.graph_edge_count);
}

}  // namespace skulk::service
