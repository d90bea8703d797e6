#include "server/engine/path/smoothing/tighten.hpp"

#include <algorithm>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/nav/features/barrier_detour.hpp"
#include "server/engine/nav/medial_axis/funnel.hpp"

namespace skulk {
namespace {

/// Ends a line at a point that lies nearer to a wall, at a slant if there is room for one.
void ease_into(Polyline& line, Vec2 end, const CorridorMap& map, const Body& body) {
  if (line.size() > 1) {
    const Vec2 leg = line.end()[-2] - line.back();
    const Vec2 earlier =
        line.back() + leg * std::min(0.5, distance(line.back(), end) / length(leg));
    if (map.walls().clear(earlier, end, body.least)) line.back() = earlier;
  }
  line.push_back(end);
}

}  // namespace

std::optional<Polyline> tighten(const NavQuery& nav, const AgentParams& params,
                                std::span<const Vec2> route, const Location& start,
                                const Location& end) {
  const CorridorMap& map = nav.map();
  const MedialAxis& axis = map.axis();
  const auto corridor = corridor_of(axis, route, start, end);
  if (!corridor) return std::nullopt;
  const double wanted = std::max(params.body.radius, params.preferred_clearance);
  const auto lifted = [&](const Location& place) {
    const bool cramped = wanted > params.body.radius && place.clearance < wanted;
    return cramped ? axis.on_spoke(place.edge, place.fraction, wanted) : place;
  };
  Polyline line = pull_taut(axis, *corridor, lifted(start), lifted(end), params.body.least, wanted);
  for (const Location* place : {&end, &start}) {
    if (line.back() != place->point) ease_into(line, place->point, map, params.body);
    std::ranges::reverse(line);
  }
  if (!nav.has_barriers()) return line;
  const double longest = std::max(length(line), length(route));
  if (!bend_around_barriers(nav, params.body, line) || length(line) > longest) return std::nullopt;
  return line;
}

}  // namespace skulk
