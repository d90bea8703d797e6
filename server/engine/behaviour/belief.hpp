#pragma once

#include <string>
#include <vector>

#include "server/engine/visibility/observer.hpp"

namespace skulk {

/// How a team that is not all-knowing has the observers wrong.
struct Belief {
  std::vector<std::string> unseen;  ///< The ids of those whose place it does not know, in order.
  std::vector<Observer> phantoms;   ///< They stand for those, and have no ids.
};

}  // namespace skulk
