#version 450 core
// From a mesh's coordinates to the window. Points are the window's units, from its middle, +y up.

layout(location = 0) uniform vec2 centre;  // The place in the middle of the window.
layout(location = 1) uniform vec2 zoom;    // Points for each unit; y is negative if +y is down.
layout(location = 2) uniform vec2 window;  // Its size in points.

vec2 to_points(vec2 place) { return (place - centre) * zoom; }
vec2 span_to_points(vec2 span) { return span * zoom; }
vec4 to_clip(vec2 points) { return vec4(2 * points / window, 0, 1); }
