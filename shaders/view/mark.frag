#version 450 core
// Lines and markers, by the distance to their outline. Colours are premultiplied.

const int kLine = 0, kDisc = 1, kSquare = 2, kDiamond = 3, kTriangle = 4, kDart = 5, kCross = 6,
          kArrow = 7;

layout(location = 4) uniform float sharpness;  // Pixels for each point.

in vec2 local;
flat in int symbol;
flat in float radius, edge_width, span;
flat in vec3 dash;
flat in vec4 fill, edge;

out vec4 pixel;

float line_distance() {
  float beyond = max(-local.x, local.x - span);
  if (dash.y > 0) {
    float period = dash.x + dash.y;
    float from_middle = mod(local.x + dash.z + 0.5 * dash.y, period) - 0.5 * period;
    beyond = max(beyond, abs(from_middle) - 0.5 * dash.x);
  }
  return length(vec2(max(beyond, 0), local.y)) - radius;
}

float segment_distance(vec2 point, vec2 from, vec2 to) {
  vec2 way = to - from;
  return distance(point, from + way * clamp(dot(point - from, way) / dot(way, way), 0, 1));
}

// Negative inside. A cross and an arrow have no inside.
float outline_distance() {
  vec2 p = abs(local);
  switch (symbol) {
    case kLine: return line_distance();
    case kSquare: return max(p.x, p.y) - radius;
    case kDiamond: return 0.707 * (p.x + p.y - radius);
    case kTriangle: return max(0.866 * p.y + 0.5 * local.x, -local.x) - 0.5 * radius;
    case kDart:
      return max(0.4 * (local.x - radius) + 0.917 * p.y,
                 -0.887 * (local.x + 0.3 * radius) - 0.462 * p.y);
    case kCross: return segment_distance(p, vec2(0), vec2(0.707 * radius));
    case kArrow:
      p.x = local.x;
      return min(segment_distance(p, vec2(-radius, 0), vec2(radius, 0)),
                 segment_distance(p, vec2(0.4, 0.36) * radius, vec2(radius, 0)));
  }
  return length(p) - radius;
}

float cover(float distance) { return clamp(0.5 - distance * sharpness, 0, 1); }

void main() {
  float distance = outline_distance();
  float inner = symbol >= kCross ? 0 : cover(distance);
  float outer = cover(distance - (symbol >= kCross ? 0.5 : 1) * edge_width);
  pixel = fill * inner + edge * (outer - inner);
}
