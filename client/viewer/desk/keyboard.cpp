#include "client/viewer/desk/keyboard.hpp"

#include <GLFW/glfw3.h>

#include <utility>

#include "client/viewer/desk/edit_actions.hpp"

namespace skulk::viewer {

void Keyboard::handle(const Input& input) {
  const bool arrow = input.code >= GLFW_KEY_RIGHT && input.code <= GLFW_KEY_UP;
  if (input.kind == Input::Kind::kKeyUp) {
    if (arrows_.erase(input.code) > 0 && driving()) drive();
  } else if (input.control) {
    press_with_control(input.code);
  } else if (arrow) {
    arrows_.insert(input.code);
    drive();
  } else {
    press(input);
  }
}

void Keyboard::press(const Input& input) {
  if (input.code >= GLFW_KEY_1 && input.code <= GLFW_KEY_9) {
    desk_.tool = static_cast<Tool>(input.code - GLFW_KEY_1);
    mouse_.drop_outline();
  }
  switch (input.code) {
    case GLFW_KEY_SPACE:
      desk_.toggle_playing();
      break;
    case GLFW_KEY_PERIOD:
      desk_.step();
      break;
    case GLFW_KEY_F:
      desk_.following = !desk_.following;
      break;
    case GLFW_KEY_HOME:
      desk_.show_all();
      break;
    case GLFW_KEY_ENTER:
      mouse_.close_outline();
      break;
    case GLFW_KEY_ESCAPE:
      if (mouse_.drop_outline()) break;
      desk_.selection = {};
      desk_.tool = Tool::kMove;
      break;
    case GLFW_KEY_DELETE:
    case GLFW_KEY_BACKSPACE:
      if (desk_.selection.empty() || !desk_.editing) break;
      desk_.edit({.chosen = std::exchange(desk_.selection, {}), .remove = true});
      break;
    default:
      break;
  }
}

void Keyboard::press_with_control(int key) {
  if (key == GLFW_KEY_S) desk_.save();
  if (key == GLFW_KEY_Q) desk_.closing = true;
  if (key == GLFW_KEY_E && desk_.attached) desk_.editing = !desk_.editing;
  if (key == GLFW_KEY_Z && !desk_.attached) desk_.send(Undo{});
  if (key == GLFW_KEY_R && !desk_.attached) desk_.send(Restart{});
}

void Keyboard::drive() {
  settle();
  const CrowdMember* const member = desk_.chosen_member();
  if (!desk_.editing || member == nullptr || member->agent == nullptr) return;
  if (!driven_) driven_ = *member->agent;
  if (!desk_.attached) desk_.playing = true;

  const auto held = [&](int key) { return static_cast<double>(arrows_.count(key)); };
  const Vec2 on_screen{held(GLFW_KEY_RIGHT) - held(GLFW_KEY_LEFT),
                       held(GLFW_KEY_DOWN) - held(GLFW_KEY_UP)};
  const Vec2 way = unit(desk_.camera.to_world(on_screen) - desk_.camera.to_world({}));
  // So far off that the way there hardly turns while the agent slides along a wall.
  const Vec2 far = member->position + way * (20 * desk_.bounds().longer_side());
  desk_.edit(drive_agent(member->id(), way != Vec2{} ? std::optional(far) : std::nullopt));
}

void Keyboard::settle(bool leaving) {
  if (!driven_) return;
  if (!leaving && desk_.editing && desk_.selection.actors == std::set{driven_->id()}) return;
  desk_.send(release_agent(*std::exchange(driven_, std::nullopt)));
}

}  // namespace skulk::viewer
