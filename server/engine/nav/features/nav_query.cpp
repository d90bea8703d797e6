#include "server/engine/nav/features/nav_query.hpp"

#include <algorithm>

namespace skulk {
namespace {

/// Caps a price, however many factors apply, so that sums of prices fit in a float.
constexpr double kHighestPrice = 1e15;

bool shares_a_name(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

double filtered(double price, const Tags& tags, const Filter& filter) {
  if (shares_a_name(tags, filter.exclude_tags)) return kInfinity;
  for (const TagPrice& other : filter.prices) {
    if (std::ranges::find(tags, other.tag) == tags.end()) continue;
    price = std::min(price * other.factor + other.extra, kHighestPrice);
  }
  return price;
}

}  // namespace

NavQuery::NavQuery(const CorridorMap& map, const Overlay& overlay, const Profile& profile)
    : map_(map), overlay_(overlay), profile_(profile) {
  const auto note = [&](double price, double usual, bool& tolls) {
    (price == kInfinity ? has_barriers_ : tolls) |= price > usual;
    return price;
  };
  for (const Door& door : overlay.doors()) {
    const bool opens = door.state == DoorState::kOpen ||
                       (door.state == DoorState::kLocked && shares_a_name(door.keys, profile.keys));
    door_prices_.push_back(
        note(opens ? filtered(door.cost, door.tags, profile.filter) : kInfinity, 0, door_tolls_));
  }
  for (const Zone& zone : overlay.zones()) {
    zone_prices_.push_back(
        note(std::max(filtered(zone.cost_factor, zone.tags, profile.filter), 1.0), 1, zone_tolls_));
  }
  plain_ = !has_barriers_ && !door_tolls_ && !zone_tolls_;
}

NavQuery NavQuery::without_tolls() const {
  NavQuery free = *this;
  const auto is_toll = [](double price) { return price < kInfinity; };
  std::ranges::replace_if(free.door_prices_, is_toll, 0.0);
  std::ranges::replace_if(free.zone_prices_, is_toll, 1.0);
  free.door_tolls_ = free.zone_tolls_ = false;
  free.plain_ = !has_barriers_;
  return free;
}

const Overlay::Lines& NavQuery::barriers(const Box& box) const {
  thread_local Overlay::Lines near;
  near.clear();
  if (has_barriers_) overlay_.find_lines(box, near);
  std::erase_if(near, [&](const Overlay::Line* line) { return !is_barrier(*line); });
  return near;
}

double NavQuery::barrier_gap(Vec2 a, Vec2 b, double enough) const {
  double least = squared(enough);
  overlay_.visit_lines_near({a, b}, enough, [&](const Overlay::Line& line) {
    if (is_barrier(line)) least = std::min(least, squared_gap(line.segment, {a, b}, least));
  });
  return least < squared(enough) ? std::sqrt(least) : enough;
}

double NavQuery::gather(Vec2 a, Vec2 b, double least, double shift, Walls& found) const {
  double nearest = map_.walls().gather(a, b, least, shift, found);
  if (!has_barriers_) return nearest;
  for (const Overlay::Line* barrier : barriers(box_of({a, b}).grown(least + 2 * shift))) {
    const double gap = std::sqrt(barrier->segment.squared_distance({a, b}));
    nearest = std::min(nearest, gap);
    if (gap < least + shift) found.push_back(barrier->segment);
  }
  return nearest;
}

const Overlay::ZoneIds& NavQuery::excluded_zones_at(Vec2 point) const {
  thread_local Overlay::ZoneIds inside;
  overlay_.find_zones(point, inside);
  std::erase_if(inside, [&](std::uint32_t id) { return zone_prices_[id] < kInfinity; });
  return inside;
}

bool NavQuery::fits(const Location& place, const Body& body) const {
  if (place.clearance < body.least) return false;
  return !has_barriers_ || (barrier_gap(place.point, place.point, body.least) >= body.least &&
                            !excludes(place.point));
}

bool NavQuery::parted(Vec2 a, Vec2 b) const {
  return !map_.walls().clear(a, b, map_.axis().step() / 2) ||
         std::ranges::any_of(barriers(box_of({a, b})), [&](const Overlay::Line* barrier) {
           return barrier->is_door && barrier->segment.crosses({a, b});
         });
}

double NavQuery::door_toll(Vec2 a, Vec2 b) const {
  if (!door_tolls_) return 0;
  thread_local Overlay::Lines near;
  overlay_.find_lines(box_of({a, b}), near);
  double toll = 0;
  for (const Overlay::Line* line : near) {
    if (passes(*line) && line->segment.crossing(a, b)) toll += door_prices_[line->owner];
  }
  return toll;
}

double NavQuery::toll(Vec2 a, Vec2 b) const {
  if (!zone_tolls_) return door_toll(a, b);
  double rate = 0;
  overlay_.visit_pieces(a, b, [&](double from, double to, const Overlay::ZoneIds& zones) {
    double price = 1;
    for (const std::uint32_t id : zones) {
      if (zone_prices_[id] < kInfinity) price = std::min(price * zone_prices_[id], kHighestPrice);
    }
    rate += (price - 1) * (to - from);
  });
  return door_toll(a, b) + rate * distance(a, b);
}

double NavQuery::link_price(const Link& link) const {
  return filtered(link.cost.value_or(distance(link.from, link.to)), link.tags, profile_.filter);
}

}  // namespace skulk
