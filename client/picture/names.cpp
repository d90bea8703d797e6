#include "client/picture/names.hpp"

#include <algorithm>

#include "client/picture/feature_marks.hpp"
#include "client/picture/labels.hpp"
#include "client/picture/marks.hpp"

namespace skulk::picture {
namespace {

constexpr std::size_t kMostNames = 12;

struct Name {
  std::string text;
  Line line;  ///< What is named: the name goes beside it, and others keep off it.
  Colour colour;
};

/// The middle third of the diagonal of a ring's bounding box.
Line heart_of(const Line& ring) {
  const auto [left, right] = std::ranges::minmax(ring, {}, &Spot::x);
  const auto [top, bottom] = std::ranges::minmax(ring, {}, &Spot::y);
  const Spot low{left.x, top.y};
  const Spot high{right.x, bottom.y};
  return {between(low, high, 1.0 / 3), between(low, high, 2.0 / 3)};
}

}  // namespace

void write_names(Canvas& canvas, const Frame& frame, const Subject& subject) {
  std::vector<Name> names;
  const auto add = [&](const auto& things, const auto& name_of) {
    if (static_cast<std::size_t>(things.size()) > kMostNames) return;
    for (const auto& thing : things) names.push_back(name_of(thing));
  };
  add(subject.sight.polygons(), [&](const v1::VisibilityPolygon& polygon) {
    return Name{polygon.observer_id(), {frame.spot(polygon.eye())}, kSightBrown};
  });
  add(subject.level.doors(), [&](const v1::Door& door) {
    return Name{door.id(), {frame.spot(door.from()), frame.spot(door.to())}, kDoorPurple};
  });
  add(subject.level.links(), [&](const v1::Link& link) {
    return Name{link.id(), {frame.spot(link.from()), frame.spot(link.to())}, kLinkTeal};
  });
  add(subject.trips, [&](const Trip& trip) {
    Line line = frame.line(trip.path.points());
    if (line.empty()) line.push_back(frame.spot(trip.query.start()));
    return Name{trip.query.id(), line, kPathBlue};
  });

  Labels labels(canvas, frame);
  for (const Name& name : names) labels.avoid(name.line);
  if (static_cast<std::size_t>(subject.level.obstacles_size()) <= 10 * kMostNames) {
    for (const v1::Obstacle& obstacle : subject.level.obstacles()) {
      Line ring = frame.rings(obstacle).front();
      ring.push_back(ring.front());
      labels.avoid(ring);
    }
  }
  add(subject.level.zones(), [&](const v1::Zone& zone) {
    return Name{zone.id(), heart_of(frame.line(zone.outline())), kZoneGrey};
  });
  for (const Name& name : names) labels.write(spots_along(name.line), name.text, name.colour);
}

}  // namespace skulk::picture
