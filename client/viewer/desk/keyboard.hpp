#pragma once

#include <optional>
#include <set>

#include "client/viewer/desk/mouse.hpp"

namespace skulk::viewer {

/// The shortcuts, and the arrow keys that drive an agent.
class Keyboard {
 public:
  Keyboard(Desk& desk, Mouse& mouse) : desk_(desk), mouse_(mouse) {}

  void handle(const Input& input);

  /// Gives a driven agent its own will back once it is no longer the one selected, or at `leaving`.
  void settle(bool leaving = false);

  [[nodiscard]] bool driving() const { return driven_.has_value(); }

 private:
  void press(const Input& input);
  void press_with_control(int key);
  void drive();

  Desk& desk_;
  Mouse& mouse_;
  std::set<int> arrows_;             ///< Those that are held.
  std::optional<v1::Agent> driven_;  ///< As it was before.
};

}  // namespace skulk::viewer
