#include "server/engine/geometry/wall_repair.hpp"

#include <algorithm>

namespace skulk {
namespace {

/// In lattice steps: beyond the reach of rounding.
constexpr double kWindowMargin = 4;
/// More changes than this are merged into one box.
constexpr std::size_t kMostChanges = 256;

bool meets(const Segment& wall, const Box& box) {
  return box_of(wall).meets(box) && line_meets(wall, box);
}

bool meets(const Segment& wall, const WallWindow& window) {
  return std::ranges::any_of(window.changes, [&](const Box& box) { return meets(wall, box); });
}

bool by_ends(const Segment& a, const Segment& b) {
  return a.from == b.from ? by_x_then_y(a.to, b.to) : by_x_then_y(a.from, b.from);
}

/// Whether the rings stay closed: the added walls lead into and out of each point as the removed
/// ones did.
bool balances(const WallPatch& patch, const Walls& before) {
  std::vector<Vec2> gains;
  std::vector<Vec2> losses;
  for (const Segment& wall : patch.added) {
    gains.push_back(wall.to);
    losses.push_back(wall.from);
  }
  for (const std::uint32_t wall : patch.removed) {
    gains.push_back(before[wall].from);
    losses.push_back(before[wall].to);
  }
  std::ranges::sort(gains, by_x_then_y);
  std::ranges::sort(losses, by_x_then_y);
  return gains == losses;
}

}  // namespace

std::vector<WallWindow> windows_round(std::span<const Box> changes, const Walls& before,
                                      double step) {
  if (changes.size() > kMostChanges) {
    Box all;
    for (const Box& change : changes) all.add_box(change);
    return windows_round({&all, 1}, before, step);
  }
  std::vector<WallWindow> windows;
  for (const Box& change : changes) {
    const Box core = change.grown(kWindowMargin * step);
    WallWindow window{{core}, core};
    for (const Segment& wall : before) {
      if (meets(wall, core)) window.box.add_box(box_of(wall));
    }
    window.box = window.box.grown(kWindowMargin * step);
    const auto overlaps = [&](const WallWindow& other) { return other.box.meets(window.box); };
    for (auto other = std::ranges::find_if(windows, overlaps); other != windows.end();
         other = std::ranges::find_if(windows, overlaps)) {
      window.box.add_box(other->box);
      window.changes.insert(window.changes.end(), other->changes.begin(), other->changes.end());
      windows.erase(other);
    }
    windows.push_back(std::move(window));
  }
  return windows;
}

std::optional<WallPatch> patch_within(const WallWindow& window, const Walls& before,
                                      const Walls& local) {
  Walls fresh = local;
  std::erase_if(fresh, [&](const Segment& wall) { return !meets(wall, window); });
  std::ranges::sort(fresh, by_ends);

  WallPatch patch;
  Walls staying;
  for (std::uint32_t wall = 0; wall < before.size(); ++wall) {
    if (!window.box.contains(before[wall].from) || !meets(before[wall], window)) continue;
    if (std::ranges::binary_search(fresh, before[wall], by_ends)) {
      staying.push_back(before[wall]);
    } else {
      patch.removed.push_back(wall);
    }
  }
  std::ranges::sort(staying, by_ends);
  std::ranges::set_difference(fresh, staying, std::back_inserter(patch.added), by_ends);
  if (!balances(patch, before)) return std::nullopt;
  return patch;
}

}  // namespace skulk
