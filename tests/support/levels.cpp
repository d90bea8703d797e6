#include "tests/support/levels.hpp"

#include <algorithm>
#include <cstdlib>

#include "server/engine/visibility/cpu_renderer.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

Ring star(Random& random, Vec2 center, double least, double most) {
  Ring ring;
  const int corners = 4 + random.below(5);
  for (int i = 0; i < corners; ++i) {
    const double angle = radians(360) * (i + random.between(0, 0.4)) / corners;
    ring.push_back(center + direction(angle) * random.between(least, most));
  }
  return ring;
}

}  // namespace

Polygon untidy_shape(Random& random, Vec2 center) {
  Polygon shape{star(random, center, 1, 5)};
  switch (random.below(6)) {
    case 0:
      shape = {star(random, center, 5, 7), {star(random, center, 1, 2.5)}};
      break;
    case 1:
      std::swap(shape.outline[0], shape.outline[1]);
      break;
    case 2: {
      const Vec2 along = direction(random.between(0, 7)) * random.between(2, 9);
      const Vec2 across = left_of(unit(along)) * random.between(0.01, 0.3);
      shape.outline = {center - along, center + along, center + along + across,
                       center - along + across};
      break;
    }
    case 3:
      shape.outline.push_back(shape.outline.back());
      shape.outline.push_back(shape.outline.front());
      break;
    default:
      break;
  }
  if (random.below(2) == 0) std::ranges::reverse(shape.outline);
  return shape;
}

std::uint32_t seeds(std::uint32_t usual) {
  const char* effort = std::getenv("SKULK_TEST_EFFORT");
  return usual * (effort == nullptr ? 1 : std::stoi(effort));
}

Obstacle block(double left, double bottom, double right, double top, ObstacleKind kind) {
  return {{{{left, bottom}, {right, bottom}, {right, top}, {left, top}}}, kind};
}

LevelSpec room(std::vector<Obstacle> obstacles) {
  return {.bounds = {{0, 0}, {10, 10}}, .obstacles = std::move(obstacles)};
}

LevelSpec untidy_level(Random& random) {
  const Vec2 corner = random.below(4) == 0 ? Vec2{1e6, -3e6} : random.within({{-50, -50}, {9, 9}});
  LevelSpec level{.bounds = {corner, corner + Vec2{40, 30}}};
  for (int count = 6 + random.below(10); count > 0; --count) {
    level.obstacles.push_back({untidy_shape(random, random.within(level.bounds))});
  }
  return level;
}

LevelSpec tiled_level(Random& random) {
  LevelSpec level{.bounds = {{0, 0}, {24, 18}}};
  const int percent = 10 + random.below(25);
  for (int y = 0; y < 18; ++y) {
    for (int x = 0; x < 24; ++x) {
      const bool yard = x < 4 && y < 4;
      if (random.below(100) < percent && !yard)
        level.obstacles.push_back(block(x, y, x + 1, y + 1));
    }
  }
  return level;
}

LevelSpec any_level(Random& random) {
  return random.below(3) == 0 ? tiled_level(random) : untidy_level(random);
}

Vec2 free_point(Random& random, const LevelSpec& level, double clearance) {
  for (;;) {
    const Vec2 point = random.within(level.bounds);
    if (oracle::clearance(level, point, point) > clearance) return point;
  }
}

std::vector<Observer> random_observers(Random& random, const LevelSpec& level, int count) {
  std::vector<Observer> observers(count);
  for (int i = 0; i < count; ++i) {
    observers[i] = {.id = "guard-" + std::to_string(i),
                    .position = free_point(random, level, 0.01),
                    .heading_degrees = random.between(-720, 720),
                    .fov_degrees = random.below(4) == 0 ? 360 : random.between(20, 300),
                    .range = random.below(6) == 0 ? kInfinity : random.between(4, 20),
                    .intensity = random.between(0.2, 2),
                    .falloff = static_cast<Falloff>(random.below(3))};
  }
  return observers;
}

std::shared_ptr<Environment> environment_of(const LevelSpec& level,
                                            const std::vector<Observer>& observers,
                                            const Features& features) {
  return std::make_shared<Environment>("test", Revision(), std::make_shared<const Level>(level),
                                       observers, std::make_shared<CpuRenderer>(), features);
}

SnapshotPtr snapshot_of(const LevelSpec& level, const std::vector<Observer>& observers,
                        const Features& features) {
  return environment_of(level, observers, features)->snapshot();
}

}  // namespace skulk::test
