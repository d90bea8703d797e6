#version 450 core
// One quad for each instance, round a line or a glyph.

const int kLine = 0;

vec2 to_points(vec2 place);
vec2 span_to_points(vec2 span);
vec4 to_clip(vec2 points);

layout(location = 3) uniform float scale;

layout(location = 0) in vec4 places;  // A line's two ends, or a glyph's centre and facing.
layout(location = 1) in vec4 sizes;   // Radius in units, least radius, rim, and the shape.
layout(location = 2) in vec3 dashes;  // Dash, gap, and how many units of the line came before.
layout(location = 3) in vec4 mark_fill;
layout(location = 4) in vec4 mark_edge;

out vec2 local;  // Points along and across.
flat out int shape;
flat out float radius, rim, span;
flat out vec3 dash;
flat out vec4 fill, edge;

void main() {
  float zoom = span_to_points(vec2(1, 0)).x;
  shape = int(sizes.w);
  radius = max(sizes.x * zoom, sizes.y * scale);
  rim = min(sizes.z * scale, 0.45 * radius);
  dash = vec3(dashes.xy * scale, dashes.z * zoom);
  fill = mark_fill;
  edge = mark_edge;

  vec2 way = span_to_points(shape == kLine ? places.zw - places.xy : places.zw);
  span = shape == kLine ? length(way) : 0;
  vec2 along = length(way) > 0 ? normalize(way) : vec2(1, 0);

  float reach = radius + 1;
  local = vec2(gl_VertexID < 2 ? -reach : span + reach, gl_VertexID % 2 == 0 ? -reach : reach);
  gl_Position = to_clip(to_points(places.xy) + local.x * along + local.y * vec2(-along.y, along.x));
}
