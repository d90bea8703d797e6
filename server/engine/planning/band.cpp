#include "server/engine/planning/band.hpp"

#include <algorithm>
#include <utility>

namespace skulk {
namespace {

/// In radii: a lane keeps a little more than it must, so that its legs fit too.
constexpr double kWallLane = 1.02;
/// The legs at each end of a dark stretch that go on moving, to meet the light at the right angle.
constexpr std::size_t kRestlessLegs = 2;

}  // namespace

void Band::lay_along(const Polyline& route, const CostField& field, double leg) {
  first_round_ = true;
  stations_.assign(1, {{route[0], route[0], route[0]}});
  for (std::size_t i = 1; i < route.size(); ++i) {
    const Vec2 last = point(size() - 1);
    const bool needless = i + 1 < route.size() && distance(last, route[i + 1]) < 0.7 * leg &&
                          field.clear(last, route[i + 1]);
    if (needless) continue;
    const int pieces = static_cast<int>(distance(last, route[i]) / leg) + 1;
    for (int piece = 1; piece < pieces; ++piece) {
      stations_.push_back({{lerp(last, route[i], static_cast<double>(piece) / pieces)}});
    }
    stations_.push_back({{route[i], route[i], route[i]}});
  }
}

void Band::relax(const CostField& field, double shift, double sample_step) {
  constexpr Costs kPinned{0, kInfinity, kInfinity};
  const Body& body = field.traveller().body;
  Costs costs = kPinned;
  for (std::size_t i = 1; i < size(); ++i) {
    Station& here = stations_[i];
    if (here.resting) {
      costs = kPinned;
      continue;
    }
    walls_.clear();
    if (here.room < shift) {
      here.room =
          field.ground().gather(point(i - 1), point(i), body.least, shift, walls_) - body.least;
    }
    if (i + 1 < size()) place_lanes(i, body, shift);
    costs = cross_leg(i, costs, price_lanes(i, field, shift, sample_step), body);
  }
  take_best_line(shift);
  if (std::exchange(first_round_, false)) rest_deep_in_the_dark();
}

void Band::place_lanes(std::size_t index, const Body& body, double shift) {
  auto& places = stations_[index].places;
  const Vec2 here = places[0];
  const Vec2 aside = left_of(unit(point(index + 1) - point(index - 1))) * shift;
  places[1] = here + aside;
  places[2] = here - aside;

  // A step into a wall's margin stops at its edge, where the darkest lane often is.
  Vec2 to_wall{kInfinity, 0};
  for (const Segment& wall : walls_) {
    const Vec2 to_this = wall.nearest(here) - here;
    if (squared(to_this) < squared(to_wall)) to_wall = to_this;
  }
  const double spare = length(to_wall) - kWallLane * body.radius;
  if (spare > 0 && spare < shift)
    places[dot(to_wall, aside) > 0 ? 1 : 2] = here + unit(to_wall) * spare;
}

Band::Rates Band::price_lanes(std::size_t index, const CostField& field, double shift,
                              double sample_step) {
  Station& here = stations_[index];
  Rates rates{};
  if (here.shade >= shift) return rates;
  const int samples = static_cast<int>(distance(point(index - 1), point(index)) / sample_step) + 1;
  for (int lane = 0; lane < kLanes; ++lane) {
    rates[lane] = field.extra_rate(stations_[index - 1].places[lane], here.places[lane], samples);
  }
  here.dark = rates[0].early + rates[1].early + rates[2].early == 0;
  here.shade = here.dark && walls_.empty() ? shift : 0;
  return rates;
}

// A move between two lanes is priced from the light along both, so only three lines are sampled.
Band::Costs Band::cross_leg(std::size_t index, const Costs& costs, const Rates& rates,
                            const Body& body) {
  const Station& before = stations_[index - 1];
  Station& here = stations_[index];
  const auto fits = [&](int from, int to) {
    return from + to == 0 || std::ranges::none_of(walls_, [&](const Segment& wall) {
             return squared_gap(wall, {before.places[from], here.places[to]}, squared(body.least)) <
                    squared(body.least);
           });
  };
  Costs next{};
  for (int to = 0; to < kLanes; ++to) {
    Costs offers{};
    for (int from = 0; from < kLanes; ++from) {
      const bool leaps_a_lane = from != to && from != 0 && to != 0;
      offers[from] = leaps_a_lane ? kInfinity
                                  : costs[from] + distance(before.places[from], here.places[to]) *
                                                      (1 + rates[from].early + rates[to].late);
    }
    int best = 0;
    for (;; offers[best] = kInfinity) {
      best = offers[1] < offers[0] ? 1 : 0;
      best = offers[2] < offers[best] ? 2 : best;
      if (walls_.empty() || offers[best] == kInfinity || fits(best, to)) break;
    }
    next[to] = offers[best];
    here.came_from[to] = best;
  }
  return next;
}

void Band::take_best_line(double shift) {
  int lane = 0;
  for (std::size_t i = size() - 1; i > 0; --i) {
    Station& here = stations_[i];
    const int earlier = here.resting ? 0 : here.came_from[lane];
    here.places[0] = here.places[lane];
    if (lane + earlier > 0) {
      here.room -= shift;
      here.shade -= shift;
    }
    lane = earlier;
  }
}

void Band::rest_deep_in_the_dark() {
  std::size_t dark_legs = 0;
  for (std::size_t i = 1; i < size(); ++i) {
    dark_legs = dark(i) ? dark_legs + 1 : 0;
    if (dark_legs <= 2 * kRestlessLegs) continue;
    Station& middle = stations_[i - kRestlessLegs];
    middle.resting = true;
    middle.places.fill(Vec2(middle.places[0]));
  }
}

}  // namespace skulk
