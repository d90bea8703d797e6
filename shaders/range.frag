#version 450 core

// 1 at the eye, 0 at the range and negative beyond it. Always 1 if the range has no limit.
float range_left(vec2 offset, float inverse_range) {
  return 1.0 - length(offset) * inverse_range;
}
