#include "server/engine/path/search/high_prices.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

constexpr double kMostPricePerLength = 10;
/// A price is high if it is at least this fraction of the route's highest.
constexpr double kHighFraction = 1.0 / 16;

/// Walks that links join.
using Stretch = std::vector<Walk>;

/// The highest price of any link or leg. 0 unless the prices dwarf the length.
double dwarfing_price(const NavQuery& nav, const Stretch& walks) {
  double highest = 0;
  double surplus = 0;
  const auto pay = [&](double price) {
    highest = std::max(highest, price);
    return price;
  };
  for (const Walk& walk : walks) {
    if (walk.then != nullptr) surplus += pay(nav.link_price(*walk.then));
    surplus += sum_over_legs(walk.points, [&](Vec2 a, Vec2 b) {
      return pay(nav.toll(a, b)) - kMostPricePerLength * distance(a, b);
    });
  }
  return surplus > 0 ? highest : 0;
}

/// Leaves out the links and legs that cost at least `high`. A stretch that ends without a link is
/// followed by such a leg.
std::vector<Stretch> cut_at(const NavQuery& nav, double high, const Stretch& walks) {
  std::vector<Stretch> stretches(1);
  for (const Walk& walk : walks) {
    Walk part{.from = walk.from, .points = {walk.points[0]}};
    for (const Vec2 point : std::span(walk.points).subspan(1)) {
      const Vec2 before = part.points.back();
      const auto end = nav.toll(before, point) >= high ? nav.map().locate(before) : std::nullopt;
      if (const auto start = end ? nav.map().locate(point) : std::nullopt) {
        part.to = {*end, before};
        stretches.back().push_back(std::exchange(part, {.from = {*start, point}}));
        stretches.emplace_back();
      }
      part.points.push_back(point);
    }
    part.to = walk.to;
    part.then = walk.then;
    stretches.back().push_back(std::move(part));
    if (walk.then != nullptr && nav.link_price(*walk.then) >= high) stretches.emplace_back();
  }
  return stretches;
}

/// Joins `walk` to the last of `walks` by a straight leg, unless a link lies between them.
void append_walk(Walk walk, Stretch& walks) {
  if (walks.empty() || walks.back().then != nullptr) return walks.push_back(std::move(walk));
  Walk& last = walks.back();
  for (const Vec2 point : walk.points) extend(last.points, point);
  last.to = walk.to;
  last.then = walk.then;
  last.dark = false;
}

/// `ceiling` falls with each level, which ends the recursion.
void search_stretches(const NavQuery& nav, const SearchBetween& search, double ceiling,
                      Stretch& walks) {
  const double highest = dwarfing_price(nav, walks);
  if (highest == 0 || highest >= ceiling) return;
  const double high = kHighFraction * highest;
  for (Stretch& stretch : cut_at(nav, high, std::exchange(walks, {}))) {
    if (stretch.size() > 1 || stretch[0].points.size() > 1) {
      if (Route alone = search(stretch.front().from, stretch.back().to); alone.goal) {
        search_stretches(nav, search, high, alone.walks);
        alone.walks.back().then = stretch.back().then;
        stretch = std::move(alone.walks);
      }
    }
    for (Walk& walk : stretch) append_walk(std::move(walk), walks);
  }
}

}  // namespace

void search_between_high_prices(const NavQuery& nav, const SearchBetween& search,
                                std::vector<Walk>& walks) {
  if (walks.size() > 1 || !nav.plain()) search_stretches(nav, search, kInfinity, walks);
}

}  // namespace skulk
