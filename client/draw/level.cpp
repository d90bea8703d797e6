#include "client/draw/level.hpp"

#include <algorithm>
#include <utility>

#include "client/draw/geometry.hpp"

namespace skulk::draw {
namespace {

constexpr LineStyle kLinkLine{{kLinkTeal, 1.8, 4, 4.5}, {kHalo, 3.6}};
constexpr double kSpanSampleWidth = 38;  ///< Of a door or a link in the legend.

std::pair<AreaStyle, const char*> obstacle_style(v1::ObstacleKind kind) {
  switch (kind) {
    case v1::OBSTACLE_KIND_LOW:
      return {{kLowGrey, {kSlate, 1.2}, {{kSlate, 1}, 6}}, "low"};
    case v1::OBSTACLE_KIND_GLASS:
      return {{kGlassBlue, {kGlassEdge, 1.2}}, "glass"};
    case v1::OBSTACLE_KIND_SCREEN:
      return {{kScreenGreen, {}, {{kDeepGreen, 2.2, 0, 6}, 8.5}}, "screen"};
    case v1::OBSTACLE_KIND_OVERHEAD:
      return {{faded(kSlate, 0.1), {kSlate, 1.2, 5, 5}}, "overhead"};
    default:
      // The edge hides the seam that anti-aliasing leaves between walls that touch.
      return {{kWallGrey, {kWallGrey, 0.8}}, "wall"};
  }
}

void add_door(DisplayList& list, const Polyline& leaf, v1::DoorState state) {
  constexpr std::array<Icon, 3> kPadlock{{{Symbol::kDisc, 8, kDoorPurple, kWhite, 1},
                                          {Symbol::kDisc, 1.6, kClear, kWhite, 1.3, 1.6},
                                          {Symbol::kSquare, 3.5, kWhite, kClear, 0, -0.5}}};
  const bool locked = state == v1::DOOR_STATE_LOCKED;
  const bool open = !locked && state != v1::DOOR_STATE_SHUT;
  list.stroke(leaf, {open ? Pen{kDoorPurple, 1.4, 2, 4} : Pen{kDoorPurple, 5}});
  for (const Vec2 post : leaf) list.mark(post, {Symbol::kDisc, 3.4, kDoorPurple, kWhite, 1});
  if (locked) list.mark(lerp(leaf[0], leaf[1], 0.5), kPadlock);
}

void add_link_ends(DisplayList& list, const Polyline& line, bool one_way) {
  constexpr Icon kEntrance{Symbol::kSquare, 2.9, kWhite, kLinkTeal, 2.2};
  constexpr Icon kArrowhead{Symbol::kTriangle, 7, kLinkTeal, kWhite, 1, -1};
  list.mark(line[0], kEntrance);
  list.add(one_way ? Marker{line[1], kArrowhead, line[1] - line[0]} : Marker{line[1], kEntrance});
}

}  // namespace

void draw_floor(DisplayList& list, const Box& bounds) { list.fill({ring_of(bounds)}, {kFloor}); }

void draw_border(DisplayList& list, const Box& bounds) {
  list.stroke(closed(ring_of(bounds)), {{kInk, 1.5}});
}

void draw_obstacles(DisplayList& list, const v1::Environment& level, v1::ObstacleKind kind) {
  const auto [style, name] = obstacle_style(kind);
  for (const v1::Obstacle& obstacle : level.obstacles()) {
    // An unset kind is a wall.
    if (std::max(obstacle.kind(), v1::OBSTACLE_KIND_WALL) != kind) continue;
    list.fill(rings_of(obstacle), style, name);
  }
}

void draw_zones(DisplayList& list, const v1::Environment& level) {
  for (const v1::Zone& zone : level.zones()) {
    const std::vector<Ring> rings = rings_of(zone);
    const double light = zone.has_visibility_factor() ? zone.visibility_factor() : 1;
    if (light < 1) list.fill(rings, {kDarkZone}, "dark zone");
    if (light > 1) list.fill(rings, {kLitZone, {kLitEdge, 1.4}}, "lit zone");
    if (zone.cost_factor() > 1) {
      list.fill(rings, {kSlowZone, {}, {{kSlowEdge, 1.1, 3, 7}, 11}}, "slow zone");
    } else if (light == 1) {
      list.fill(rings, {kClear, {kZoneGrey, 1.6, 0, 4.5}}, "zone");
    }
    const Polyline inside = list.takes_labels() ? points_inside(rings) : Polyline();
    if (!inside.empty()) list.add_label({zone.id(), kZoneGrey, inside.front(), inside, true});
  }
}

void draw_doors(DisplayList& list, const v1::Environment& level) {
  for (const v1::Door& door : level.doors()) {
    const Polyline leaf{to_vec(door.from()), to_vec(door.to())};
    const v1::DoorState state = door.state();
    add_door(list, leaf, state);
    list.add_label({door.id(), kDoorPurple, lerp(leaf[0], leaf[1], 0.5), leaf});
    const char* name = state == v1::DOOR_STATE_LOCKED ? "locked door"
                       : state == v1::DOOR_STATE_SHUT ? "shut door"
                                                      : "open door";
    list.add_legend(name, kSpanSampleWidth, [state](DisplayList& sample, const Box& box) {
      add_door(sample, midline_of(box, 4), state);
    });
  }
}

void draw_link_lines(DisplayList& list, const v1::Environment& level) {
  for (const v1::Link& link : level.links()) {
    const Polyline line{to_vec(link.from()), to_vec(link.to())};
    const bool one_way = link.one_way();
    list.stroke(line, kLinkLine);
    list.add_label({link.id(), kLinkTeal, line[0], line});
    list.add_legend(one_way ? "one-way link" : "link", kSpanSampleWidth,
                    [one_way](DisplayList& sample, const Box& box) {
                      sample.stroke(midline_of(box, 4), kLinkLine);
                      add_link_ends(sample, midline_of(box, 4), one_way);
                    });
  }
}

void draw_link_ends(DisplayList& list, const v1::Environment& level) {
  for (const v1::Link& link : level.links()) {
    add_link_ends(list, {to_vec(link.from()), to_vec(link.to())}, link.one_way());
  }
}

void draw_axis(DisplayList& list, const v1::GetCorridorMapResponse& map) {
  std::vector<Polyline> lines;
  for (const v1::AxisEdge& edge : map.edges()) {
    Polyline& line = lines.emplace_back();
    for (const v1::AxisPoint& point : edge.points()) line.push_back(to_vec(point.center()));
  }
  list.stroke_all(std::move(lines), {{kDeepGreen, 1.2}}, "medial axis");
}

void draw_nearest_points(DisplayList& list, const v1::GetCorridorMapResponse& map) {
  std::vector<Polyline> spokes;
  for (const v1::AxisEdge& edge : map.edges()) {
    for (const v1::AxisPoint* end : {&*edge.points().begin(), &*edge.points().rbegin()}) {
      const std::array points{to_vec(end->center()), to_vec(end->left()), to_vec(end->right())};
      spokes.push_back({points[0], points[1]});
      spokes.push_back({points[0], points[2]});
      for (const Vec2 point : points) list.mark(point, {Symbol::kDisc, 2, kDeepGreen});
    }
  }
  list.stroke_all(std::move(spokes), {{faded(kDeepGreen, 0.45), 0.8, 3, 3}}, "to nearest point");
}

void draw_graph(DisplayList& list, const v1::GetGraphResponse& graph) {
  std::vector<Polyline> lines;
  lines.reserve(graph.edges_size());
  for (const v1::GraphEdge& edge : graph.edges()) lines.push_back(to_ring(edge.points()));
  list.stroke_all(std::move(lines), {{kGraphGrey, 0.45}}, "graph");
}

}  // namespace skulk::draw
