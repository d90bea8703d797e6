#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/engine/level/areas.hpp"
#include "server/engine/nav/medial_axis/corridor_map.hpp"

namespace skulk {

struct BuiltArea {
  /// Null if the area is empty. The old map if no wall changed.
  std::shared_ptr<const CorridorMap> map;
  std::optional<AxisEdit> edit;  ///< Set if the map was made by repairing the old map.
  bool rebuilt = false;          ///< The old map could not be repaired.
};

/// Windows round the places where an area's walls may have changed. `before` is the area's old map,
/// or null if the area was empty.
[[nodiscard]] std::vector<WallWindow> changed_windows(const AreaPlan& plan, int area,
                                                      const CorridorMap* before);

/// Repairs the old map within the windows if possible, and otherwise builds a new map. A first
/// build has no windows.
[[nodiscard]] BuiltArea build_area(const AreaPlan& plan, int area,
                                   const std::shared_ptr<const CorridorMap>& before,
                                   std::span<const WallWindow> windows,
                                   const CancelCheck& cancelled);

}  // namespace skulk
