#include "client/viewer/sketch/sight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "client/viewer/sketch/shapes.hpp"

namespace skulk::viewer {
namespace {

using namespace palette;

Cells cells_of(const v1::MapGrid& grid, std::span<const float> values) {
  return {to_vec(grid.origin()), grid.cell_size(), static_cast<int>(grid.columns()), values};
}

float peak_of(std::span<const float> values) {
  float peak = 0;
  for (const float value : values) peak = std::max(peak, value);
  return peak;
}

/// Through keyframes or waypoints.
template <class Stops>
void draw_route(Sketch& sketch, const Stops& stops, bool closed) {
  Polyline line;
  for (const auto& stop : stops) line.push_back(to_vec(stop.position()));
  line.erase(std::unique(line.begin(), line.end()), line.end());
  if (line.size() < 2) return;
  if (closed && line.size() > 2) line.push_back(line.front());
  sketch.stroke(line, {faded(kSightBrown, 0.8), 1.3, 7, 4, kClear, "patrol"});
  for (const Vec2 stop : line) sketch.mark(stop, {Shape::kDisc, 2.6, kSightBrown});
}

}  // namespace

void draw_visibility(Sketch& sketch, const sdk::VisibilityMap& map) {
  const std::span values(map.cells().values().data(), map.cells().values_size());
  // A fixed scale, where that will do, keeps the colours still while guards move.
  const float peak = std::max(1.0F, std::ceil(peak_of(values)));
  sketch.shade(cells_of(map.grid(), values), peak,
               {kFaintSight, kFullSight, fmt::format("visibility, to {:g}", peak)});
}

void draw_cones(Sketch& sketch, const v1::GetVisibilityPolygonsResponse& cones, bool foreseen) {
  constexpr Area kForeseen{.fill = faded(kFullSight, 0.35), .name = "seen at that time"};
  for (const v1::VisibilityPolygon& cone : cones.polygons()) {
    const Ring outline = to_ring(cone.outline());
    sketch.outline(outline, {.colour = kConeOrange, .width = 1, .name = "view"});
    if (!foreseen) continue;
    sketch.fill_fan(to_vec(cone.eye()), outline, kForeseen);
    sketch.mark(to_vec(cone.eye()), {Shape::kDart, 8, kSightBrown}, 0,
                heading_of(cone.heading_degrees()));
  }
}

void draw_guards(Sketch& sketch, std::span<const v1::Observer> guards) {
  for (const v1::Observer& guard : guards) {
    const Vec2 eye = to_vec(guard.position());
    sketch.mark(eye, {Shape::kDisc, 7, kWhite, kSightBrown, 2, "guard"});
    sketch.mark(eye, {Shape::kDisc, 2.8, kInk});
    sketch.label(eye, guard.id(), kSightBrown);
  }
}

void draw_patrols(Sketch& sketch, std::span<const v1::Observer> guards,
                  const v1::CrowdChanges& crowd) {
  for (const v1::Observer& guard : guards) draw_route(sketch, guard.patrol().keyframes(), false);
  for (const v1::Body& body : crowd.set_bodies()) {
    draw_route(sketch, body.patrol().keyframes(), false);
  }
  for (const v1::Agent& agent : crowd.set_agents()) {
    draw_route(sketch, agent.route(), true);
    if (agent.territory().empty()) continue;
    sketch.outline(to_ring(agent.territory()),
                   {faded(kSightBrown, 0.6), 1.6, 0, 6, kClear, "territory"});
  }
}

void draw_probability(Sketch& sketch, const v1::GetProbabilityMapResponse& map) {
  // The root keeps a thin spread in view.
  std::vector<float> roots;
  for (const float chance : map.probabilities()) roots.push_back(std::sqrt(chance));
  sketch.shade(cells_of(map.grid(), roots), peak_of(roots),
               {faded(kChancePurple, 0), faded(kChancePurple, 0.5), "chance of an enemy"});
}

}  // namespace skulk::viewer
