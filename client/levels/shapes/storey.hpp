#pragma once

#include <cstddef>
#include <vector>

#include "client/levels/import_options.hpp"
#include "server/engine/geometry/vec2.hpp"
#include "skulk/v1/environment.pb.h"

namespace skulk::levels {

/// A walkable polygon in space.
struct Face {
  Ring plan;                    ///< As seen from above, in either winding.
  std::vector<double> heights;  ///< By point.
  std::size_t line = 0;         ///< Of its file.
};

/// The level whose free space is the faces as seen from above, cut to `options.height`. Cracks of
/// up to a hundred-thousandth of its size are closed, and a ledge above `options.step` is a wall.
///
/// Where one face lies over another, it drops the loose islands. It warns of that, and of heights
/// that could hide an agent. Throws BadInput if faces still overlap, and if none is left.
[[nodiscard]] v1::Environment flatten(const std::vector<Face>& faces, const StoreyOptions& options,
                                      const Warn& warn);

}  // namespace skulk::levels
