#include "client/viewer/sketch/paths.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "client/sdk/waits.hpp"
#include "client/viewer/sketch/shapes.hpp"
#include "server/engine/geometry/polyline.hpp"

namespace skulk::viewer {
namespace {

using namespace palette;

constexpr int kArrowsASide = 48;

/// The part of a line between two distances along it, last point first.
Polyline stretch_of(const Polyline& line, double from, double to) {
  Polyline part = first_part(line, to);
  std::ranges::reverse(part);
  return first_part(part, to - from);
}

}  // namespace

void draw_path(Sketch& sketch, const v1::Path& path) {
  const Polyline line = to_ring(path.points());
  if (line.empty()) return;
  sketch.stroke(line, {.colour = kPathBlue, .width = 3, .under = kHalo, .name = "path"});
  for (const v1::LinkUse& use : path.links()) {
    sketch.stroke({line.at(use.point_index()), line.at(use.point_index() + 1)},
                  {kPathBlue, 3.4, 0, 6, kWhite, "through a link"});
  }
  for (const v1::Sighting& sighting : path.sightings()) {
    sketch.stroke(stretch_of(line, sighting.from_distance(), sighting.to_distance()),
                  {kWhite, 2.6, 0, 7, kSeenRed, "seen"});
  }
  for (const sdk::Wait& wait : sdk::waits_of(path)) {
    constexpr Glyph kWait{Shape::kDisc, 10, kWhite, kPathBlue, 2.4, "wait"};
    constexpr Glyph kSeenWait{Shape::kDisc, 10, kWhite, kSeenRed, 4.5, "wait in sight"};
    sketch.mark(line.at(wait.point_index), wait.seen ? kSeenWait : kWait);
    sketch.label(line.at(wait.point_index), fmt::format("{:.1f} s", wait.seconds()), kPathBlue);
  }
}

void draw_shortest_path(Sketch& sketch, const v1::Path& path) {
  if (path.points().empty()) return;
  sketch.stroke(to_ring(path.points()), {kInk, 1.6, 6, 5, kClear, "shortest path"});
}

void draw_corridor(Sketch& sketch, const v1::Path& path) {
  constexpr Area kCorridor{.fill = faded(kPathBlue, 0.13), .name = "corridor"};
  for (int i = 1; i < path.corridor_size(); ++i) {
    const v1::AxisPoint& from = path.corridor(i - 1);
    const v1::AxisPoint& to = path.corridor(i);
    for (const auto wall : {&v1::AxisPoint::left, &v1::AxisPoint::right}) {
      const Ring side{to_vec(from.center()), to_vec((from.*wall)()), to_vec((to.*wall)()),
                      to_vec(to.center())};
      sketch.fill(side, kCorridor);
    }
  }
}

void draw_ends(Sketch& sketch, const v1::PathQuery& query) {
  const Glyph body{Shape::kDisc, 0, faded(kPathBlue, 0.2), kPathBlue, 1};
  for (const v1::Point* end : {&query.start(), &query.goal()}) {
    sketch.mark(to_vec(*end), body, query.radius());
  }
  for (const v1::Point& goal : query.other_goals()) {
    sketch.mark(to_vec(goal), {Shape::kDiamond, 7.5, kWhite, kPathBlue, 1.4, "other goal"});
  }
  sketch.mark(to_vec(query.start()), {Shape::kDisc, 7.2, kPathBlue, kWhite, 1.5, "start"});
  sketch.mark(to_vec(query.goal()), {Shape::kDiamond, 10, kWhite, kPathBlue, 4, "goal"});
}

void draw_walker(Sketch& sketch, const v1::Path& path, double radius, double time) {
  if (path.times().empty()) return;
  const auto& times = path.times();
  const int next = static_cast<int>(std::ranges::upper_bound(times, time) - times.begin());
  Vec2 place = to_vec(path.points(std::min(next, times.size() - 1)));
  if (next > 0 && next < times.size()) {
    place = lerp(to_vec(path.points(next - 1)), place,
                 (time - times[next - 1]) / (times[next] - times[next - 1]));
  }
  sketch.mark(place, {Shape::kDisc, 8, kPathBlue, kInk, 2.5, "agent at that time"}, radius);
}

void draw_hiding_spots(Sketch& sketch, const v1::TacticalResult& spots) {
  for (int i = 0; i < spots.options_size(); ++i) {
    const v1::TacticalOption& spot = spots.options(i);
    sketch.stroke(to_ring(spot.path().points()), {kDeepGreen, 1.6, 0, 5});
    sketch.mark(to_vec(spot.place()), {Shape::kTriangle, 11, kDeepGreen, kWhite, 1, "hiding spot"});
    sketch.label(to_vec(spot.place()), std::to_string(i + 1), kDeepGreen);
  }
}

void draw_field(Sketch& sketch, const v1::GetFieldResponse& field) {
  if (field.costs().empty()) return;
  const v1::MapGrid& grid = field.grid();
  const int columns = static_cast<int>(grid.columns());
  const int rows = static_cast<int>(grid.rows());
  const Vec2 origin = to_vec(grid.origin());
  const std::span costs(field.costs().data(), field.costs_size());
  sketch.shade({origin, grid.cell_size(), columns, costs}, std::ranges::max(costs),
               {faded(kFlowPurple, 0), faded(kFlowPurple, 0.45), "cost to the goal"});

  const int stride = std::max(columns, rows) / kArrowsASide + 1;
  for (int row = stride / 2; row < rows; row += stride) {
    for (int column = stride / 2; column < columns; column += stride) {
      const int cell = row * columns + column;
      const Vec2 flow{field.flows(2 * cell), field.flows(2 * cell + 1)};
      if (flow == Vec2{}) continue;
      sketch.mark(origin + Vec2{column + 0.5, row + 0.5} * grid.cell_size(),
                  {.shape = Shape::kDart, .radius = 4.5, .fill = kFlowPurple, .name = "flow"}, 0,
                  flow);
    }
  }
}

}  // namespace skulk::viewer
