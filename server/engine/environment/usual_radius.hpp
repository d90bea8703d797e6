#pragma once

#include <atomic>
#include <optional>

namespace skulk {

/// The sight radius that an environment's queries have lately asked for most often. Its map is
/// drawn with each change, and other maps on demand. The choice never affects an answer, so threads
/// may vote at once, and a lost vote is harmless.
class UsualRadius {
 public:
  /// Unset stands for the published map.
  [[nodiscard]] std::optional<double> get() const {
    const double radius = radius_.load(std::memory_order_relaxed);
    return radius < 0 ? std::nullopt : std::optional(radius);
  }

  void vote(std::optional<double> radius) {
    constexpr int kMostLead = 8;
    const int lead = lead_.load(std::memory_order_relaxed);
    if (radius == get()) {
      if (lead < kMostLead) lead_.store(lead + 1, std::memory_order_relaxed);
      return;
    }
    lead_.store(lead > 0 ? lead - 1 : kMostLead / 2, std::memory_order_relaxed);
    if (lead == 0) radius_.store(radius.value_or(-1), std::memory_order_relaxed);
  }

 private:
  std::atomic<double> radius_ = -1;
  std::atomic<int> lead_ = 0;
};

}  // namespace skulk
