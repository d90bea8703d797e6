#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/engine/nav/medial_axis/corridor_map.hpp"
#include "server/engine/nav/medial_axis/sight_cells.hpp"
#include "server/engine/visibility/view.hpp"

namespace skulk {

/// The areas that sight passes through: the open air, and the insides of screens. An eye sees only
/// within its own area. Immutable.
class Sight {
 public:
  /// An eye's distance from walls, in lattice steps. Keeps eyes out of gaps that count as shut.
  static constexpr double kEyeRadius = 4;

  /// An eye that is equally near to two areas goes to the area that was added first.
  void add_area(std::shared_ptr<const CorridorMap> map, std::shared_ptr<const SightCells> cells);

  /// Null if no area has this map.
  [[nodiscard]] std::shared_ptr<const SightCells> cells_of(const CorridorMap* map) const;

  /// The walls of all areas.
  [[nodiscard]] Walls outlines() const;
  /// At least the walls within `reach` of a line.
  [[nodiscard]] Walls walls_near(const Segment& line, double reach) const;
  /// Like walls_near(), but appends to `found` and leaves out the faces of screens.
  void find_solid_walls(const Segment& line, double reach, Walls& found) const;
  /// The step of the lattice that the walls are snapped to.
  [[nodiscard]] double step() const { return areas_.front().map->axis().step(); }

  /// An eye at `position`, or else at the nearest point inside an area if that is within `reach`.
  [[nodiscard]] std::optional<Eye> eye_at(Vec2 position, double reach) const;

  /// What an observer sees from `position`, or from the nearest place inside an area.
  [[nodiscard]] View view_from(Vec2 position, Observer observer,
                               std::span<const DoorOccluder> door_occluders = {}) const;

 private:
  struct Area {
    std::shared_ptr<const CorridorMap> map;
    std::shared_ptr<const SightCells> cells;
  };

  /// Whether a point lies in any area but the one with this mesh.
  [[nodiscard]] bool open_beyond(const CellMesh& mesh, Vec2 point) const;

  std::vector<Area> areas_;
};

}  // namespace skulk
