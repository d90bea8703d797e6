#pragma once

#include <deque>
#include <string>

#include "client/viewer/window/window.hpp"

namespace skulk::viewer {

/// Dear ImGui, bound to the window and dressed in our colours.
class Toolkit {
 public:
  /// Throws BadInput if the font is missing.
  explicit Toolkit(const Window& window);
  Toolkit(const Toolkit&) = delete;
  Toolkit& operator=(const Toolkit&) = delete;
  ~Toolkit();

  /// Dear ImGui looks at the mouse once a frame, and would miss clicks while frames are slow. So
  /// events are kept, and each press or release gets a frame to itself.
  void handle(const Input& input) { waiting_.push_back(input); }
  [[nodiscard]] bool has_input() const { return !waiting_.empty(); }

  /// Widgets may be used between these two. `sharpness` is the pixels for each point.
  void begin_frame(double scale, double sharpness);
  /// Draws them, and returns the number of draw calls.
  int end_frame();

 private:
  void restyle(double scale, double sharpness);
  void replay_mouse();

  std::deque<Input> waiting_;
  Vec2 cursor_{-1, -1};
  bool pressed_ = false;  ///< The left button.
  std::string font_;
  double scale_ = 0, sharpness_ = 0;
};

}  // namespace skulk::viewer
