#pragma once

#include <string>
#include <vector>

#include "server/engine/planning/features.hpp"
#include "server/engine/planning/profile.hpp"
#include "server/engine/visibility/observer.hpp"
#include "server/engine/world/level_spec.hpp"

namespace skulk::oracle {

/// Sight by trying every edge of the obstacles and doors as they were given. It calls nothing of
/// the engine, and holds for eyes outside all obstacles.
class BruteSight {
 public:
  struct Edge {
    Vec2 from, to;
    std::string door_id;
  };
  struct Hit {
    double share = 1;            ///< Of the way.
    const Edge* edge = nullptr;  ///< Null: nothing is in the way.
  };

  BruteSight(const LevelSpec& level, const Features& features, Stance stance);

  [[nodiscard]] Hit first_hit(Vec2 from, Vec2 to) const;
  /// The product of the visibility factors of the zones that hold a point.
  [[nodiscard]] double gain(Vec2 point) const;
  /// Without the gain.
  [[nodiscard]] double visibility(const Observer& observer, Vec2 point) const;
  /// The greatest within a disc, from the rays on which it can lie. Without the gain.
  [[nodiscard]] double visibility(const Observer& observer, Vec2 center, double radius) const;
  /// With the gain.
  [[nodiscard]] double total(const std::vector<Observer>& observers, Vec2 point) const;

 private:
  std::vector<Edge> edges_;
  std::vector<Zone> zones_;
};

}  // namespace skulk::oracle
