#pragma once

#include "client/viewer/sketch/cast.hpp"
#include "client/viewer/sketch/sketch.hpp"
#include "skulk/v1/mind.pb.h"

namespace skulk::viewer {

/// The colour gives the team, the glyph the layer and the facing, and a frame round it the state.
void draw_crowd(Sketch& sketch, const Cast& cast, const v1::GetMindsResponse& minds);

}  // namespace skulk::viewer
