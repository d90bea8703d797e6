#pragma once

#include "client/draw/display_list.hpp"
#include "skulk/v1/field.pb.h"

namespace skulk::draw {

/// Draws a flow field's cost as contours, and its flow as arrows.
void draw_field(DisplayList& list, const v1::GetFieldResponse& field, const std::string& id);

}  // namespace skulk::draw
