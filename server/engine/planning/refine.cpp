#include "server/engine/planning/refine.hpp"

#include <algorithm>
#include <array>

#include "server/engine/corridor/funnel.hpp"
#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/cost_field.hpp"

namespace skulk {
namespace {

constexpr int kLanes = 3;

/// Drops each point whose neighbours are joined at no higher cost without it.
Polyline shortcut(const Polyline& route, const CostField& field, double longest, double step) {
  Polyline kept{route.front()};
  double so_far = field.cost(route[0], route[1], step);
  for (std::size_t i = 1; i + 1 < route.size(); ++i) {
    const double onward = field.cost(route[i], route[i + 1], step);
    if (distance(kept.back(), route[i + 1]) < longest && field.clear(kept.back(), route[i + 1])) {
      const double direct = field.cost(kept.back(), route[i + 1], step);
      if (direct <= so_far + onward) {
        so_far = direct;
        continue;
      }
    }
    extend(kept, route[i]);
    so_far = onward;
  }
  extend(kept, route.back());
  return kept;
}

Polyline subdivide(const Polyline& route, double longest) {
  Polyline finer{route.front()};
  for (std::size_t i = 1; i < route.size(); ++i) {
    const int pieces = static_cast<int>(distance(route[i - 1], route[i]) / longest) + 1;
    for (int piece = 1; piece < pieces; ++piece) {
      finer.push_back(lerp(route[i - 1], route[i], double(piece) / pieces));
    }
    extend(finer, route[i]);
  }
  return finer;
}

/// Lets each point stay or step `shift` to either side, and takes the best of all those lines.
void relax(Polyline& route, const CostField& field, double shift, double step) {
  struct Station {
    std::array<Vec2, kLanes> places;
    std::array<int, kLanes> came_from;
  };
  thread_local std::vector<Station> stations;
  stations.resize(route.size());
  stations[0].places.fill(route[0]);
  std::array<double, kLanes> costs{0, kInfinity, kInfinity};
  const double least = field.traveller().body.least;
  for (std::size_t i = 1; i < route.size(); ++i) {
    const bool last = i + 1 == route.size();
    const Vec2 aside =
        last ? Vec2{}
             : left_of(unit(unit(route[i] - route[i - 1]) + unit(route[i + 1] - route[i]))) * shift;
    Station& here = stations[i];
    const Station& before = stations[i - 1];
    here.places = {route[i], route[i] + aside, route[i] - aside};
    const bool roomy = field.walls().clear(route[i - 1], route[i], least + shift);
    const bool lit = field.may_cost_extra(Box::around({&route[i - 1], 2}).grown(shift));
    std::array<double, kLanes> extras{};
    for (int lane = 0; lit && lane < kLanes; ++lane) {
      extras[lane] = field.extra(before.places[lane], here.places[lane], step) /
                     std::max(1e-12, distance(before.places[lane], here.places[lane]));
    }
    std::array<double, kLanes> next{kInfinity, kInfinity, kInfinity};
    for (int to = 0; to < (last ? 1 : kLanes); ++to) {
      for (int from = 0; from < kLanes; ++from) {
        const Vec2 a = before.places[from];
        const Vec2 b = here.places[to];
        double cost = costs[from] + distance(a, b);
        if (cost >= next[to]) continue;
        if (lit) cost += from == to ? extras[to] * distance(a, b) : field.extra(a, b, step);
        if (cost >= next[to] || (!roomy && from + to > 0 && !field.clear(a, b))) continue;
        next[to] = cost;
        here.came_from[to] = from;
      }
    }
    costs = next;
  }
  int lane = 0;
  for (std::size_t i = route.size() - 1; i > 0; lane = stations[i--].came_from[lane]) {
    route[i] = stations[i].places[lane];
  }
}

/// Between the points that light may hold in place, only walls shape the best line.
Polyline tighten_dark_stretches(const Scene& scene, const CostField& field, const Polyline& route) {
  const double cell = field.cell();
  const auto cost = [&](Vec2 a, Vec2 b) { return field.cost(a, b, cell); };
  Polyline result{route.front()};
  std::size_t first = 0;
  for (std::size_t i = 1; i < route.size(); ++i) {
    if (i + 1 < route.size()) {
      const Vec2 inwards =
          unit(unit(route[i + 1] - route[i]) - unit(route[i] - route[i - 1])) * (2 * cell);
      const VisibilityMap& map = scene.lighting.map();
      if (map.exposure(route[i - 1], route[i] + inwards, cell) == 0 &&
          map.exposure(route[i] + inwards, route[i + 1], cell) == 0) {
        continue;
      }
    }
    std::span<const Vec2> stretch(&route[first], i - first + 1);
    Polyline taut;
    if (stretch.size() > 2) {
      const auto start = scene.corridors.locate(stretch.front());
      const auto end = scene.corridors.locate(stretch.back());
      if (start && end) {
        taut = tighten(scene, field.traveller(), stretch, *start, *end);
        if (sum_over_legs(taut, cost) <= sum_over_legs(stretch, cost)) stretch = taut;
      }
    }
    for (const Vec2 point : stretch) extend(result, point);
    first = i;
  }
  return result;
}

/// Ends a line at a point that lies nearer to a wall, at a slant if there is room for one.
void ease_into(Polyline& line, Vec2 end, const Scene& scene, const Body& body) {
  if (line.size() > 1) {
    const Vec2 leg = line.end()[-2] - line.back();
    const Vec2 earlier =
        line.back() + leg * std::min(0.5, distance(line.back(), end) / length(leg));
    if (scene.corridors.walls().clear(earlier, end, body.least)) line.back() = earlier;
  }
  line.push_back(end);
}

}  // namespace

Polyline tighten(const Scene& scene, const Traveller& traveller, std::span<const Vec2> route,
                 const Location& start, const Location& end) {
  const MedialAxis& axis = scene.corridors.axis();
  const auto corridor = corridor_of(axis, route, start, end);
  if (!corridor) return {route.begin(), route.end()};
  const double wanted = std::max(traveller.body.radius, traveller.preferred_clearance);
  const auto lifted = [&](const Location& place) {
    const bool cramped = wanted > traveller.body.radius && place.clearance < wanted;
    return cramped ? axis.on_spoke(place.edge, place.share, wanted) : place;
  };
  Polyline line =
      pull_taut(axis, *corridor, lifted(start), lifted(end), traveller.body.least, wanted);
  for (const Location* place : {&end, &start}) {
    if (line.back() != place->point) ease_into(line, place->point, scene, traveller.body);
    std::ranges::reverse(line);
  }
  return line;
}

Polyline refine(const Scene& scene, const Traveller& traveller, Polyline route,
                Allowance& allowance) {
  const CostField field(scene, traveller);
  const double spacing = scene.graph.spacing();
  const double cell = field.cell();
  route = shortcut(route, field, spacing, 2 * cell);
  for (double shift = std::max(spacing, traveller.preferred_clearance) / 2;
       shift > cell / 4 && allowance.has_time(); shift /= 2) {
    route = subdivide(route, 1.5 * spacing);
    relax(route, field, shift, std::clamp(shift, cell, 4 * cell));
  }
  return tighten_dark_stretches(scene, field, route);
}

}  // namespace skulk
