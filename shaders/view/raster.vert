#version 450 core

vec2 to_points(vec2 place);
vec4 to_clip(vec2 points);

layout(location = 5) uniform vec2 box_min;
layout(location = 6) uniform vec2 box_max;

out vec2 share;

void main() {
  share = vec2(gl_VertexID / 2, gl_VertexID % 2);
  gl_Position = to_clip(to_points(mix(box_min, box_max, share)));
}
