#pragma once

namespace skulk::picture {

struct Options {
  int size = 1400;      ///< Pixels along the level's longer side.
  bool axis = false;    ///< Draws the medial axis.
  bool graph = false;   ///< Draws the search graph.
  bool y_down = false;  ///< +y points down the picture, and not up.
};

}  // namespace skulk::picture
