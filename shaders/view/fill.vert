#version 450 core

vec2 to_points(vec2 place);
vec4 to_clip(vec2 points);

layout(location = 3) uniform float scale;  // Of everything that does not follow the zoom.

layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 corner_colour;
layout(location = 2) in vec4 corner_hatch_colour;
layout(location = 3) in vec4 corner_hatch;  // Spacing, width, dash and gap.

out vec2 points;
flat out vec4 colour, hatch_colour, hatch;

void main() {
  points = to_points(corner);
  colour = corner_colour;
  hatch_colour = corner_hatch_colour;
  hatch = corner_hatch * scale;
  gl_Position = to_clip(points);
}
