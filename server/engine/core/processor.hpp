#pragma once

// SKULK_AVX2 compiles a function, and all that it calls, for AVX2. Call it only if has_avx2().
#ifdef __x86_64__
#define SKULK_AVX2 [[gnu::target("avx2"), gnu::flatten]]
#else
#define SKULK_AVX2
#endif

namespace skulk {

inline bool has_avx2() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

}  // namespace skulk
