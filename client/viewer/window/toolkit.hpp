#pragma once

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

  /// Widgets may be used between these two. `sharpness` is the pixels for each point.
  void begin_frame(double scale, double sharpness);
  /// Draws them, and returns the number of draw calls.
  int end_frame();

 private:
  void restyle(double scale, double sharpness);

  std::string font_;
  double scale_ = 0, sharpness_ = 0;
};

}  // namespace skulk::viewer
