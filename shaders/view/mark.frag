#version 450 core
// Lines and glyphs, by the distance to their outline. Colours are premultiplied.

const int kLine = 0, kDisc = 1, kSquare = 2, kDiamond = 3, kTriangle = 4, kDart = 5, kCross = 6;

layout(location = 4) uniform float sharpness;  // Pixels for each point.

in vec2 local;
flat in int shape;
flat in float radius, rim, span;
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

// Negative inside.
float outline_distance() {
  vec2 p = abs(local);
  switch (shape) {
    case kLine: return line_distance();
    case kSquare: return max(p.x, p.y) - radius;
    case kDiamond: return 0.707 * (p.x + p.y - radius);
    case kTriangle: return max(0.866 * p.x + 0.5 * local.y, -local.y) - 0.5 * radius;
    case kDart:
      return max(0.4 * (local.x - radius) + 0.917 * p.y,
                 -0.887 * (local.x + 0.3 * radius) - 0.462 * p.y);
    case kCross: return max(0.707 * abs(p.x - p.y) - 0.14 * radius, length(p) - radius);
  }
  return length(p) - radius;
}

float cover(float distance) { return clamp(0.5 - distance * sharpness, 0, 1); }

void main() {
  float distance = outline_distance();
  float inner = cover(distance + rim);
  pixel = fill * inner + edge * (cover(distance) - inner);
}
