#include "client/draw/sight.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "client/draw/geometry.hpp"
#include "server/engine/geometry/polyline.hpp"

namespace skulk::draw {
namespace {

void add_route(DisplayList& list, const Polyline& line) {
  list.stroke(line, {{faded(kSightBrown, 0.8), 1.3, 7, 4}});
  for (const Vec2 stop : line) list.mark(stop, {Symbol::kDisc, 2.6, kSightBrown});
}

/// The stops are keyframes or waypoints.
template <class Stops>
void draw_stops(DisplayList& list, const Stops& stops, bool loop) {
  Polyline line;
  for (const auto& stop : stops) extend(line, to_vec(stop.position()));
  if (line.size() < 2) return;
  add_route(list, loop && line.size() > 2 ? closed(line) : line);
  list.add_legend("patrol", 24, [](DisplayList& sample, const Box& box) {
    add_route(sample, midline_of(box, 1.5));
  });
}

}  // namespace

float peak_of(const sdk::VisibilityMap& map) {
  return map.cells().values().empty() ? 0 : std::ranges::max(map.cells().values());
}

void draw_visibility(DisplayList& list, const sdk::VisibilityMap& map, float peak,
                     std::string_view remark) {
  list.shade(map.grid(), std::span(map.cells().values().data(), map.cells().values_size()), peak,
             {kFaintSight, kFullSight}, fmt::format("visibility to {:.2g}{}", peak, remark));
}

void draw_cone_edges(DisplayList& list, const v1::GetVisibilityPolygonsResponse& cones) {
  for (const v1::VisibilityPolygon& cone : cones.polygons()) {
    list.stroke(closed(to_ring(cone.outline())), {{kConeOrange, 0.9}}, "view");
  }
}

void draw_future_cones(DisplayList& list, const v1::GetVisibilityPolygonsResponse& cones) {
  constexpr Colour kSeenThen = faded(kFullSight, 0.35);
  for (const v1::VisibilityPolygon& cone : cones.polygons()) {
    const Vec2 eye = to_vec(cone.eye());
    list.add(Fill{{to_ring(cone.outline())}, kSeenThen, {}, eye});
    list.add(Marker{eye, {Symbol::kDart, 8, kSightBrown}, heading_of(cone.heading_degrees())});
    list.add_legend("seen at that time", AreaStyle{kSeenThen});
  }
}

void draw_observer(DisplayList& list, const std::string& id, Vec2 eye) {
  constexpr std::array<Icon, 2> kEye{
      {{Symbol::kDisc, 5, kWhite, kSightBrown, 2}, {Symbol::kDisc, 2.8, kInk}}};
  list.mark(eye, kEye, "observer");
  list.add_label({id, kSightBrown, eye});
}

void draw_patrol(DisplayList& list, const v1::Patrol& patrol) {
  draw_stops(list, patrol.keyframes(), false);
}

void draw_routes(DisplayList& list, const v1::CrowdChanges& crowd) {
  for (const v1::Agent& agent : crowd.set_agents()) draw_stops(list, agent.route(), true);
}

void draw_territories(DisplayList& list, const v1::CrowdChanges& crowd) {
  for (const v1::Agent& agent : crowd.set_agents()) {
    list.stroke(closed(to_ring(agent.territory())), {{faded(kSightBrown, 0.6), 1.6, 0, 6}},
                "territory");
  }
}

void draw_probability(DisplayList& list, const v1::GetProbabilityMapResponse& map,
                      const std::string& enemy) {
  if (map.probabilities().empty()) return;
  const float peak = std::ranges::max(map.probabilities());
  // The square root keeps a thin spread in view.
  std::vector<float> roots(map.probabilities().begin(), map.probabilities().end());
  for (float& value : roots) value = std::sqrt(value);
  list.shade(map.grid(), roots, std::sqrt(peak), {faded(kChancePurple, 0), kChancePurple},
             fmt::format("chance of {}, to {:.3g}% a cell", enemy.empty() ? "an enemy" : enemy,
                         100 * peak));
}

}  // namespace skulk::draw
