#include "server/engine/planning/tighten.hpp"

#include <algorithm>

#include "server/engine/corridor/funnel.hpp"
#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/skirt.hpp"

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

std::optional<Polyline> tighten(const Ground& ground, const Traveller& traveller,
                                std::span<const Vec2> route, const Location& start,
                                const Location& end) {
  const CorridorMap& map = ground.map();
  const MedialAxis& axis = map.axis();
  const auto corridor = corridor_of(axis, route, start, end);
  if (!corridor) return std::nullopt;
  const double wanted = std::max(traveller.body.radius, traveller.preferred_clearance);
  const auto lifted = [&](const Location& place) {
    const bool cramped = wanted > traveller.body.radius && place.clearance < wanted;
    return cramped ? axis.on_spoke(place.edge, place.share, wanted) : place;
  };
  Polyline line =
      pull_taut(axis, *corridor, lifted(start), lifted(end), traveller.body.least, wanted);
  for (const Location* place : {&end, &start}) {
    if (line.back() != place->point) ease_into(line, place->point, map, traveller.body);
    std::ranges::reverse(line);
  }
  if (!ground.fenced()) return line;
  const double longest = std::max(length(line), length(route));
  if (!skirt(ground, traveller.body, line) || length(line) > longest) return std::nullopt;
  return line;
}

}  // namespace skulk
