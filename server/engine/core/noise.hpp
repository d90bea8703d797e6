#pragma once

#include <cmath>
#include <cstdint>

namespace skulk {

/// A deterministic hash of three numbers, in [0, 1).
[[nodiscard]] inline double noise(std::uint64_t seed, std::uint64_t who, std::uint64_t when) {
  std::uint64_t bits = seed;
  for (const std::uint64_t part : {who, when}) {
    bits = (bits ^ part) * 0x9e3779b97f4a7c15U;
    for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 31U) * 0xd6e8feb86659fd93U;
  }
  return std::ldexp(static_cast<double>(bits >> 11U), -53);
}

}  // namespace skulk
