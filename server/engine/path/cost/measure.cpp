#include "server/engine/path/cost/measure.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace skulk {
namespace {

constexpr std::size_t kLegsPerBox = 8;

/// Calls `visit(view, leg, interval)` for each interval that is seen, until it returns false.
/// A leg is named by its first point. One view's intervals come together and in order.
template <typename Visit>
bool visit_seen(const QueryContext& context, std::span<const Vec2> line, const Visit& visit,
                const CancelCheck& cancelled = {}) {
  thread_local std::vector<Box> boxes;
  thread_local std::vector<Interval> seen;
  boxes.clear();
  for (std::size_t first = 0; first + 1 < line.size(); first += kLegsPerBox) {
    boxes.push_back(Box::around(line.subspan(first, std::min(kLegsPerBox + 1, line.size() - first)))
                        .grown(context.disc.radius));
  }
  const Box whole = Box::around(line).grown(context.disc.radius);
  for (const auto& view : context.visibility_field.views()) {
    if (!view->box().meets(whole) || view->observer().intensity == 0) continue;
    throw_if_cancelled(cancelled);
    const BodyView body(*view, context.disc);
    for (std::size_t group = 0; group < boxes.size(); ++group) {
      if (!view->box().meets(boxes[group])) continue;
      const std::size_t end = std::min((group + 1) * kLegsPerBox, line.size() - 1);
      for (std::size_t leg = group * kLegsPerBox; leg < end; ++leg) {
        if (!body.box().meets(Box::around(line.subspan(leg, 2)))) continue;
        body.find_seen({line[leg], line[leg + 1]}, seen);
        for (const Interval interval : seen) {
          if (!visit(*view, leg, interval)) return false;
        }
      }
    }
  }
  return true;
}

/// Cuts a line where it crosses a zone edge, and gives the visibility factor on each leg.
void cut_at_zones(const Overlay& overlay, std::span<const Vec2> line, Polyline& cut,
                  std::vector<double>& factors) {
  cut.assign(1, line.front());
  for (std::size_t i = 1; i < line.size(); ++i) {
    overlay.visit_pieces(line[i - 1], line[i],
                         [&](double, double to, const Overlay::ZoneIds& zones) {
                           cut.push_back(to < 1 ? lerp(line[i - 1], line[i], to) : line[i]);
                           factors.push_back(overlay.visibility_factor(zones));
                         });
  }
}

/// `offset` is the distance along the path at which the line begins.
void add_sightings(const QueryContext& context, std::span<const Vec2> line, double offset,
                   const CancelCheck& cancelled, std::size_t most,
                   std::vector<Sighting>& sightings) {
  Polyline cut;
  std::vector<double> factors;
  if (!context.nav.overlay().zones().empty()) {
    cut_at_zones(context.nav.overlay(), line, cut, factors);
    line = cut;
  }
  thread_local std::vector<double> marks;
  marks.assign(1, offset);
  for (std::size_t i = 1; i < line.size(); ++i) {
    marks.push_back(marks.back() + distance(line[i - 1], line[i]));
  }
  const View* last_view = nullptr;
  const auto add = [&](const View& view, std::size_t leg, Interval interval) {
    const double factor = factors.empty() ? 1 : factors[leg];
    if (factor == 0 || marks[leg] == marks[leg + 1]) return true;
    const double from = std::lerp(marks[leg], marks[leg + 1], interval.from);
    if (&view != last_view || from - sightings.back().to_distance > 1e-9 * marks.back()) {
      if (sightings.size() == most) {
        throw LimitExceeded("path_check.points",
                            fmt::format("have over {} sightings, which is the limit", most));
      }
      sightings.push_back({.observer_id = view.observer().id, .from_distance = from});
    }
    last_view = &view;
    sightings.back().to_distance = std::lerp(marks[leg], marks[leg + 1], interval.to);
    sightings.back().exposure +=
        factor * BodyView(view, context.disc).exposure({line[leg], line[leg + 1]}, interval);
    return true;
  };
  visit_seen(context, line, add, cancelled);
}

/// Adds a walked line to a path's figures.
void add_walk(const QueryContext& context, std::span<const Vec2> line, const CancelCheck& cancelled,
              std::size_t most_sightings, Path& path) {
  const Overlay& overlay = context.nav.overlay();
  add_sightings(context, line, path.length, cancelled, most_sightings, path.sightings);
  Overlay::Lines near;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Segment leg{line[i - 1], line[i]};
    const double size = distance(leg.from, leg.to);
    if (!overlay.doors().empty()) overlay.find_lines(box_of(leg), near);
    for (const Overlay::Line* other : near) {
      const auto fraction = other->segment.crossing(leg.from, leg.to);
      if (!fraction || !context.nav.passes(*other)) continue;
      path.doors.push_back({overlay.doors()[other->owner].id, path.length + *fraction * size});
    }
    path.length += size;
    path.cost += size + (context.nav.plain() ? 0 : context.nav.toll(leg.from, leg.to));
  }
}

}  // namespace

void measure(const QueryContext& context, double stealth_weight, Path& path,
             const CancelCheck& cancelled, std::size_t most_sightings) {
  const std::span<const Vec2> points = path.points;
  std::size_t first = 0;
  for (const LinkUse& use : path.links) {
    add_walk(context, points.subspan(first, use.point_index + 1 - first), cancelled, most_sightings,
             path);
    first = use.point_index + 1;
    path.length += distance(points[use.point_index], points[first]);
    path.cost += context.nav.link_price(*context.nav.overlay().link(use.link_id));
  }
  add_walk(context, points.subspan(first), cancelled, most_sightings, path);
  std::ranges::stable_sort(path.sightings, {}, &Sighting::from_distance);
  std::ranges::stable_sort(path.doors, {}, &DoorUse::distance);
  for (const Sighting& sighting : path.sightings) path.exposure += sighting.exposure;
  path.cost += stealth_weight * path.exposure;
}

bool is_seen(const QueryContext& context, std::span<const Vec2> line) {
  return !visit_seen(context, line, [](const View&, std::size_t, Interval) { return false; });
}

bool meets_more_views(const QueryContext& context, const Segment& chord,
                      std::span<const Vec2> line) {
  std::vector<const View*> views;
  visit_seen(context, std::array{chord.from, chord.to},
             [&](const View& view, std::size_t, Interval) {
               views.push_back(&view);
               return true;
             });
  return !views.empty() && visit_seen(context, line, [&](const View& view, std::size_t, Interval) {
    std::erase(views, &view);
    return !views.empty();
  });
}

double least_clearance(const NavQuery& nav, std::span<const Vec2> line) {
  double least = nav.clearance(line.front(), line.front());
  for (std::size_t i = 1; i < line.size(); ++i) least = nav.clearance(line[i - 1], line[i], least);
  return least;
}

}  // namespace skulk
