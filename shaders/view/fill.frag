#version 450 core
// Areas, plain or hatched. Colours are premultiplied.

layout(location = 4) uniform float sharpness;  // Pixels for each point.

in vec2 points;
flat in vec4 colour, hatch_colour, hatch;

out vec4 pixel;

void main() {
  pixel = colour;
  if (hatch.x == 0) return;
  // From the nearest line, and along it from the nearest dash.
  float across = 0.7071 * (mod(points.x - points.y + 0.5 * hatch.x, hatch.x) - 0.5 * hatch.x);
  float along = -1.4142 * points.y - across;
  float period = hatch.z + hatch.w;
  float beyond =
      period > 0 ? abs(mod(along + 0.5 * hatch.w, period) - 0.5 * period) - 0.5 * hatch.z : 0;
  float distance = length(vec2(max(beyond, 0), across)) - 0.5 * hatch.y;
  vec4 ink = hatch_colour * clamp(0.5 - distance * sharpness, 0, 1);
  pixel = ink + colour * (1 - ink.a);
}
