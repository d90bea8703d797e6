#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "server/engine/visibility/renderer.hpp"
#include "server/engine/visibility/view.hpp"
#include "server/engine/visibility/visibility_map.hpp"

namespace skulk {

using Views = std::vector<std::shared_ptr<const View>>;

/// What all observers see: each one's exact view, and the map that they add up to. Immutable.
class Lighting {
 public:
  /// No observers.
  explicit Lighting(const VisibilityMap& dark_map) : dark_map_(&dark_map), map_(dark_map) {}

  /// In order of the observers' ids.
  [[nodiscard]] const Views& views() const { return views_; }
  /// Into `views()`; their count for an unknown id.
  [[nodiscard]] std::size_t index_of(std::string_view id) const;
  [[nodiscard]] const VisibilityMap& map() const { return map_; }
  /// For each tile of the map: may it differ from that of the lighting that this was made from?
  [[nodiscard]] const std::vector<bool>& changed_tiles() const { return changed_tiles_; }

  /// The lighting of other views, in order of id. Those that are also here are not drawn again,
  /// and the map is the same as if they were.
  [[nodiscard]] Lighting with(Views views, Renderer& renderer) const;

 private:
  Lighting(const VisibilityMap& dark_map, Views views, VisibilityMap map,
           std::vector<bool> changed_tiles)
      : dark_map_(&dark_map),
        views_(std::move(views)),
        map_(std::move(map)),
        changed_tiles_(std::move(changed_tiles)) {}

  const VisibilityMap* dark_map_;  ///< The level's, which outlives this.
  Views views_;
  VisibilityMap map_;
  std::vector<bool> changed_tiles_;
};

/// A view as a renderer takes it, for a map with this grid and quantum.
[[nodiscard]] Fan fan_of(const View& view, const Grid& grid, double quantum);

}  // namespace skulk
