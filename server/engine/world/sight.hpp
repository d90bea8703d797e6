#pragma once

#include <memory>
#include <vector>

#include "server/engine/corridor/corridor_map.hpp"
#include "server/engine/corridor/sight_cells.hpp"
#include "server/engine/visibility/view.hpp"

namespace skulk {

/// The areas that sight carries through: the open air, and the insides of screens. An eye sees
/// only within the one that it is in. Immutable.
class Sight {
 public:
  /// Earlier areas win an eye that is as near to two.
  void add_area(std::shared_ptr<const CorridorMap> map);

  /// The walls of all areas.
  [[nodiscard]] Walls outlines() const;

  /// What an observer sees from `position`, or from the nearest place inside an area.
  [[nodiscard]] View view_from(Vec2 position, const Observer& observer) const;

 private:
  struct Area {
    std::shared_ptr<const CorridorMap> map;
    SightCells cells;
  };

  std::vector<Area> areas_;
};

}  // namespace skulk
