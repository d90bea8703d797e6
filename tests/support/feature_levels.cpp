#include "tests/support/feature_levels.hpp"

namespace skulk::test {

Zone patch(std::string id, const Box& box, double cost_factor, double visibility_factor,
           Tags tags) {
  const Polygon shape = block(box.min.x, box.min.y, box.max.x, box.max.y).shape;
  return {std::move(id), shape, cost_factor, visibility_factor, std::move(tags)};
}

std::vector<Door> random_doors(Random& random, const LevelSpec& level, int count) {
  std::vector<Door> doors;
  for (int i = 0; i < count; ++i) {
    Vec2 from = random.within(level.bounds);
    Vec2 along = direction(random.between(0, 7)) * random.between(1, 14);
    if (random.below(2) == 0) {
      from = {std::round(from.x), std::round(from.y)};
      along = (random.below(2) == 0 ? Vec2{1, 0} : Vec2{0, 1}) * (1 + random.below(12));
    }
    const auto state = static_cast<DoorState>(random.below(3));
    const double cost = random.below(2) * random.between(0, 10);
    doors.push_back({"door" + std::to_string(i), from, from + along, state, {"key"}, cost});
  }
  return doors;
}

std::vector<Zone> random_zones(Random& random, const LevelSpec& level, int count) {
  std::vector<Zone> zones;
  for (int i = 0; i < count; ++i) {
    const Vec2 corner = random.within(level.bounds);
    const Box box{corner, corner + Vec2{random.between(2, 10), random.between(2, 10)}};
    const double cost_factor = 1 + random.below(2) * random.between(0, 5);
    const double visibility_factor = random.below(3) * random.between(0, 1);
    Zone zone = patch("zone" + std::to_string(i), box, cost_factor, visibility_factor);
    if (random.below(2) == 0) zone.shape.outline.pop_back();
    if (random.below(3) == 0) zone.tags = {"wet"};
    zones.push_back(std::move(zone));
  }
  return zones;
}

std::vector<Link> random_links(Random& random, const LevelSpec& level, int count,
                               double clearance) {
  std::vector<Link> links;
  for (int i = 0; i < count; ++i) {
    Link link{"link" + std::to_string(i), free_point(random, level, clearance),
              free_point(random, level, clearance), random.below(2) == 0};
    if (random.below(3) > 0) link.cost = random.between(0, 20);
    links.push_back(std::move(link));
  }
  return links;
}

LevelSpec walled_up(LevelSpec level, const Features& features) {
  for (const Door& door : features.doors) {
    if (door.state == DoorState::kOpen) continue;
    const Vec2 aside = left_of(unit(door.to - door.from)) * kRounding;
    level.obstacles.push_back(
        {{{door.from - aside, door.to - aside, door.to + aside, door.from + aside}}});
  }
  for (const Zone& zone : features.zones) {
    if (!zone.tags.empty()) level.obstacles.push_back({zone.shape, ObstacleKind::kGlass});
  }
  return level;
}

}  // namespace skulk::test
