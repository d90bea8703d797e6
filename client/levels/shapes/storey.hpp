#pragma once

#include <cstddef>
#include <vector>

#include "client/levels/import_options.hpp"
#include "server/engine/geometry/vec2.hpp"
#include "skulk/v1/environment.pb.h"

namespace skulk::levels {

/// A walkable polygon in 3D.
struct Face {
  Ring plan;                    ///< As seen from above, in either winding.
  std::vector<double> heights;  ///< One for each point.
  std::size_t line = 0;         ///< The face's line in its file.
};

/// A level whose free space is the faces as seen from above, cut to `options.height`. Cracks of up
/// to a hundred-thousandth of the mesh's size are closed. A ledge higher than `options.step` is a
/// wall.
///
/// If faces overlap, drops the disconnected islands and warns of that. Also warns of height
/// differences that could hide an agent. Throws BadInput if faces still overlap, or none is left.
[[nodiscard]] v1::Environment flatten(const std::vector<Face>& faces, const StoreyOptions& options,
                                      const Warn& warn);

}  // namespace skulk::levels
