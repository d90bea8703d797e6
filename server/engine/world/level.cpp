#include "server/engine/world/level.hpp"

#include <algorithm>

#include "server/engine/corridor/axis_walk.hpp"
#include "server/engine/planning/graph.hpp"
#include "server/engine/planning/landmarks.hpp"
#include "server/engine/visibility/visibility_map.hpp"
#include "server/engine/world/sight.hpp"
#include "server/engine/world/validate.hpp"

namespace skulk {
namespace {

constexpr double kDefaultMapSide = 1000;  // Cells.

Polygons shapes_of(const LevelSpec& spec, std::initializer_list<ObstacleKind> kinds) {
  Polygons shapes;
  for (const Obstacle& obstacle : spec.obstacles) {
    if (std::ranges::find(kinds, obstacle.kind) != kinds.end()) shapes.push_back(&obstacle.shape);
  }
  return shapes;
}

/// Sight shares the map for walking where the same obstacles block both.
Sight build_sight(const LevelSpec& spec, const Polygons& unwalkable,
                  const std::shared_ptr<const CorridorMap>& walking, const CancelCheck& cancelled) {
  using enum ObstacleKind;
  Sight sight;
  const auto add = [&](Walls walls) {
    if (walls.empty()) return;
    sight.add_area(std::make_shared<const CorridorMap>(std::move(walls), walking->axis().step()));
  };
  if (const Polygons opaque = shapes_of(spec, {kWall, kScreen}); opaque == unwalkable) {
    sight.add_area(walking);
  } else {
    add(outline_outside(spec.bounds, opaque, cancelled));
  }
  if (const Polygons screens = shapes_of(spec, {kScreen}); !screens.empty()) {
    add(outline_inside(spec.bounds, screens, shapes_of(spec, {kWall}), cancelled));
  }
  return sight;
}

/// Open levels need few nodes. Intricate ones, whose shadows are as intricate, get more.
double default_spacing(const Box& bounds, double free_area, std::size_t walls) {
  const double nodes = std::clamp(5.0 * walls, 4800.0, 25000.0);
  return std::max(std::sqrt(free_area / nodes), bounds.longer_side() / 270);
}

}  // namespace

Level::Level(LevelSpec spec, const CancelCheck& cancelled) : spec_(std::move(spec)) {
  using enum ObstacleKind;
  validate(spec_);
  const Box& bounds = spec_.bounds;
  const Lattice lattice(bounds);
  origin_ = lattice.origin;

  const Polygons unwalkable = shapes_of(spec_, {kWall, kLow, kGlass});
  Walls walls = outline_outside(bounds, unwalkable, cancelled);
  if (walls.empty()) throw InvalidInput("obstacles: they leave no free space within the bounds");
  summary_.free_area = enclosed_area(walls);
  summary_.wall_count = walls.size();
  throw_if_cancelled(cancelled);
  corridors_ = std::make_shared<const CorridorMap>(std::move(walls), lattice.step);
  summary_.axis_edge_count = corridors_->axis().edges().size() / 2;

  throw_if_cancelled(cancelled);
  sight_ = std::make_shared<const Sight>(build_sight(spec_, unwalkable, corridors_, cancelled));
  summary_.map_grid =
      Grid::covering(bounds, spec_.cell_size.value_or(bounds.longer_side() / kDefaultMapSide));
  Grid local_grid = summary_.map_grid;
  local_grid.origin = bounds.min - origin_;
  dark_map_ = std::make_shared<const VisibilityMap>(local_grid, sight_->outlines());

  summary_.graph_spacing = spec_.graph_spacing.value_or(
      default_spacing(bounds, summary_.free_area, summary_.wall_count));
  graph_ = std::make_shared<const Graph>(*corridors_, summary_.graph_spacing, cancelled);
  landmarks_ = std::make_shared<const Landmarks>(*graph_, cancelled);
  for (NodeId node = 0; node < graph_->node_count(); ++node) {
    for (ArcId arc = graph_->first_arc(node); arc < graph_->first_arc(node + 1); ++arc) {
      if (graph_->arcs()[arc].to > node) edge_arcs_.push_back(arc);
    }
  }
  summary_.graph_node_count = graph_->node_count();
  summary_.graph_edge_count = edge_arcs_.size();
}

std::vector<AxisPoint> Level::axis_edge_shape(std::size_t index) const {
  std::vector<AxisPoint> points;
  append_axis_points(corridors_->axis(), 2 * index, 0, 1, points);
  for (AxisPoint& point : points) point = point.moved_by(origin_);
  return points;
}

GraphEdgeShape Level::graph_edge_shape(std::size_t index) const {
  const ArcId id = edge_arcs_[index];
  const Arc& arc = graph_->arcs()[id];
  GraphEdgeShape shape{{graph_->point(graph_->source(id)) + origin_}, arc.clearance};
  for (const Vec2 point : graph_->via(id)) shape.points.push_back(point + origin_);
  shape.points.push_back(graph_->point(arc.to) + origin_);
  return shape;
}

View Level::view_of(const Observer& observer) const {
  return sight_->view_from(observer.position - origin_, observer);
}

}  // namespace skulk
