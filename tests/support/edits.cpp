#include "tests/support/edits.hpp"

#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

Vec2 whole(Vec2 point) { return {std::round(point.x), std::round(point.y)}; }

Obstacle new_obstacle(Random& random, const Box& bounds) {
  Obstacle obstacle{.position = random.within(bounds.grown(1))};
  switch (random.below(6)) {
    case 0:
      for (int corner = 0; corner < 16; ++corner) {
        obstacle.shape.outline.push_back(direction(radians(22.5 * corner)) * 1.5);
      }
      if (random.below(2) == 0) obstacle.position = whole(obstacle.position);
      break;
    case 1:
      obstacle.shape = block(0, 0, random.between(3, 20), random.between(0.01, 0.5)).shape;
      obstacle.heading_degrees = random.between(-400, 400);
      break;
    case 2:
      obstacle.shape = untidy_shape(random, {});
      break;
    case 3:  // A diamond whose tips touch the tiles.
      obstacle.shape.outline = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
      obstacle.position = whole(obstacle.position * 2) / 2;
      break;
    default:
      obstacle.shape = block(0, 0, 1 + random.below(3), 1 + random.below(3)).shape;
      obstacle.position = whole(obstacle.position);
      obstacle.heading_degrees = 90 * random.below(4);
  }
  return obstacle;
}

void edit_one(Random& random, LevelSpec& level, bool any_kind) {
  std::vector<Obstacle>& all = level.obstacles;
  const auto kind = any_kind ? static_cast<ObstacleKind>(random.below(5)) : ObstacleKind::kWall;
  // Removals grow with the free space that is lost, so that a level never fills up.
  int taken = 0;
  const LevelSpec plain = oracle::as_met_by(level, Layer::kHuge);
  for (int i = 0; i < 4; ++i) taken += oracle::solid(plain, random.within(level.bounds)) ? 1 : 0;
  if (all.empty() || random.below(6) < 3 - taken) {
    all.push_back(new_obstacle(random, level.bounds));
    all.back().kind = kind;
    return;
  }
  const auto chosen = all.end() - 1 - random.below(1 + random.below(all.size()));
  switch (random.below(7)) {
    case 0:
      chosen->position = chosen->position + whole(random.within({{-3, -3}, {3, 3}}));
      break;
    case 1:
      chosen->position =
          chosen->position + random.within({{-1, -1}, {1, 1}}) * std::pow(10, -random.below(4));
      break;
    case 2:
      if (chosen->position != Vec2{}) chosen->heading_degrees += 15 * random.below(24);
      chosen->kind = kind;
      break;
    case 3:
      *chosen = new_obstacle(random, level.bounds);
      chosen->kind = kind;
      break;
    default:
      all.erase(chosen);
  }
}

}  // namespace

void edit_at_random(Random& random, LevelSpec& level, bool any_kind) {
  do {
    edit_one(random, level, any_kind);
  } while (random.below(6) == 0);
}

}  // namespace skulk::test
