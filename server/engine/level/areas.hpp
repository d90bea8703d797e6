#pragma once

#include <array>
#include <memory>
#include <vector>

#include "server/engine/geometry/intersection_count.hpp"
#include "server/engine/geometry/outlines.hpp"
#include "server/engine/level/level_spec.hpp"
#include "server/engine/nav/features/profile.hpp"

namespace skulk {

class CorridorMap;

inline constexpr int kLayerCount = 3;
inline constexpr int kStanceCount = 2;

/// An *area* is a region of free space with its own corridor map. Each layer has one, and these
/// come first. Each stance has two for sight: the open air, and the insides of screens.
inline constexpr int kAreaCount = kLayerCount + 2 * kStanceCount;
constexpr int open_air_area(int stance) { return kLayerCount + stance; }
constexpr int screen_area(int stance) { return kLayerCount + kStanceCount + stance; }

/// Whether obstacles of a kind stop the agents of a layer.
[[nodiscard]] bool blocks(ObstacleKind kind, Layer layer);

/// Null for an area that is empty.
using AreaMaps = std::array<std::shared_ptr<const CorridorMap>, kAreaCount>;

/// Decides which areas of a level must be built, and which can share another area's map.
class AreaPlan {
 public:
  /// `before` is null for a first build. `spec` must outlive the plan.
  AreaPlan(const LevelSpec* before, const LevelSpec& spec);

  [[nodiscard]] double step() const { return Lattice(spec_.bounds).step; }

  /// Whether no obstacle that applies to the area has changed.
  [[nodiscard]] bool stays(int area) const;
  /// Whether the same obstacles apply to both areas.
  [[nodiscard]] bool alike(int area, int other) const;
  /// The area whose map `area` uses: itself, or an equal area. A layer shares only with a layer.
  [[nodiscard]] int owner(int area) const;

  /// An upper bound on the obstacles' edge intersection counts. Given the counts from `before` an
  /// edit, counts only near the changes. Throws exactly if a first build would exceed the limits.
  [[nodiscard]] IntersectionCounts checked_intersections(const IntersectionCounts* before,
                                                         const CancelCheck& cancelled) const;

  /// The old and new bounds of the changed obstacles that apply to the area, in the local frame.
  [[nodiscard]] std::vector<Box> changed_boxes(int area) const;
  /// The area's walls, or those within a window.
  [[nodiscard]] Walls outline(int area, const CancelCheck& cancelled,
                              const std::optional<Box>& window = {}) const;

 private:
  struct Change {
    ObstacleKind kind;
    Box box;
  };

  [[nodiscard]] Polygons shapes_of(unsigned kinds) const;

  const LevelSpec& spec_;
  std::vector<Polygon> shapes_;  ///< For each obstacle, in the world's frame.
  std::vector<Change> changes_;
  std::vector<Box> changed_rings_;  ///< The bounds of each changed ring, in the world's frame.
  unsigned present_kinds_ = 0;      ///< A bit for each ObstacleKind.
  unsigned changed_kinds_;
};

}  // namespace skulk
