#include "client/picture/key.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "client/picture/feature_marks.hpp"
#include "client/picture/marks.hpp"
#include "client/picture/samples.hpp"
#include "client/sdk/requests.hpp"

namespace skulk::picture {
namespace {

template <class Mark, class Look>
Legend::Sample area_sample(Mark mark, Look look) {
  return [mark, look](Canvas& canvas, Spot low, Spot high) {
    const Line box = rectangle(low, high);
    mark(canvas, {&box, 1}, look);
  };
}

/// Adds a mark that has two ends.
template <class Mark, class Look>
void add_span(Legend& legend, const char* name, Mark mark, Look look) {
  const auto sample = [mark, look](Canvas& canvas, Spot low, Spot high) {
    const double middle = (low.y + high.y) / 2;
    mark(canvas, {low.x + 4, middle}, {high.x - 4, middle}, look);
  };
  legend.add(name, sample, 38);
}

void add_level(Legend& legend, const v1::Environment& level) {
  for (const auto& [kind, name] : kObstacleKinds) {
    if (std::ranges::count(level.obstacles(), kind, kind_of) == 0) continue;
    legend.add(name, area_sample(mark_obstacle, kind));
  }
  for (const auto& [state, name] : {std::pair{v1::DOOR_STATE_OPEN, "open door"},
                                    {v1::DOOR_STATE_SHUT, "shut door"},
                                    {v1::DOOR_STATE_LOCKED, "locked door"}}) {
    if (std::ranges::count(level.doors(), state, &v1::Door::state) == 0) continue;
    add_span(legend, name, mark_door, state);
  }
  for (const bool one_way : {false, true}) {
    if (std::ranges::count(level.links(), one_way, &v1::Link::one_way) == 0) continue;
    add_span(legend, one_way ? "one-way link" : "link", mark_link, one_way);
  }
  std::vector<ZoneLook> looks;
  for (const v1::Zone& zone : level.zones()) {
    std::ranges::copy(looks_of(zone), std::back_inserter(looks));
  }
  for (const auto& [look, name] : {std::pair{ZoneLook::kSlow, "slow zone"},
                                   {ZoneLook::kDark, "dark zone"},
                                   {ZoneLook::kLit, "lit zone"},
                                   {ZoneLook::kPlain, "zone"}}) {
    if (std::ranges::count(looks, look) > 0) legend.add(name, area_sample(mark_zone, look));
  }
}

void add_sight(Legend& legend, const Subject& subject) {
  legend.add("observer", point_sample(mark_observer), 16);
  const auto has_route = [](const v1::Agent& agent) { return !agent.route().empty(); };
  if (std::ranges::any_of(subject.roster.observers(), &v1::Observer::has_patrol) ||
      std::ranges::any_of(subject.crowd.crowd().set_agents(), has_route)) {
    legend.add("patrol", line_sample(mark_patrol));
  }
  if (subject.peak == 0) return;
  const bool crouched = subject.agent.stance() == v1::STANCE_CROUCHED;
  const double radius = sdk::sight_radius_of(subject.agent);
  legend.add(fmt::format("visibility to {:.2g}{}{}", subject.peak,
                         radius > 0 ? fmt::format(" at radius {:.3g}", radius) : "",
                         crouched ? ", crouched" : ""),
             ramp_sample(sight_pixel), 40);
}

void add_trips(Legend& legend, std::span<const Trip> trips) {
  const auto any = [&](const auto& holds) { return std::ranges::any_of(trips, holds); };
  legend.add("start", point_sample(mark_start), 16);
  legend.add("goal", point_sample(mark_goal), 16);
  if (any([](const Trip& trip) { return !trip.query.other_goals().empty(); })) {
    legend.add("other goal", point_sample(mark_other_goal), 16);
  }
  if (any([](const Trip& trip) { return !reaches_goal(trip.path); })) {
    legend.add("goal not reached", point_sample(mark_unreached), 16);
  }
  legend.add("unseen", line_sample(mark_path));
  legend.add("seen", line_sample(mark_seen_stretch));
  if (any([](const Trip& trip) { return !trip.path.links().empty(); })) {
    legend.add("in a link", line_sample(mark_link_leg));
  }
  for (const bool seen : {false, true}) {
    const auto waits_so = [seen](const Trip& trip) {
      return std::ranges::count(drawn_waits(trip.path), seen, &sdk::Wait::seen) > 0;
    };
    if (!any(waits_so)) continue;
    const auto mark = [seen](Canvas& canvas, Spot spot) { mark_wait(canvas, spot, seen); };
    legend.add(seen ? "waits, seen" : "waits", point_sample(mark), 20);
  }
}

}  // namespace

void explain(const Subject& subject, Legend& legend) {
  add_level(legend, subject.level);
  if (!subject.sight.polygons().empty()) add_sight(legend, subject);
  if (!subject.trips.empty()) add_trips(legend, subject.trips);
  if (!subject.corridors.edges().empty()) legend.add("medial axis", pen_sample(kAxisPen));
  if (!subject.graph.edges().empty()) legend.add("graph", pen_sample(kGraphPen));
}

}  // namespace skulk::picture
