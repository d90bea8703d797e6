#pragma once

#include "server/engine/geometry/vec2.hpp"

namespace skulk::viewer {

/// One event of the mouse or the keyboard, with the cursor as it was just then.
struct Input {
  enum class Kind { kMove, kPress, kRelease, kScroll, kKeyDown, kKeyUp };

  Kind kind = Kind::kMove;
  Vec2 point;         ///< In the window's points.
  int code = 0;       ///< GLFW's button or key. A letter is the one that the layout gives.
  double scroll = 0;  ///< Notches away from the user.
  bool shift = false, control = false;
};

}  // namespace skulk::viewer
