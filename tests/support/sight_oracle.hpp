#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/engine/level/level_spec.hpp"
#include "server/engine/nav/features/features.hpp"
#include "server/engine/nav/features/profile.hpp"
#include "server/engine/visibility/observer.hpp"

namespace skulk::oracle {

/// Sight by trying every edge of the obstacles and doors as they were given. It calls nothing of
/// the engine, and holds for eyes outside all obstacles.
class BruteSight {
 public:
  struct Edge {
    Vec2 from, to;
    std::string door_id;
    bool screen = false;
  };
  struct Hit {
    double fraction = 1;         ///< Of the way.
    const Edge* edge = nullptr;  ///< Null: nothing is in the way.
  };

  BruteSight(const LevelSpec& level, const Features& features, Stance stance);

  [[nodiscard]] Hit first_hit(Vec2 from, Vec2 to) const;
  /// The product of the visibility factors of the zones that hold a point.
  [[nodiscard]] double gain(Vec2 point) const;
  /// Without the gain.
  [[nodiscard]] double visibility(const Observer& observer, Vec2 point) const;
  /// That of a disc, from the rays on which its part in view can lie. Without the gain.
  [[nodiscard]] double visibility(const Observer& observer, Vec2 center, double radius) const;
  /// With the gain.
  [[nodiscard]] double total(std::span<const Observer> observers, Vec2 center,
                             double radius = 0) const;

 private:
  /// Whether a ray that is in the cone shows a point of a disc that none of `parting` parts from
  /// the centre.
  [[nodiscard]] bool shows(const Observer& observer, Vec2 ray, Vec2 center, double radius,
                           const std::vector<Edge>& parting) const;

  std::vector<Edge> edges_;
  std::vector<Zone> zones_;
};

}  // namespace skulk::oracle
