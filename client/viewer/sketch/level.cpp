#include "client/viewer/sketch/level.hpp"

#include <algorithm>

#include "client/viewer/sketch/shapes.hpp"

namespace skulk::viewer {
namespace {

using namespace palette;

Area area_of(v1::ObstacleKind kind) {
  switch (kind) {
    case v1::OBSTACLE_KIND_LOW:
      return {kLowGrey, Pattern::kHatched, {kSlate, 1.2}, "low"};
    case v1::OBSTACLE_KIND_GLASS:
      return {kGlassBlue, Pattern::kPlain, {kGlassEdge, 1.2}, "glass"};
    case v1::OBSTACLE_KIND_SCREEN:
      return {kScreenGreen, Pattern::kDotted, {}, "screen"};
    case v1::OBSTACLE_KIND_OVERHEAD:
      return {faded(kSlate, 0.1), Pattern::kPlain, {kSlate, 1.2, 5, 5}, "overhead"};
    default:
      return {kWallGrey, Pattern::kPlain, {kWallGrey, 1}, "wall"};
  }
}

Pen pen_of(v1::DoorState state) {
  switch (state) {
    case v1::DOOR_STATE_SHUT:
      return {.colour = kDoorPurple, .width = 5, .name = "shut door"};
    case v1::DOOR_STATE_LOCKED:
      return {kWhite, 2.6, 3, 6, kDoorPurple, "locked door"};
    default:
      return {.colour = kDoorPurple, .width = 1.4, .dash = 2, .gap = 4, .name = "open door"};
  }
}

}  // namespace

void draw_obstacles(Sketch& sketch, const v1::Environment& level, v1::ObstacleKind kind) {
  for (const v1::Obstacle& obstacle : level.obstacles()) {
    if (std::max(obstacle.kind(), v1::OBSTACLE_KIND_WALL) != kind) continue;
    sketch.fill(placed_rings_of(obstacle), area_of(kind));
  }
}

void draw_zones(Sketch& sketch, const v1::Environment& level) {
  constexpr Area kDark{kDarkZone, Pattern::kPlain, {}, "dark zone"};
  constexpr Area kLit{kLitZone, Pattern::kPlain, {kLitEdge, 1.4}, "lit zone"};
  constexpr Area kSlow{kSlowZone, Pattern::kHatched, {}, "slow zone"};
  constexpr Area kPlain{kClear, Pattern::kPlain, {kZoneGrey, 1.6, 0, 4.5}, "zone"};
  for (const v1::Zone& zone : level.zones()) {
    const std::vector<Ring> rings = rings_of(zone);
    const double light = zone.has_visibility_factor() ? zone.visibility_factor() : 1;
    if (light != 1) sketch.fill(rings, light < 1 ? kDark : kLit);
    if (zone.cost_factor() > 1) sketch.fill(rings, kSlow);
    if (light == 1 && zone.cost_factor() <= 1) sketch.fill(rings, kPlain);
    sketch.label(middle_of(Box::around(rings.front())), zone.id(), kZoneGrey);
  }
}

void draw_doors_and_links(Sketch& sketch, const v1::Environment& level) {
  constexpr Glyph kPost{Shape::kDisc, 4.4, kDoorPurple, kWhite, 1};
  for (const v1::Door& door : level.doors()) {
    const Polyline leaf{to_vec(door.from()), to_vec(door.to())};
    sketch.stroke(leaf, pen_of(door.state()));
    for (const Vec2 post : leaf) sketch.mark(post, kPost);
    sketch.label(lerp(leaf[0], leaf[1], 0.5), door.id(), kDoorPurple);
  }

  constexpr Glyph kMouth{Shape::kSquare, 5, kWhite, kLinkTeal, 2.2};
  constexpr Glyph kExit{Shape::kDart, 9, kLinkTeal};
  for (const v1::Link& link : level.links()) {
    const Vec2 from = to_vec(link.from());
    const Vec2 to = to_vec(link.to());
    sketch.stroke({from, to}, {kLinkTeal, 1.8, 4, 4.5, kHalo, "link"});
    sketch.mark(from, kMouth);
    sketch.mark(to, link.one_way() ? kExit : kMouth, 0, link.one_way() ? to - from : Vec2{});
    sketch.label(from, link.id(), kLinkTeal);
  }
}

void draw_axis(Sketch& sketch, const v1::GetCorridorMapResponse& map) {
  for (const v1::AxisEdge& edge : map.edges()) {
    Polyline line;
    for (const v1::AxisPoint& point : edge.points()) line.push_back(to_vec(point.center()));
    sketch.stroke(line, {.colour = kDeepGreen, .width = 1.4, .name = "medial axis"});
  }
}

void draw_nearest_points(Sketch& sketch, const v1::GetCorridorMapResponse& map) {
  constexpr Pen kSpoke{faded(kDeepGreen, 0.45), 0.8, 3, 3, kClear, "to nearest point"};
  for (const v1::AxisEdge& edge : map.edges()) {
    for (const v1::AxisPoint* end : {&*edge.points().begin(), &*edge.points().rbegin()}) {
      const Polyline spokes{to_vec(end->left()), to_vec(end->center()), to_vec(end->right())};
      for (const Vec2 wall : {spokes.front(), spokes.back()}) {
        sketch.stroke({spokes[1], wall}, kSpoke);
      }
      for (const Vec2 point : spokes) sketch.mark(point, {Shape::kDisc, 2, kDeepGreen});
    }
  }
}

void draw_graph(Sketch& sketch, const v1::GetGraphResponse& graph) {
  for (const v1::GraphEdge& edge : graph.edges()) {
    sketch.stroke(to_ring(edge.points()), {.colour = kGraphGrey, .width = 0.4, .name = "graph"});
  }
}

}  // namespace skulk::viewer
