#version 450 core
// Areas, plain or with a darker pattern. Colours are premultiplied.

const int kHatched = 1, kDotted = 2;

layout(location = 3) uniform float scale;  // Of everything that does not follow the zoom.

in vec2 points;
flat in vec4 colour;
flat in int pattern;

out vec4 pixel;

void main() {
  vec2 cell = points / (8 * scale);
  float ink = 0;
  if (pattern == kHatched) ink = 1 - smoothstep(0.05, 0.16, abs(fract(cell.x - cell.y) - 0.5));
  if (pattern == kDotted) ink = 1 - smoothstep(0.1, 0.22, length(fract(cell) - 0.5));
  pixel = mix(colour, vec4(0.5 * colour.rgb / max(colour.a, 0.01), 1), 0.8 * ink);
}
