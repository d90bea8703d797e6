#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/viewer/desk/input.hpp"

struct GLFWwindow;

namespace skulk::viewer {

/// The program's one window, with an OpenGL 4.5 context that is current on the thread that made it.
class Window {
 public:
  /// `size` grows with the monitor's scale, unless the window is hidden. Throws std::runtime_error.
  Window(Vec2 size, bool hidden);

  [[nodiscard]] GLFWwindow* handle() const { return handle_.get(); }

  [[nodiscard]] Vec2 size() const;          ///< In points.
  [[nodiscard]] Vec2 pixels() const;        ///< The same in pixels.
  [[nodiscard]] double text_scale() const;  ///< What the desktop asks for, beyond that.
  [[nodiscard]] bool has_cursor() const;

  /// Returns at the next event or `wake`, or after `seconds`, with the input since the last call.
  [[nodiscard]] std::vector<Input> wait(double seconds);

  /// Any thread may call it, while there is a window.
  static void wake();

  /// Whether its close button has been pressed since the last call.
  [[nodiscard]] bool take_close_request();

  void set_title(const std::string& title);
  void show_frame();
  void hide();

 private:
  void listen();
  static void record(GLFWwindow* handle, Input input, int modifiers = 0);

  std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> handle_;
  Vec2 cursor_;
  std::vector<Input> inputs_;
  std::string title_;
};

}  // namespace skulk::viewer
