#pragma once

#include <cmath>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace skulk::picture {

/// In world units.
struct Place {
  double x = 0;
  double y = 0;
};

inline double distance(Place a, Place b) {
  return std::sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
}

/// Where the members of a crowd have been.
struct Trails {
  std::unordered_map<std::uint32_t, std::vector<Place>> by_handle;  ///< Oldest first.
  double seconds = 0;                                               ///< That they cover.
  bool cut = false;  ///< Their older parts are left out, so they fade in.
};

}  // namespace skulk::picture
