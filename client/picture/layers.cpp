#include "client/picture/layers.hpp"

#include <fmt/core.h>

#include "client/draw/crowd.hpp"
#include "client/draw/field.hpp"
#include "client/draw/geometry.hpp"
#include "client/draw/level.hpp"
#include "client/draw/paths.hpp"
#include "client/draw/sight.hpp"
#include "client/picture/crowd_overlays.hpp"
#include "client/sdk/requests.hpp"

namespace skulk::picture {
namespace {

using namespace draw;

constexpr std::size_t kMostLabels = 12;
constexpr std::size_t kMostWaitLabels = 24;
constexpr std::size_t kMostAgentLabels = 6;  ///< Agents tend to stand together.
constexpr double kLeastMemberRadius = 2;     ///< Points.

/// Says in the legend whom the visibility map is for.
std::string sight_remark(const v1::PathQuery& agent) {
  const double radius = sdk::sight_radius_of(agent);
  return (radius > 0 ? fmt::format(" at radius {:.3g}", radius) : "") +
         (agent.stance() == v1::STANCE_CROUCHED ? ", crouched" : "");
}

void draw_trip_ends(DisplayList& list, const Trip& trip) {
  const auto& [query, path] = trip;
  const bool reached =
      path.status() == v1::PATH_STATUS_FOUND || path.status() == v1::PATH_STATUS_TOO_LATE;
  Polyline goals = to_ring(query.other_goals());
  goals.insert(goals.begin(), to_vec(query.goal()));
  for (std::size_t i = 0; i < goals.size(); ++i) {
    if (reached && i == path.goal_index()) {
      draw_goal(list, to_vec(*path.points().rbegin()), GoalKind::kChosen);
    } else {
      draw_goal(list, goals[i], reached ? GoalKind::kOther : GoalKind::kNotReached);
    }
  }
  const Vec2 start = to_vec(path.points().empty() ? query.start() : path.points(0));
  draw_start(list, start);
  list.add_label({query.id(), kPathBlue, start, to_ring(path.points())});
}

}  // namespace

std::deque<Layer> build_layers(const PictureData& data, const CrowdSnapshot& crowd,
                               const Trails& trails, const Findings& findings,
                               const Options& options) {
  std::deque<Layer> layers;
  const auto layer = [&](Depth depth, std::size_t max_labels = kMostLabels) -> DisplayList& {
    return layers.emplace_back(Layer{depth, max_labels}).list;
  };

  const v1::Environment& level = data.level;
  draw_floor(layer(Depth::kFloor), to_box(level.bounds()));
  draw_border(layer(Depth::kPaths), to_box(level.bounds()));
  for (const auto kind : kObstacleKinds) draw_obstacles(layer(Depth::kObstacles), level, kind);
  draw_link_lines(layer(Depth::kRoutes), level);
  draw_link_ends(layer(Depth::kDoors), level);
  draw_doors(layer(Depth::kDoors), level);
  draw_zones(layer(Depth::kZones), level);

  DisplayList& observers = layer(Depth::kObservers);
  for (const v1::VisibilityPolygon& cone : data.cones.polygons()) {
    draw_observer(observers, cone.observer_id(), to_vec(cone.eye()));
  }
  DisplayList& patrols = layer(Depth::kRoutes);
  for (const v1::Observer& one : data.observers.observers()) draw_patrol(patrols, one.patrol());
  draw_routes(patrols, crowd.specs());
  draw_cone_edges(layer(Depth::kCones), data.cones);
  draw_visibility(layer(Depth::kShading), data.map, peak_of(data.map), sight_remark(data.agent));

  DisplayList& ends = layer(Depth::kPathEnds);
  DisplayList& paths = layer(Depth::kPaths);
  DisplayList& sightings = layer(Depth::kPaths, kMostWaitLabels);
  for (const Trip& trip : data.trips) {
    draw_trip_ends(ends, trip);
    draw_path(paths, trip.path);
    draw_sightings_and_waits(sightings, trip.path);
  }
  DisplayList& tactics = layer(Depth::kPathEnds);
  for (const v1::Point& threat : options.threats) draw_threat(tactics, to_vec(threat));
  for (const v1::Point& target : options.targets) draw_target(tactics, to_vec(target));
  draw_axis(layer(Depth::kAxis), data.corridors);
  draw_graph(layer(Depth::kGraph), data.graph);

  draw_bodies(layer(Depth::kCrowd), crowd, kLeastMemberRadius);
  draw_agents(layer(Depth::kCrowd, kMostAgentLabels), crowd, kLeastMemberRadius);
  add_teams_to_legend(layer(Depth::kCrowd), crowd);
  draw_trails(layer(Depth::kTrails), crowd, trails);
  draw_crowd_goals(layer(Depth::kGoals), crowd);
  draw_attack_rings(layer(Depth::kTrails), crowd);
  draw_field(layer(Depth::kField), data.field, options.field);
  draw_probability(layer(Depth::kShading), data.probability, options.enemy);

  draw_blind_spots(layer(Depth::kFloor), findings);
  draw_incidents(layer(Depth::kIncidents), findings);
  return layers;
}

}  // namespace skulk::picture
