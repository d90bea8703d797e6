#pragma once

#include <optional>
#include <string>
#include <vector>

#include "server/engine/visibility/observer.hpp"

namespace skulk {

/// A new pose for an observer. Unset fields keep their values.
struct ObserverMove {
  std::string id;
  std::optional<Vec2> position;
  std::optional<double> heading_degrees;
  std::optional<Vec2> velocity;
};

/// Changes that take effect as one revision. An id may appear only once in all the lists.
struct ObserverChanges {
  std::vector<Observer> set;  ///< Added, or replaced whole.
  std::vector<ObserverMove> move;
  std::vector<std::string> remove;
  bool clear = false;          ///< Every observer is removed first.
  bool confirm = false;        ///< Ends any doubt about the observers. `clear` does that too.
  std::optional<double> time;  ///< Sets the clock, before the other changes.
  bool carried = false;  ///< The observers are agents' eyes, so the changes count as the clock's.
};

}  // namespace skulk
