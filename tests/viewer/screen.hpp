#pragma once

#include <cstdint>
#include <string>

#include "tests/support/process.hpp"

namespace skulk::test {

/// From the top left corner.
struct Pixel {
  int x = 0, y = 0;
};

enum Button { kLeftButton = 1, kRightButton = 3, kWheelAway = 4 };

/// An X server of its own, whose mouse and keys xdotool works. It has no window manager, so a
/// window lies in the top left corner, and gets the keys while the mouse is in it.
class Screen {
 public:
  Screen();
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;
  ~Screen();

  /// DISPLAY=..., for a Process.
  [[nodiscard]] const std::string& variable() const { return variable_; }

  /// For the programs that start afterwards, as a desktop sets it.
  void set_dots_per_inch(int dots) const;

  /// Returns what it prints.
  std::string xdotool(const Words& arguments) const;

  void move(Pixel to) const;
  void click(Pixel at, Button button = kLeftButton) const;
  void drag(Pixel from, Pixel to) const;
  void key(const std::string& name) const { xdotool({"key", name}); }

  /// Of the viewer's window; empty while there is none.
  [[nodiscard]] std::string title() const;

  /// 0xRRGGBB.
  [[nodiscard]] std::uint32_t colour(Pixel at) const;

  /// The same for the same picture in a box.
  [[nodiscard]] std::size_t digest(Pixel corner, Pixel opposite) const;

 private:
  [[nodiscard]] std::string pixels(Pixel corner, Pixel opposite) const;

  Scratch frames_;
  Process server_;
  std::string variable_;
};

}  // namespace skulk::test
