#version 450 core

vec2 to_points(vec2 place);
vec4 to_clip(vec2 points);

layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 corner_colour;
layout(location = 2) in float corner_pattern;

out vec2 points;
flat out vec4 colour;
flat out int pattern;

void main() {
  points = to_points(corner);
  colour = corner_colour;
  pattern = int(corner_pattern);
  gl_Position = to_clip(points);
}
