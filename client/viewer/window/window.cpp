#include "client/viewer/window/window.hpp"

#include <GLFW/glfw3.h>
#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "server/gl/context.hpp"

namespace skulk::viewer {
namespace {

[[noreturn]] void fail_to_open(const char* what) {
  const char* cause = nullptr;
  glfwGetError(&cause);
  throw std::runtime_error(fmt::format(
      "cannot open {} ({}). Without one, `skulk plan --image FILE.png` and `skulk simulate --image "
      "FILE.png` draw pictures",
      what, cause != nullptr ? cause : "no cause is given"));
}

GLFWwindow* open_window(Vec2 size, bool hidden) {
  // GLFW lasts as long as the process. Ending it would unload Mesa, which then leaks its globals.
  if (glfwInit() == GLFW_FALSE) fail_to_open("a display");
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, hidden ? GLFW_FALSE : GLFW_TRUE);
  glfwWindowHint(GLFW_SCALE_TO_MONITOR, hidden ? GLFW_FALSE : GLFW_TRUE);
  GLFWwindow* const handle = glfwCreateWindow(static_cast<int>(size.x), static_cast<int>(size.y),
                                              "Skulk", nullptr, nullptr);
  if (handle == nullptr) fail_to_open("a window with OpenGL 4.5");
  return handle;
}

/// GLFW numbers a key by where it lies, and Ctrl+Z must be the Z that is printed on it.
int key_as_printed(int key, int scancode) {
  const char* const name = glfwGetKeyName(key, scancode);
  return name != nullptr && name[0] >= 'a' && name[0] <= 'z' ? GLFW_KEY_A + (name[0] - 'a') : key;
}

Vec2 size_of(GLFWwindow* handle, void (*get)(GLFWwindow*, int*, int*)) {
  int width = 0;
  int height = 0;
  get(handle, &width, &height);
  return {std::max<double>(width, 1), std::max<double>(height, 1)};
}

}  // namespace

Window::Window(Vec2 size, bool hidden) : handle_(open_window(size, hidden), glfwDestroyWindow) {
  glfwMakeContextCurrent(handle());
  glfwSwapInterval(1);
  gl::load_functions();
  glfwGetCursorPos(handle(), &cursor_.x, &cursor_.y);
  listen();
}

void Window::listen() {
  using Kind = Input::Kind;
  glfwSetWindowUserPointer(handle(), this);
  glfwSetCursorPosCallback(handle(), [](GLFWwindow* from, double x, double y) {
    record(from, {.kind = Kind::kMove, .point = {x, y}});
  });
  glfwSetMouseButtonCallback(handle(), [](GLFWwindow* from, int button, int action, int modifiers) {
    record(from, {.kind = action == GLFW_PRESS ? Kind::kPress : Kind::kRelease, .code = button},
           modifiers);
  });
  glfwSetScrollCallback(handle(), [](GLFWwindow* from, double /*across*/, double notches) {
    record(from, {.kind = Kind::kScroll, .scroll = notches});
  });
  glfwSetKeyCallback(handle(), [](GLFWwindow* from, int key, int scancode, int action, int held) {
    if (action == GLFW_REPEAT && key != GLFW_KEY_PERIOD) return;
    const Kind kind = action == GLFW_RELEASE ? Kind::kKeyUp : Kind::kKeyDown;
    record(from, {.kind = kind, .code = key_as_printed(key, scancode)}, held);
  });
}

void Window::record(GLFWwindow* handle, Input input, int modifiers) {
  Window& window = *static_cast<Window*>(glfwGetWindowUserPointer(handle));
  if (input.kind == Input::Kind::kMove) window.cursor_ = input.point;
  input.point = window.cursor_;
  input.shift = (modifiers & GLFW_MOD_SHIFT) != 0;
  input.control = (modifiers & GLFW_MOD_CONTROL) != 0;
  window.inputs_.push_back(input);
}

Vec2 Window::size() const { return size_of(handle(), glfwGetWindowSize); }

Vec2 Window::pixels() const { return size_of(handle(), glfwGetFramebufferSize); }

double Window::text_scale() const {
  float scale = 1;
  glfwGetWindowContentScale(handle(), &scale, nullptr);
  return scale * size().x / pixels().x;
}

bool Window::has_cursor() const { return glfwGetWindowAttrib(handle(), GLFW_HOVERED) != 0; }

std::vector<Input> Window::wait(double seconds) {
  glfwWaitEventsTimeout(seconds);
  return std::exchange(inputs_, {});
}

void Window::wake() { glfwPostEmptyEvent(); }

bool Window::take_close_request() {
  const bool requested = glfwWindowShouldClose(handle()) != 0;
  glfwSetWindowShouldClose(handle(), GLFW_FALSE);
  return requested;
}

void Window::set_title(const std::string& title) {
  if (std::exchange(title_, title) != title) glfwSetWindowTitle(handle(), title.c_str());
}

void Window::show_frame() { glfwSwapBuffers(handle()); }

void Window::hide() { glfwHideWindow(handle()); }

}  // namespace skulk::viewer
