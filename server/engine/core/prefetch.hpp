#pragma once

#include <cstddef>

namespace skulk {

/// Prefetches an object that will be read soon. Always inlined, or g++ may drop the call as having
/// no effect.
template <typename T>
[[gnu::always_inline]] inline void prefetch(const T& object) {
  constexpr std::size_t kCacheLine = 64;
  const char* bytes = reinterpret_cast<const char*>(&object);
  for (std::size_t at = 0; at < sizeof(T); at += kCacheLine) __builtin_prefetch(bytes + at);
}

}  // namespace skulk
