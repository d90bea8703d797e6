#include "client/draw/paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "client/draw/geometry.hpp"
#include "client/sdk/waits.hpp"

namespace skulk::draw {
namespace {

/// The parts of a path that anyone sees, as distances along it. They do not overlap.
std::vector<std::pair<double, double>> seen_stretches(const v1::Path& path) {
  std::vector<std::pair<double, double>> stretches;
  for (const v1::Sighting& sighting : path.sightings()) {
    if (!stretches.empty() && sighting.from_distance() <= stretches.back().second) {
      stretches.back().second = std::max(stretches.back().second, sighting.to_distance());
    } else {
      stretches.emplace_back(sighting.from_distance(), sighting.to_distance());
    }
  }
  return stretches;
}

}  // namespace

void draw_path(DisplayList& list, const v1::Path& path) {
  constexpr LineStyle kWalked{{kPathBlue, 2.8}, {kHalo, 5}};
  const Polyline line = to_ring(path.points());
  auto walk = line.begin();
  for (const v1::LinkUse& link : path.links()) {
    const auto exit = line.begin() + link.point_index() + 1;
    list.stroke({walk, exit}, kWalked, "unseen");
    list.stroke({exit[-1], *exit}, {{kPathBlue, 3.4, 0, 6}, {kWhite, 5}}, "in a link");
    walk = exit;
  }
  list.stroke({walk, line.end()}, kWalked, "unseen");
}

void draw_sightings_and_waits(DisplayList& list, const v1::Path& path) {
  const Polyline line = to_ring(path.points());
  if (line.empty()) return;
  for (const auto& [from, to] : seen_stretches(path)) {
    Polyline stretch = part_of(line, from, to);
    if (stretch.size() == 1) stretch.push_back(stretch.front());
    list.stroke(std::move(stretch), {{kWhite, 2.4, 0, 7}, {kSeenRed, 6.5}}, "seen");
  }
  for (const sdk::Wait& wait : sdk::waits_of(path)) {
    if (wait.seconds() < 0.05) continue;  // Its label would be "0.0 s".
    const Colour colour = wait.seen ? kSeenRed : kPathBlue;
    // The ring is wide enough to show round the start.
    const std::array<Icon, 2> ring{
        {{Symbol::kDisc, 10, colour, kHalo, 1.2}, {Symbol::kDisc, wait.seen ? 3 : 7.6, kWhite}}};
    list.mark(line.at(wait.point_index), ring, wait.seen ? "waits, seen" : "waits");
    list.add_label({fmt::format("{:.1f} s", wait.seconds()), colour, line.at(wait.point_index)});
  }
}

void draw_shortest_path(DisplayList& list, const v1::Path& path) {
  list.stroke(to_ring(path.points()), {{kInk, 1.6, 6, 5}}, "shortest path");
}

void draw_corridor(DisplayList& list, const v1::Path& path) {
  for (int i = 1; i < path.corridor_size(); ++i) {
    const v1::AxisPoint& from = path.corridor(i - 1);
    const v1::AxisPoint& to = path.corridor(i);
    for (const auto wall : {&v1::AxisPoint::left, &v1::AxisPoint::right}) {
      const Ring side{to_vec(from.center()), to_vec((from.*wall)()), to_vec((to.*wall)()),
                      to_vec(to.center())};
      list.fill({side}, {faded(kPathBlue, 0.13)}, "corridor");
    }
  }
}

void draw_agent_on_path(DisplayList& list, const v1::Path& path, double radius, double time) {
  if (path.times().empty()) return;
  const auto& times = path.times();
  const int next = static_cast<int>(std::ranges::upper_bound(times, time) - times.begin());
  Vec2 place = to_vec(path.points(std::min(next, times.size() - 1)));
  if (next > 0 && next < times.size()) {
    place = lerp(to_vec(path.points(next - 1)), place,
                 (time - times[next - 1]) / (times[next] - times[next - 1]));
  }
  constexpr Icon kAgent{Symbol::kDisc, 5.5, kPathBlue, kInk, 2.5};
  list.add(Marker{place, kAgent, {}, radius});
  list.add_legend("agent at that time", std::array{kAgent});
}

void draw_start(DisplayList& list, Vec2 place) {
  list.mark(place, {Symbol::kDisc, 5.7, kPathBlue, kWhite, 1.5}, "start");
}

void draw_goal(DisplayList& list, Vec2 place, GoalKind kind) {
  constexpr std::array<Icon, 2> kDiamond{
      {{Symbol::kDiamond, 8.5, kPathBlue, kWhite, 1.4}, {Symbol::kDiamond, 3.5, kWhite}}};
  constexpr std::array<Icon, 2> kCross{
      {{Symbol::kCross, 7, kClear, kWhite, 5.5}, {Symbol::kCross, 7, kClear, kInk, 2.5}}};
  switch (kind) {
    case GoalKind::kChosen:
      return list.mark(place, kDiamond, "goal");
    case GoalKind::kOther:
      return list.mark(place, {Symbol::kDiamond, 5.7, kWhite, kPathBlue, 1.3}, "other goal");
    case GoalKind::kNotReached:
      return list.mark(place, kCross, "goal not reached");
  }
}

void draw_hiding_spots(DisplayList& list, const v1::TacticalResult& spots) {
  for (int i = 0; i < spots.options_size(); ++i) {
    const Vec2 place = to_vec(spots.options(i).place());
    list.stroke(to_ring(spots.options(i).path().points()), {{kDeepGreen, 1.6, 0, 5}});
    list.mark(place, {Symbol::kTriangle, 9, kDeepGreen, kWhite, 1}, "hiding spot");
    list.add_label({std::to_string(i + 1), kDeepGreen, place});
  }
}

void draw_threat(DisplayList& list, Vec2 place) {
  list.mark(place, {Symbol::kTriangle, 9, kSeenRed, kWhite, 1.6}, "threat");
}

void draw_target(DisplayList& list, Vec2 place) {
  const auto add_crosshair = [](DisplayList& to, Vec2 centre) {
    to.mark(centre, {Symbol::kDisc, 5.5, kWhite, kInk, 1.5});
    to.add(Marker{centre, {Symbol::kCross, 10, kClear, kInk, 1.5}, {1, 1}});
  };
  add_crosshair(list, place);
  list.add_legend("target", 20, [=](DisplayList& sample, const Box& box) {
    add_crosshair(sample, middle_of(box));
  });
}

}  // namespace skulk::draw
