#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string_view>

#include "client/levels/bad_input.hpp"

namespace skulk::tiled {

inline constexpr double kMaxNumber = 1e9;  ///< Pixels, degrees or a count, of either sign.
inline constexpr std::size_t kMaxLayerCells = std::size_t{4096} * 4096;
inline constexpr std::size_t kMaxMapCells = 4 * kMaxLayerCells;
inline constexpr std::size_t kMaxCopies = 16'000'000;  ///< Limits points, and letters in names.
inline constexpr std::size_t kMaxGroupDepth = 64;
inline constexpr std::size_t kMaxFileDepth = 8;  ///< For files that refer to other files.
inline constexpr int kMaxClassDepth = 16;        ///< For nested class properties.

[[noreturn]] inline void refuse_deep_classes() {
  throw BadInput(fmt::format("classes are nested deeper than the limit of {}", kMaxClassDepth));
}

[[noreturn]] inline void refuse_deep_groups() {
  throw BadInput(fmt::format("groups are nested deeper than the limit of {}", kMaxGroupDepth));
}

/// A limit on a running total, for work that a small file could request many times over.
class SizeBudget {
 public:
  SizeBudget(std::size_t limit, std::string_view things) : limit_(limit), things_(things) {}

  /// Throws BadInput past the limit.
  void spend(std::size_t count) {
    spent_ += count;
    if (spent_ <= limit_) return;
    throw BadInput(fmt::format("the map has more {} than the limit of {}", things_, limit_));
  }

 private:
  std::size_t limit_;
  std::string_view things_;
  std::size_t spent_ = 0;
};

}  // namespace skulk::tiled
