#pragma once

#include "tests/support/levels.hpp"

namespace skulk::test {

/// Adds, moves, turns, removes or changes the kind of one obstacle, or now and then of a few.
/// New ones are boxes on the tiles' grid, discs, long bars that shut passages, and untidy shapes,
/// anywhere in or over the bounds. Without `any_kind` they are walls.
void edit_at_random(Random& random, LevelSpec& level, bool any_kind);

}  // namespace skulk::test
