#pragma once

#include <string>
#include <vector>

#include "server/engine/visibility/observer.hpp"

namespace skulk {

/// How the led agents of a team take the observers to be, where that differs from how they are.
struct Belief {
  std::vector<std::string> unseen;  ///< The ids of those whose place it does not know, in order.
  std::vector<Observer> phantoms;   ///< What those may see, and the other guards if they turn.
};

}  // namespace skulk
