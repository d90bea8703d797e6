#include "tests/fuzz/draw.hpp"

#include <string>

#include "server/engine/core/parallel.hpp"
#include "server/engine/level/limits.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "tests/fuzz/judge.hpp"

// The elements of a braced list are drawn in order, unlike a call's arguments or a sum's terms.
namespace skulk::fuzz {

Draw::Draw(std::string_view bytes) : bytes_(bytes) {
  cell_ = one_of({1.0, 1.0, 0.1, 32.0, 1e-6, 3e9});
  corner_ = one_of<Vec2>({{0, 0}, {0, 0}, {-8, -8}, {0.3, 0.7}, {1e6, -3e6}, {-1e10, 1e9}}) *
            std::min(cell_, 1.0);
}

int Draw::below(int count) {
  if (bytes_.empty()) return 0;
  const auto byte = static_cast<unsigned char>(bytes_.front());
  bytes_.remove_prefix(1);
  return byte % count;
}

double Draw::coordinate() {
  const int kind = below(256);
  const double on_grid = (kind + 2) % 37 / 2.0 - 1;
  if (kind < 185) return on_grid;
  if (kind < 222) return on_grid + below(256) / 509.0;
  const double sign = one_of({1, -1});
  if (kind < 250) return on_grid + sign * std::ldexp(1, -8 - below(46));
  if (kind < 255) return sign * std::pow(10, below(12));
  return sign * one_of({1e-300, 5e-324, 1e300, kInfinity, std::nan("")});
}

double Draw::span() {
  const double cells = one_of({0.0, 0.25, 0.5, std::sqrt(0.5), 0.1, 1.0, 3.0, 20.0, 1e-7, -1.0});
  return std::min(cell_ * (cells < 0 ? std::abs(coordinate()) : cells), limits::kCoordinate);
}

double Draw::heading() { return below(2) == 0 ? 15.0 * below(48) : 23 * coordinate(); }

Vec2 Draw::point() {
  if (below(8) == 7 && !points_.empty()) return points_[below(std::min<int>(points_.size(), 256))];
  const Vec2 drawn = corner_ + Vec2{coordinate(), coordinate()} * cell_;
  const double size = std::max(std::abs(drawn.x), std::abs(drawn.y));
  if (size <= limits::kCoordinate) farthest_ = std::max(farthest_, size);
  return points_.emplace_back(drawn);
}

Ring Draw::ring() {
  const Vec2 a = point();
  Ring ring{a};
  switch (below(4)) {
    case 0: {
      const Vec2 b = a + Vec2{1.0 + below(6), 1.0 + below(6)} * (cell_ / 2);
      return {a, {b.x, a.y}, b, {a.x, b.y}};
    }
    case 1: {  // A regular polygon or star.
      ring.resize(3 + below(14));
      const double turn = radians(360) * (1 + below(3)) / ring.size();
      const double radius = span() + cell_ / 4;
      for (std::size_t i = 0; i < ring.size(); ++i) ring[i] = a + direction(turn * i) * radius;
      return ring;
    }
    default:
      for (int more = 2 + below(6); more > 0; --more) ring.push_back(point());
      return ring;
  }
}

Polygon Draw::polygon() {
  Polygon shape{ring()};
  while (shape.holes.size() < 3 && below(5) == 4) shape.holes.push_back(ring());
  return shape;
}

Tags Draw::tags() { return below(3) == 2 ? Tags{"tag"} : Tags{}; }

Obstacle Draw::obstacle(std::string id) {
  using enum ObstacleKind;
  Obstacle made{polygon(), one_of({kWall, kWall, kWall, kLow, kOverhead, kGlass, kScreen}),
                std::move(id)};
  if (below(6) == 5) {
    made.position = point() - corner_;
    made.heading_degrees = heading();
  }
  return made;
}

Door Draw::door(std::string id) {
  return {std::move(id), point(), point(), static_cast<DoorState>(below(3)),
          tags(),        span(),  tags()};
}

Link Draw::link(std::string id) {
  Link made{std::move(id), point(), point(), below(2) == 1};
  if (below(2) == 1) made.cost = span();
  if (below(2) == 1) made.max_radius = span();
  made.tags = tags();
  return made;
}

Zone Draw::zone(std::string id) {
  return {std::move(id), polygon(), one_of({1.0, 3.0, 1e6}), one_of({1.0, 0.0, 0.3, 1e3}), tags()};
}

Observer Draw::observer(std::string id) {
  Observer made{std::move(id), point(), heading(), one_of({360.0, 90.0, 180.0, 359.999, 1e-9})};
  if (const double range = span(); range > 0) made.range = 4 * range;
  made.intensity = one_of({1.0, 0.0, 1e6, 1e-9});
  made.falloff = static_cast<Falloff>(below(3));
  made.team = one_of({"", "tag"});
  return made;
}

Profile Draw::profile() {
  Profile made;
  if (below(2) == 0) return made;
  made.layer = static_cast<Layer>(below(3));
  made.observer_filter.stance = static_cast<Stance>(below(2));
  if (below(3) == 2) made.observer_filter.hide_from = ObserverSet{tags()};
  made.keys = tags();
  made.filter.exclude_tags = tags();
  if (below(3) == 2) made.filter.prices = {{"tag", one_of({2.0, 0.0, 1e6}), one_of({0.0, 1e6})}};
  return made;
}

std::unique_ptr<Environment> Draw::environment(
    const std::function<std::vector<Observer>(Draw&)>& draw_observers) {
  static const ThreadLimit one_thread(1);  // So that the same bytes always cover the same code.
  std::unique_ptr<Environment> made;
  is_taken([&] {
    auto built = std::make_shared<const Level>(level());
    const std::vector<Observer> watching = draw_observers(*this);
    made = std::make_unique<Environment>("fuzz", Revision(), std::move(built), watching,
                                         std::make_shared<CpuRenderer>(), features());
  });
  return made;
}

LevelSpec Draw::level() {
  const Vec2 size = Vec2{16, one_of({16.0, 16.0, 9.5, 2.0, 1e-3})} * cell_;
  farthest_ = length(corner_) + length(size);
  return {.bounds = {corner_, corner_ + size},
          .obstacles = some(12, [&](const auto& id) { return obstacle(id); }),
          .cell_size = cell_ * one_of({0.5, 0.3, 20.0}),
          .graph_spacing = cell_ * one_of({2.0, 1.3, 20.0})};
}

Features Draw::features() {
  return {some(3, [&](const auto& id) { return door(id); }),
          some(2, [&](const auto& id) { return link(id); }),
          some(3, [&](const auto& id) { return zone(id); })};
}

std::vector<Observer> Draw::observers() {
  return some(3, [&](const auto& id) { return observer(id); });
}

LevelChanges Draw::level_changes() {
  LevelChanges changes;
  do {
    const std::string id = std::to_string(below(4));
    // clang-format off
    switch (below(10)) {
      case 0: changes.set_obstacles.push_back(obstacle("new " + id)); break;
      case 1: changes.set_obstacles.push_back(obstacle(id)); break;
      case 2: changes.move_obstacles.push_back({id, point() - corner_}); break;
      case 3: changes.move_obstacles.push_back({id, std::nullopt, heading()}); break;
      case 4: changes.remove_obstacles.push_back(id); break;
      case 5: changes.set_doors.push_back(door(id)); break;
      case 6: changes.switch_doors.push_back({id, static_cast<DoorState>(below(3))}); break;
      case 7: changes.set_links.push_back(link(id)); break;
      case 8: changes.set_zones.push_back(zone(id)); break;
      default: changes.remove_zones.push_back(id);
    }
    // clang-format on
  } while (below(4) == 3);
  return changes;
}

ObserverChanges Draw::observer_changes() {
  return {.set = some(1, [&](const auto& id) { return observer(id); })};
}

PathQuery Draw::query() {
  PathQuery made{point(), point(), span(), one_of({10.0, 0.0, 1e6})};
  made.allow_partial = below(2) == 1;
  made.profile = profile();
  if (below(2) == 0) return made;
  made.snap_distance = span();
  made.preferred_clearance = span();
  made.include_corridor = true;
  made.cost_landmarks = made.allow_partial;
  if (below(4) == 3) made.budget.max_expansions = 1 + below(32);
  made.other_goals = some(2, [&](const auto&) { return point(); });
  return made;
}

Probe Draw::probe(const Path& path) {
  const Vec2 a = point();
  const Vec2 b = point();
  return {one_of<decltype(Probe::question)>(
              {ask::CheckPath{path.points, path.links}, ask::CheckPath{{a, b}}, ask::NearestFree{a},
               ask::Clearance{a}, ask::MoveRay{a, b}, ask::SightRay{a, b}, ask::Watchers{a},
               ask::Reachable{a, b}, ask::RandomPoint{a, 1, distance(a, b)}}),
          span(), profile()};
}

}  // namespace skulk::fuzz
