#include "client/picture/names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/picture/labels.hpp"
#include "client/picture/marks.hpp"

namespace skulk::picture {
namespace {

constexpr int kMostNames = 12;
constexpr int kMostWaits = 24;
constexpr int kMostAgentNames = 6;          ///< They tend to stand together.
constexpr int kMostAvoidedObstacles = 120;  ///< Among more, no place is clear of them.

struct Name {
  std::string text;
  Line line;  ///< What is named: the name goes beside it, and others keep off it.
  Colour colour;
};

/// A few spots inside some rings: at each of several heights, the middle of the widest span.
Line spots_inside(const std::vector<Line>& rings) {
  const auto [top, bottom] = std::ranges::minmax(rings.front(), {}, &Spot::y);
  Line spots;
  for (const Spot level : spots_along({top, bottom})) {
    std::vector<double> crossings;
    for (const Line& ring : rings) {
      Spot last = ring.back();
      for (const Spot next : ring) {
        if ((last.y < level.y) != (next.y < level.y)) {
          crossings.push_back(between(last, next, (level.y - last.y) / (next.y - last.y)).x);
        }
        last = next;
      }
    }
    std::ranges::sort(crossings);
    double widest = 0;
    Spot middle;
    for (std::size_t i = 1; i < crossings.size(); i += 2) {
      if (crossings[i] - crossings[i - 1] <= widest) continue;
      widest = crossings[i] - crossings[i - 1];
      middle = {crossings[i] - widest / 2, level.y};
    }
    if (widest > 0) spots.push_back(middle);
  }
  return spots;
}

}  // namespace

void write_names(Canvas& canvas, const Frame& frame, const Subject& subject,
                 const CrowdLayers& crowd) {
  std::vector<Name> names;
  const auto add = [&](const auto& things, const auto& name_of) {
    if (std::ssize(things) > kMostNames) return;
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
  std::vector<Name> waits;
  for (const Trip& trip : subject.trips) {
    for (const sdk::Wait& wait : drawn_waits(trip.path)) {
      waits.push_back({fmt::format("{:.1f} s", wait.seconds()),
                       {frame.spot(trip.path.points(wait.point_index))},
                       wait.seen ? kSeenRed : kPathBlue});
    }
  }
  if (std::ssize(waits) <= kMostWaits) names.insert(names.end(), waits.begin(), waits.end());
  for (const CrowdLayers::Figure& figure : crowd.figures()) {
    const v1::CrowdChanges& all = subject.crowd.crowd();
    const auto& eyes = subject.sight.polygons();
    if (eyes.size() <= kMostNames &&
        std::ranges::count(eyes, figure.id, &v1::VisibilityPolygon::observer_id) > 0) {
      continue;  // It is named as an observer.
    }
    if (figure.body != nullptr ? all.set_bodies_size() <= kMostNames
                               : all.set_agents_size() <= kMostAgentNames) {
      names.push_back({figure.id, crowd.outline_of(figure), figure.colour});
    }
  }

  Labels labels(canvas, frame);
  for (const Name& name : names) labels.avoid(name.line);
  for (const CrowdLayers::Figure& figure : crowd.figures()) labels.avoid({figure.centre});
  if (subject.level.obstacles_size() <= kMostAvoidedObstacles) {
    for (const v1::Obstacle& obstacle : subject.level.obstacles()) {
      Line ring = frame.rings(obstacle).front();
      ring.push_back(ring.front());
      labels.avoid(ring);
    }
  }
  for (const Name& name : names)
    labels.write_beside(spots_along(name.line), name.text, name.colour);
  if (subject.level.zones_size() > kMostNames) return;
  for (const v1::Zone& zone : subject.level.zones()) {
    labels.write_on(spots_inside(frame.rings(zone)), zone.id(), kZoneGrey);
  }
}

}  // namespace skulk::picture
