#version 450 core

// `offset` runs from the eye to the cell, and `heading` is a unit vector.
bool in_field_of_view(vec2 offset, vec2 heading, float cos_half_fov) {
  // A full turn is tested apart, or rounding could hide the cells straight behind the eye.
  return cos_half_fov <= -1.0 || dot(offset, heading) >= cos_half_fov * length(offset);
}
