#include "client/picture/layers.hpp"

#include <algorithm>
#include <vector>

#include "client/picture/feature_marks.hpp"
#include "client/picture/marks.hpp"

namespace skulk::picture {
namespace {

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

}  // namespace

void Layers::visibility() {
  if (subject_.peak <= 0) return;
  std::vector<std::uint32_t> pixels;
  pixels.reserve(subject_.map.cells().values_size());
  for (const float value : subject_.map.cells().values()) {
    pixels.push_back(sight_pixel(value / subject_.peak));
  }
  const v1::MapGrid& grid = subject_.map.grid();
  canvas_.image(pixels, grid.columns(), frame_.spot(grid.origin()), frame_.far_corner(grid));
}

void Layers::zones() {
  for (const v1::Zone& zone : subject_.level.zones()) {
    for (const ZoneLook look : looks_of(zone)) mark_zone(canvas_, frame_.rings(zone), look);
  }
}

void Layers::cones() {
  for (const v1::VisibilityPolygon& polygon : subject_.sight.polygons()) {
    const Line ring = frame_.line(polygon.outline());
    canvas_.outline({&ring, 1}, kConePen);
  }
}

void Layers::graph() {
  std::vector<Line> lines;
  lines.reserve(subject_.graph.edges_size());
  for (const v1::GraphEdge& edge : subject_.graph.edges()) {
    lines.push_back(frame_.line(edge.points()));
  }
  canvas_.stroke(lines, kGraphPen);
}

void Layers::axis() {
  std::vector<Line> lines;
  for (const v1::AxisEdge& edge : subject_.corridors.edges()) {
    Line& line = lines.emplace_back();
    for (const v1::AxisPoint& point : edge.points()) line.push_back(frame_.spot(point.center()));
  }
  canvas_.stroke(lines, kAxisPen);
}

void Layers::obstacles() {
  std::for_each(kObstacleKinds.rbegin(), kObstacleKinds.rend(), [&](const auto& kind) {
    for (const v1::Obstacle& obstacle : subject_.level.obstacles()) {
      if (kind_of(obstacle) != kind.first) continue;
      mark_obstacle(canvas_, frame_.rings(obstacle), kind.first);
    }
  });
}

void Layers::patrols() {
  for (const v1::Observer& observer : subject_.roster.observers()) {
    Line route;
    for (const v1::Keyframe& keyframe : observer.patrol().keyframes()) {
      route.push_back(frame_.spot(keyframe.position()));
    }
    mark_patrol(canvas_, route);
  }
  for (const v1::Agent& agent : subject_.crowd.crowd().set_agents()) {
    Line route;
    for (const v1::Waypoint& waypoint : agent.route())
      route.push_back(frame_.spot(waypoint.position()));
    if (route.size() > 2) route.push_back(route.front());
    mark_patrol(canvas_, route);
  }
}

void Layers::links() {
  for (const v1::Link& link : subject_.level.links()) {
    mark_link(canvas_, frame_.spot(link.from()), frame_.spot(link.to()), link.one_way());
  }
}

void Layers::link_ends() {
  for (const v1::Link& link : subject_.level.links()) {
    mark_link_ends(canvas_, frame_.spot(link.from()), frame_.spot(link.to()), link.one_way());
  }
}

void Layers::doors() {
  for (const v1::Door& door : subject_.level.doors()) {
    mark_door(canvas_, frame_.spot(door.from()), frame_.spot(door.to()), door.state());
  }
}

void Layers::paths() {
  for (const Trip& trip : subject_.trips) {
    const Line line = frame_.line(trip.path.points());
    auto walk = line.begin();
    for (const v1::LinkUse& link : trip.path.links()) {
      const auto exit = line.begin() + link.point_index() + 1;
      mark_path(canvas_, {walk, exit});
      mark_link_leg(canvas_, {exit[-1], *exit});
      walk = exit;
    }
    mark_path(canvas_, {walk, line.end()});
  }
  for (const Trip& trip : subject_.trips) {
    const Line line = frame_.line(trip.path.points());
    for (const auto [from, to] : seen_stretches(trip.path)) {
      mark_seen_stretch(canvas_, part_of(line, from * frame_.scale(), to * frame_.scale()));
    }
    for (const sdk::Wait& wait : drawn_waits(trip.path)) {
      mark_wait(canvas_, line[wait.point_index], wait.seen);
    }
  }
}

void Layers::path_ends() {
  for (const auto& [query, path] : subject_.trips) {
    Line goals = frame_.line(query.other_goals());
    goals.insert(goals.begin(), frame_.spot(query.goal()));
    for (std::size_t i = 0; i < goals.size(); ++i) {
      if (!reaches_goal(path)) {
        mark_unreached(canvas_, goals[i]);
      } else if (i == path.goal_index()) {
        mark_goal(canvas_, frame_.spot(*path.points().rbegin()));
      } else {
        mark_other_goal(canvas_, goals[i]);
      }
    }
    mark_start(canvas_, frame_.spot(path.points().empty() ? query.start() : path.points(0)));
  }
}

void Layers::observers() {
  for (const v1::VisibilityPolygon& polygon : subject_.sight.polygons()) {
    mark_observer(canvas_, frame_.spot(polygon.eye()));
  }
}

}  // namespace skulk::picture
