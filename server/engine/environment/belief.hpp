#pragma once

#include <string>
#include <vector>

#include "server/engine/visibility/observer.hpp"

namespace skulk {

/// What a team believes about the observers, where that differs from the truth. The team's agents
/// with behaviour trees plan with this belief.
struct Belief {
  /// The ids of the observers whose positions the team does not know, sorted.
  std::vector<std::string> unseen;
  /// The ids of the team's own observers, which it need not hide from, sorted.
  std::vector<std::string> own;
  /// Stand-in observers for what unseen guards may see, and for what known guards would see if they
  /// turned. Each has its guard's id and team.
  std::vector<Observer> phantoms;

  [[nodiscard]] bool empty() const { return unseen.empty() && own.empty() && phantoms.empty(); }
};

}  // namespace skulk
