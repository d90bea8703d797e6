#version 450 core

// One work group takes one tile of sums. If any sum is not 0, the group writes the tile to the host
// as a map stores it, and clears the sums for the next draw.

layout(local_size_x = 256) in;

layout(std430, binding = 4) buffer Sums { ivec4 sums[]; };
// FanPipeline::Readback.
layout(std430, binding = 5) writeonly buffer Readback {
  uint changed[4096];
  vec4 cells[];
};

shared uint any_sum;

void main() {
  bool is_first = gl_LocalInvocationID.x == 0u;
  if (is_first) any_sum = 0u;
  barrier();
  ivec4 four = sums[gl_GlobalInvocationID.x];
  if (four != ivec4(0)) atomicOr(any_sum, 1u);
  barrier();
  if (is_first) changed[gl_WorkGroupID.x] = any_sum;
  if (any_sum == 0u) return;
  cells[gl_GlobalInvocationID.x] = vec4(four);
  sums[gl_GlobalInvocationID.x] = ivec4(0);
}
