#version 450 core

// For a disc: 1 where it holds the eye, 0 where it touches the range, and negative beyond that.
// Always 1 if the range has no limit.
float range_left(vec2 offset, float radius, float inverse_range) {
  return 1.0 - max(length(offset) - radius, 0.0) * inverse_range;
}
