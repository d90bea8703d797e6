#include "server/engine/level/areas.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "server/engine/level/limits.hpp"

namespace skulk {
namespace {

/// With more changed rings than this, a full count is quicker.
constexpr std::size_t kMostCountWindows = 256;

template <typename... Kinds>
constexpr unsigned bits(Kinds... kinds) {
  return ((1U << static_cast<unsigned>(kinds)) | ...);
}

/// An area is the `within` obstacles, or else the level's bounds, minus the `solid` obstacles. Both
/// are bit masks of obstacle kinds.
struct AreaRule {
  unsigned solid = 0;
  unsigned within = 0;

  [[nodiscard]] unsigned kinds() const { return solid | within; }
};

constexpr std::array<AreaRule, kAreaCount> kAreaRules = [] {
  using enum ObstacleKind;
  return std::array<AreaRule, kAreaCount>{{{bits(kWall, kGlass, kLow)},
                                           {bits(kWall, kGlass, kOverhead)},
                                           {bits(kWall, kGlass, kLow, kOverhead)},
                                           {bits(kWall, kScreen)},
                                           {bits(kWall, kScreen, kLow)},
                                           {bits(kWall), bits(kScreen)},
                                           {bits(kWall, kLow), bits(kScreen)}}};
}();

/// The obstacles that are in only one of the two lists, in any order.
std::vector<const Obstacle*> unmatched(std::span<const Obstacle> a, std::span<const Obstacle> b) {
  while (!a.empty() && !b.empty() && a.front() == b.front()) {
    a = a.subspan(1);
    b = b.subspan(1);
  }
  while (!a.empty() && !b.empty() && a.back() == b.back()) {
    a = a.first(a.size() - 1);
    b = b.first(b.size() - 1);
  }
  const auto key = [](const Obstacle& obstacle) {
    std::size_t hash = std::hash<std::string>{}(obstacle.id);
    for (const Vec2 corner : obstacle.shape.outline) {
      const Vec2 point = corner + obstacle.position;
      hash = (hash * 31 + std::hash<double>{}(point.x)) * 31 + std::hash<double>{}(point.y);
    }
    return hash;
  };
  std::unordered_multimap<std::size_t, const Obstacle*> waiting;
  for (const Obstacle& obstacle : a) waiting.emplace(key(obstacle), &obstacle);
  std::vector<const Obstacle*> found;
  for (const Obstacle& obstacle : b) {
    const auto [first, last] = waiting.equal_range(key(obstacle));
    const auto match =
        std::find_if(first, last, [&](const auto& entry) { return *entry.second == obstacle; });
    if (match == last) {
      found.push_back(&obstacle);
    } else {
      waiting.erase(match);
    }
  }
  for (const auto& entry : waiting) found.push_back(entry.second);
  return found;
}

}  // namespace

bool blocks(ObstacleKind kind, Layer layer) {
  return (kAreaRules[static_cast<int>(layer)].solid & bits(kind)) != 0;
}

AreaPlan::AreaPlan(const LevelSpec* before, const LevelSpec& spec)
    : spec_(spec), changed_kinds_(before == nullptr ? ~0U : 0) {
  for (const Obstacle& obstacle : spec.obstacles) {
    shapes_.push_back(placed(obstacle));
    present_kinds_ |= bits(obstacle.kind);
  }
  if (before == nullptr) return;
  const Lattice lattice(spec.bounds);
  for (const Obstacle* obstacle : unmatched(before->obstacles, spec.obstacles)) {
    const Polygon shape = placed(*obstacle);
    const Box box = Box::around(shape.outline);
    changed_rings_.push_back(box);
    for (const Ring& hole : shape.holes) changed_rings_.push_back(Box::around(hole));
    const Box inside{spec.bounds.nearest(box.min), spec.bounds.nearest(box.max)};
    changes_.push_back({obstacle->kind, inside.moved_by(-lattice.origin)});
    changed_kinds_ |= bits(obstacle->kind);
  }
}

bool AreaPlan::stays(int area) const { return (kAreaRules[area].kinds() & changed_kinds_) == 0; }

bool AreaPlan::alike(int area, int other) const {
  const AreaRule& a = kAreaRules[area];
  const AreaRule& b = kAreaRules[other];
  return a.within == b.within && ((a.solid ^ b.solid) & present_kinds_) == 0;
}

int AreaPlan::owner(int area) const {
  if (stays(area)) return area;
  for (int other = 0; other < (area < kLayerCount ? kLayerCount : kAreaCount); ++other) {
    if (stays(other) && alike(area, other)) return other;
  }
  int first = 0;
  while (!alike(area, first)) ++first;
  return first;
}

IntersectionCounts AreaPlan::checked_intersections(const IntersectionCounts* before,
                                                   const CancelCheck& cancelled) const {
  const auto sides_in = [&](std::span<const Box> windows) {
    IntersectionCounter counter(windows);
    for (const Polygon& shape : shapes_) counter.add(shape);
    return counter;
  };
  if (before != nullptr && changed_rings_.empty()) return *before;
  if (before != nullptr && changed_rings_.size() <= kMostCountWindows) {
    const IntersectionCounts at_most =
        sides_in(changed_rings_).count(limits::kIntersections, cancelled, *before);
    if (at_most.within(limits::kIntersections)) return at_most;
  }
  return sides_in({}).check(limits::kIntersections, "obstacles", cancelled);
}

std::vector<Box> AreaPlan::changed_boxes(int area) const {
  std::vector<Box> boxes;
  for (const Change& change : changes_) {
    if ((bits(change.kind) & kAreaRules[area].kinds()) != 0) boxes.push_back(change.box);
  }
  return boxes;
}

Walls AreaPlan::outline(int area, const CancelCheck& cancelled,
                        const std::optional<Box>& window) const {
  const AreaRule& rule = kAreaRules[area];
  if (rule.within == 0)
    return outline_outside(spec_.bounds, shapes_of(rule.solid), cancelled, window);
  if ((rule.within & present_kinds_) == 0) return {};
  return outline_inside(spec_.bounds, shapes_of(rule.within), shapes_of(rule.solid), cancelled,
                        window);
}

Polygons AreaPlan::shapes_of(unsigned kinds) const {
  Polygons shapes;
  for (std::size_t i = 0; i < shapes_.size(); ++i) {
    if ((bits(spec_.obstacles[i].kind) & kinds) != 0) shapes.push_back(&shapes_[i]);
  }
  return shapes;
}

}  // namespace skulk
