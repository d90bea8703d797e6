#pragma once

#include <cstdint>
#include <unordered_map>

#include "server/engine/geometry/vec2.hpp"

namespace skulk::picture {

/// Where the members of a crowd have been.
struct Trails {
  std::unordered_map<std::uint32_t, Polyline> by_handle;  ///< Oldest first.
  double seconds = 0;                                     ///< That they cover.
  bool cut = false;  ///< Their older parts are left out, so they fade in.
};

}  // namespace skulk::picture
