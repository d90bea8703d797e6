#pragma once

#include <algorithm>

#include "server/engine/planning/scene.hpp"

namespace skulk {

/// What straight moves cost one traveller, going by the visibility map.
class CostField {
 public:
  CostField(const Scene& scene, const Traveller& traveller)
      : walls_(scene.corridors.walls()), map_(scene.lighting.map()), traveller_(traveller) {}

  [[nodiscard]] const Traveller& traveller() const { return traveller_; }
  [[nodiscard]] const WallIndex& walls() const { return walls_; }
  /// The side of a map cell: the finest detail that there is.
  [[nodiscard]] double cell() const { return map_.grid().cell_size; }

  /// Whether the body fits all along a move with a free point.
  [[nodiscard]] bool clear(Vec2 a, Vec2 b) const {
    return walls_.clear(a, b, traveller_.body.least);
  }

  /// False only if every move within the box costs just its length.
  [[nodiscard]] bool may_cost_extra(const Box& box) const {
    return wants_room() || (traveller_.stealth_weight > 0 && map_.may_be_lit(box));
  }

  /// The cost of a move beyond its length, from samples at most `step` apart.
  [[nodiscard]] double extra(Vec2 a, Vec2 b, double step) const {
    const double weight = traveller_.stealth_weight;
    return (weight > 0 ? weight * map_.exposure(a, b, step) : 0) +
           (wants_room() ? crowding(a, b) : 0);
  }

  /// The same for each unit of its length, split between its ends.
  [[nodiscard]] VisibilityMap::Trend extra_rate(Vec2 a, Vec2 b, int samples) const {
    const VisibilityMap::Trend seen = map_.trend(a, b, samples);
    const double cramped = wants_room() && a != b ? crowding(a, b) / (2 * distance(a, b)) : 0;
    return {traveller_.stealth_weight * seen.early + cramped,
            traveller_.stealth_weight * seen.late + cramped};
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
    const int pieces = static_cast<int>(size / std::max(wanted, cell())) + 1;
    double missing = 0;
    for (int i = 0; i < pieces; ++i) {
      const Vec2 from = lerp(a, b, double(i) / pieces);
      missing += 1 - walls_.clearance(from, from + (b - a) / pieces, wanted) / wanted;
    }
    return 20 * (1 + traveller_.stealth_weight) * missing * size / pieces;
  }

  const WallIndex& walls_;
  const VisibilityMap& map_;
  const Traveller& traveller_;
};

}  // namespace skulk
