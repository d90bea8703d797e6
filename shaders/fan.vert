#version 450 core

// Places the corners of every fan's triangles. Lengths are in cells of the visibility map.

struct Fan {
  vec2 eye;
  vec2 heading;
  float cos_half_fov;
  float inverse_range;
  float strength;  // Negative for a fan that is taken back.
  int falloff;
  float radius;
};

layout(std430, binding = 0) readonly buffer Fans { Fan fans[]; };
layout(location = 0) uniform vec2 viewport;

layout(location = 0) in vec2 corner;
layout(location = 1) in uint fan_index;

flat out Fan fan;
flat out float depth;

void main() {
  fan = fans[fan_index];
  // Snapping to the raster can fold a thin triangle over its neighbours. Each fan lies deeper than
  // the one before, so the depth test lets it through to a cell once and no more.
  depth = float(fan_index + 1u) / 1048576.0;
  gl_Position = vec4(corner / viewport * 2.0 - 1.0, 0.0, 1.0);
}
