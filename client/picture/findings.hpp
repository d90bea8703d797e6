#pragma once

#include <vector>

#include "client/draw/display_list.hpp"
#include "skulk/v1/visibility.pb.h"

namespace skulk::picture {

/// Where something happened to an infiltrator.
struct Incident {
  enum class Kind { kDetected, kCaught };

  Kind kind = Kind::kDetected;
  v1::Point place;
  bool baseline = false;  ///< It was on the shortest path.
};

/// What many attempts at a level have shown.
struct Findings {
  std::vector<Incident> incidents;
  v1::MapGrid grid;
  std::vector<bool> ever_seen;  ///< For each cell, row by row. Empty: it is not known.
};

/// Shades the inside of obstacles too, so those go over it.
void draw_blind_spots(draw::DisplayList& list, const Findings& findings);
void draw_incidents(draw::DisplayList& list, const Findings& findings);

}  // namespace skulk::picture
