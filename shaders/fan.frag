#version 450 core

// What one fan adds to one cell. It follows from the cell's centre and the fan alone, with nothing
// interpolated, so it is the same whole number each time that the fan is drawn.

struct Fan {
  vec2 eye;
  vec2 heading;
  float cos_half_fov;
  float inverse_range;
  float strength;
  int falloff;
  float radius;
};

flat in Fan fan;
flat in float depth;

layout(location = 0) out float quanta;

bool in_field_of_view(vec2 offset, vec2 heading, float cos_half_fov);
float range_left(vec2 offset, float radius, float inverse_range);
float intensity(float strength, float range_left, int falloff);

void main() {
  vec2 offset = gl_FragCoord.xy - fan.eye;
  float left = range_left(offset, fan.radius, fan.inverse_range);
  bool seen = left >= 0.0 && in_field_of_view(offset, fan.heading, fan.cos_half_fov);
  quanta = seen ? sign(fan.strength) * intensity(abs(fan.strength), left, fan.falloff) : 0.0;
  // Set here because a depth that is interpolated over a triangle of no area can be anything.
  gl_FragDepth = depth;
}
