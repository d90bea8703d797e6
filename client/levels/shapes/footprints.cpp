#include "client/levels/shapes/footprints.hpp"

#include <fmt/core.h>

#include <GeographicLib/LocalCartesian.hpp>
#include <cmath>
#include <map>
#include <span>
#include <utility>

#include "client/levels/bad_input.hpp"
#include "client/levels/shapes/areas.hpp"
#include "client/levels/shapes/messages.hpp"
#include "client/levels/shapes/rings.hpp"

namespace skulk::levels {
namespace {

constexpr double kSurveyError = 0.02;  ///< Metres. OpenStreetMap rounds positions to about 1 cm.
constexpr double kWayRound = 10;       ///< Metres.
constexpr double kFarthest = 200e3;    ///< Metres. Lengths there are 0.05% short.

/// Longitudes are relative to the first point, so a level may cross the antimeridian.
Vec2 middle_of(const std::vector<Ring>& rings) {
  const double first = rings[0][0].x;
  Box box;
  for (const Ring& ring : rings) {
    for (const Vec2 point : ring) box.add({first + std::remainder(point.x - first, 360), point.y});
  }
  const Vec2 middle = lerp(box.min, box.max, 0.5);
  return {std::remainder(middle.x, 360), middle.y};
}

Vec2 in_metres(const GeographicLib::LocalCartesian& plane, Vec2 degrees) {
  Vec2 metres;
  double up = 0;
  plane.Forward(degrees.y, degrees.x, 0, metres.x, metres.y, up);
  if (std::hypot(metres.x, metres.y, up) > kFarthest) {
    throw BadInput(
        fmt::format("[{}, {}] is further from the level's middle than the limit of {} km",
                    degrees.x, degrees.y, kFarthest / 1000));
  }
  return metres;
}

}  // namespace

v1::Environment level_with_footprints(const std::vector<Footprint>& footprints) {
  std::vector<Ring> rings;
  for (const Footprint& footprint : footprints) {
    rings.insert(rings.end(), footprint.rings.begin(), footprint.rings.end());
  }
  const Vec2 origin = middle_of(rings);
  const GeographicLib::LocalCartesian plane(origin.y, origin.x);
  for (Ring& ring : rings) {
    for (Vec2& point : ring) point = in_metres(plane, point);
  }
  v1::Environment level;
  level.mutable_geo_origin()->set_longitude(origin.x);
  level.mutable_geo_origin()->set_latitude(origin.y);
  *level.mutable_bounds() = to_message(box_round(rings).grown(kWayRound));
  weld(rings, kSurveyError);
  check_intersection_limits(rings);

  const Geos geos;
  std::map<v1::ObstacleKind, std::vector<Geos::Area>> by_kind;
  std::span<const Ring> rest(rings);
  for (const Footprint& footprint : footprints) {
    Geos::Area area = union_of(geos, rest.first(1));
    const std::span<const Ring> holes = rest.subspan(1, footprint.rings.size() - 1);
    if (!holes.empty()) area = geos.without(area, union_of(geos, holes));
    by_kind[footprint.kind].push_back(std::move(area));
    rest = rest.subspan(footprint.rings.size());
  }
  for (auto& [kind, areas] : by_kind)
    add_obstacles(level, geos, geos.united(std::move(areas)), kind);
  return level;
}

}  // namespace skulk::levels
