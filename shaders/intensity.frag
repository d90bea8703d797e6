#version 450 core

// strength * range_left^falloff in whole quanta, rounded up so that a seen cell is never dark.
float intensity(float strength, float range_left, int falloff) {
  float fade = (falloff >= 1 ? range_left : 1.0) * (falloff >= 2 ? range_left : 1.0);
  return ceil(strength * fade);
}
