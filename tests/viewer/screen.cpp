#include "tests/viewer/screen.hpp"

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace skulk::test {
namespace {

constexpr std::streamoff kColumns = 1400;
constexpr std::streamoff kRows = 900;
constexpr std::streamoff kPixelBytes = 4;

std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

}  // namespace

Screen::Screen()
    : server_({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir",
               frames_.path(), "-screen", "0",
               std::to_string(kColumns) + "x" + std::to_string(kRows) + "x24"}) {
  const std::string number = first_line(server_.read_line());
  if (number.empty()) throw std::runtime_error("Xvfb did not start: " + server_.wait().err);
  variable_ = "DISPLAY=:" + number;
}

Screen::~Screen() {
  server_.signal(SIGTERM);  // So that it removes its socket.
  server_.wait();
}

void Screen::set_dots_per_inch(int dots) const {
  Process({variable_, "xprop", "-root", "-f", "RESOURCE_MANAGER", "8s", "-set", "RESOURCE_MANAGER",
           "Xft.dpi: " + std::to_string(dots)})
      .finish();
}

std::string Screen::xdotool(const Words& arguments) const {
  Words command{variable_, "xdotool"};
  command.insert(command.end(), arguments.begin(), arguments.end());
  return Process(command).finish().out;
}

void Screen::move(Pixel to) const {
  xdotool({"mousemove", std::to_string(to.x), std::to_string(to.y)});
}

void Screen::click(Pixel at, Button button) const {
  move(at);
  const std::string number = std::to_string(button);
  xdotool({"mousedown", number, "mouseup", number});
}

void Screen::drag(Pixel from, Pixel to) const {
  move(from);
  xdotool({"mousedown", "1"});
  move({(from.x + to.x) / 2, (from.y + to.y) / 2});
  move(to);
  xdotool({"mouseup", "1"});
}

std::string Screen::title() const {
  return first_line(xdotool({"search", "--onlyvisible", "--name", "Skulk$", "getwindowname"}));
}

std::string Screen::pixels(Pixel corner, Pixel opposite) const {
  // The server keeps the screen in this file, which ends with the pixels.
  std::ifstream file(frames_.path("Xvfb_screen0"), std::ios::binary);
  const std::streamoff width = (opposite.x - corner.x + 1) * kPixelBytes;
  std::string bytes(width * (opposite.y - corner.y + 1), '\0');
  for (int y = corner.y; y <= opposite.y; ++y) {
    file.seekg(((y - kRows) * kColumns + corner.x) * kPixelBytes, std::ios::end);
    file.read(&bytes[(y - corner.y) * width], width);
  }
  if (!file) throw std::runtime_error("cannot read the screen");
  return bytes;
}

std::uint32_t Screen::colour(Pixel at) const {
  std::uint32_t pixel = 0;
  std::memcpy(&pixel, pixels(at, at).data(), sizeof pixel);
  return pixel & 0xFFFFFF;
}

std::size_t Screen::digest(Pixel corner, Pixel opposite) const {
  return std::hash<std::string>()(pixels(corner, opposite));
}

}  // namespace skulk::test
