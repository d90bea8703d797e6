#pragma once

#include <memory>
#include <span>
#include <vector>

#include "server/engine/geometry/polygon.hpp"
#include "server/engine/visibility/visibility_map.hpp"

namespace skulk {

/// What V is multiplied by at the centre of each cell of a map. Immutable; copies share their
/// tiles.
class GainMap {
 public:
  /// Keeps sums of samples finite, however many patches overlap.
  static constexpr float kMostGain = 1e9F;

  /// An area within which V is multiplied.
  struct Patch {
    const Polygon* shape;
    double factor;
  };

  /// The gain of patches over the cells of `map`. Outside the `changed` boxes they give what
  /// `before` holds, or 1 if that is null. Cost follows the boxes' area.
  GainMap(const VisibilityMap& map, std::span<const Patch> patches, const GainMap* before,
          std::span<const Box> changed);

  /// By its index in the map's tile grid. Null where no patch lies.
  [[nodiscard]] const VisibilityMap::Tile* tile(int index) const { return tiles_[index].get(); }

 private:
  std::vector<std::shared_ptr<const VisibilityMap::Tile>> tiles_;
};

/// Round all rings of a shape.
[[nodiscard]] Box extent_of(const Polygon& shape);

}  // namespace skulk
