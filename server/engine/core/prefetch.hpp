#pragma once

#include <cstddef>

namespace skulk {

/// Has the processor start to load an object that will be read soon. It changes no result, so g++
/// may drop the call unless it is inlined.
template <typename T>
[[gnu::always_inline]] inline void prefetch(const T& object) {
  constexpr std::size_t kCacheLine = 64;
  const char* bytes = reinterpret_cast<const char*>(&object);
  for (std::size_t at = 0; at < sizeof(T); at += kCacheLine) __builtin_prefetch(bytes + at);
}

}  // namespace skulk
