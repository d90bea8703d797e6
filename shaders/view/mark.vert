#version 450 core
// One quad for each instance, round a line or a marker.

const int kLine = 0;

vec2 to_points(vec2 place);
vec2 span_to_points(vec2 span);
vec4 to_clip(vec2 points);

layout(location = 3) uniform float scale;

layout(location = 0) in vec4 places;  // A line's two ends, or a marker's centre and facing.
layout(location = 1) in vec4 sizes;   // Radius in units, least radius, edge width, and the symbol.
layout(location = 2) in vec4 dashes;  // Dash, gap, units of the line before this, and a marker's shift.
layout(location = 3) in vec4 mark_fill;
layout(location = 4) in vec4 mark_edge;

out vec2 local;  // Points along and across.
flat out int symbol;
flat out float radius, edge_width, span;
flat out vec3 dash;
flat out vec4 fill, edge;

void main() {
  float zoom = span_to_points(vec2(1, 0)).x;
  symbol = int(sizes.w);
  radius = max(sizes.x * zoom, sizes.y * scale);
  edge_width = sizes.z * scale;
  dash = vec3(dashes.xy * scale, dashes.z * zoom);
  fill = mark_fill;
  edge = mark_edge;

  vec2 way = span_to_points(symbol == kLine ? places.zw - places.xy : places.zw);
  span = symbol == kLine ? length(way) : 0;
  vec2 along = length(way) > 0 ? normalize(way) : vec2(0, 1);

  float reach = radius + 2.5 * edge_width + 1;  // A sharp corner moves out further than its sides.
  local = vec2(gl_VertexID < 2 ? -reach : span + reach, gl_VertexID % 2 == 0 ? -reach : reach);
  vec2 start = to_points(places.xy) + dashes.w * radius * along;
  gl_Position = to_clip(start + local.x * along + local.y * vec2(-along.y, along.x));
}
