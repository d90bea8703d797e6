#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "server/engine/geometry/outlines.hpp"

namespace skulk {

/// Where walls may differ after obstacles have changed. All is in the local frame.
struct WallWindow {
  std::vector<Box> changes;  ///< Round the obstacles, with a few lattice steps to spare.
  Box box;                   ///< Round those, and the old walls that meet them, with the same.
};

/// The walls that went and came within one window.
struct WallPatch {
  std::vector<std::uint32_t> removed;  ///< Indices of old walls.
  Walls added;
};

/// Windows that do not meet each other. `changes` are the boxes of changed obstacles, old and new.
[[nodiscard]] std::vector<WallWindow> windows_round(std::span<const Box> changes,
                                                    const Walls& before, double step);

/// `local` are the new walls as cleaned within the window. Nothing if they do not join the old ones
/// that stay, as when a tie is rounded the other way.
[[nodiscard]] std::optional<WallPatch> patch_within(const WallWindow& window, const Walls& before,
                                                    const Walls& local);

}  // namespace skulk
