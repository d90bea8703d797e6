#pragma once

#include <span>
#include <vector>

#include "server/engine/geometry/geos.hpp"

namespace skulk {

/// An area in one piece that neither touches nor holds another outline. So it lies wholly inside or
/// outside each other area. Such areas can be kept from GEOS, whose operations take longer and are
/// seldom open to cancelling.
struct LoneArea {
  Geos::Area area;
  std::vector<Ring> rings;  ///< With the area on their left.

  [[nodiscard]] Vec2 corner() const { return rings.front().front(); }
};

/// Takes lone areas out of `areas`, and may leave some. `others` are further outlines. Outlines
/// that are less than 1 apart count as touching.
[[nodiscard]] std::vector<LoneArea> take_lone(std::vector<Geos::Area>& areas,
                                              const std::vector<Ring>& others, const Geos& geos,
                                              const CancelCheck& cancelled);

/// The same as Geos::united, and quicker where areas are lone.
[[nodiscard]] Geos::Area union_of(std::vector<Geos::Area> areas, const Geos& geos,
                                  const CancelCheck& cancelled);

}  // namespace skulk
