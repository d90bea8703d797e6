#pragma once

#include <algorithm>

#include "server/engine/planning/scene.hpp"

namespace skulk {

/// V at a point, going by the map.
inline double light_at(const VisibilityMap& map, Vec2 point) { return map.sample(point); }

/// What straight moves cost one traveller, going by the visibility map.
class CostField {
 public:
  CostField(const Scene& scene, const Traveller& traveller)
      : ground_(scene.ground),
        map_(scene.lighting.map()),
        traveller_(traveller),
        spacing_(scene.graph.spacing()),
        lighting_(scene.lighting) {}

  [[nodiscard]] const Traveller& traveller() const { return traveller_; }
  [[nodiscard]] const Ground& ground() const { return ground_; }
  [[nodiscard]] const Lighting& lighting() const { return lighting_; }
  /// The side of a map cell: the finest detail that there is.
  [[nodiscard]] double cell() const { return map_.grid().cell_size; }

  /// Whether the body fits all along a move with a free point.
  [[nodiscard]] bool clear(Vec2 a, Vec2 b) const {
    return ground_.clear(a, b, traveller_.body.least);
  }

  /// False only if every move within the box costs just its length.
  [[nodiscard]] bool may_cost_extra(const Box& box) const {
    return wants_room() || !ground_.plain(box) ||
           (traveller_.stealth_weight > 0 && map_.may_be_lit(box));
  }

  /// The cost of a move beyond its length, from samples at most `step` apart.
  [[nodiscard]] double extra(Vec2 a, Vec2 b, double step) const {
    const double weight = traveller_.stealth_weight;
    return (weight > 0 ? weight * map_.exposure(a, b, step) : 0) + surcharge(a, b);
  }

  /// The part of that which is not for being seen.
  [[nodiscard]] double surcharge(Vec2 a, Vec2 b) const {
    return (wants_room() ? crowding(a, b) : 0) + (ground_.plain() ? 0 : ground_.toll(a, b));
  }

  [[nodiscard]] double cost(Vec2 a, Vec2 b, double step) const {
    return distance(a, b) + extra(a, b, step);
  }

  [[nodiscard]] bool wants_room() const {
    return traveller_.preferred_clearance > traveller_.body.radius;
  }

 private:
  /// A price on each unit of preferred clearance that is missing, high enough to outweigh light.
  [[nodiscard]] double crowding(Vec2 a, Vec2 b) const {
    const double wanted = traveller_.preferred_clearance;
    const double size = distance(a, b);
    const int pieces = static_cast<int>(size / std::max(wanted, spacing_ / 12)) + 1;
    double missing = 0;
    for (int i = 0; i < pieces; ++i) {
      const Vec2 from = lerp(a, b, double(i) / pieces);
      missing += 1 - ground_.clearance(from, from + (b - a) / pieces, wanted) / wanted;
    }
    return 20 * (1 + traveller_.stealth_weight) * missing * size / pieces;
  }

  const Ground& ground_;
  const VisibilityMap& map_;
  const Traveller& traveller_;
  double spacing_;
  const Lighting& lighting_;
};

}  // namespace skulk
