#version 450 core
// Cells from 0 to 1, of which 0 is clear. Colours are premultiplied.

layout(binding = 0) uniform sampler2D cells;
layout(location = 7) uniform vec4 faint;
layout(location = 8) uniform vec4 full;

in vec2 share;

out vec4 pixel;

void main() {
  float value = texture(cells, share).r;
  pixel = value > 0 ? mix(faint, full, value) : vec4(0);
}
