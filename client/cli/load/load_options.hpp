#pragma once

#include <cstdint>

namespace skulk::cli::load {

struct Options {
  std::uint32_t matches = 8;
  double fps = 30;
  double seconds = 10;        ///< The length of each match.
  std::uint32_t guards = 8;   ///< Moving guards in each match.
  std::uint32_t queries = 2;  ///< In each frame.
  double change_seconds = 2;  ///< Between changes to a match's level. 0: none.
  std::uint64_t seed = 0;
};

}  // namespace skulk::cli::load
