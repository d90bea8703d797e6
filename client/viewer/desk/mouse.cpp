#include "client/viewer/desk/mouse.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/viewer/desk/edit_actions.hpp"

namespace skulk::viewer {
namespace {

constexpr double kSlack = 3;  ///< Points that a click may slip.
constexpr double kZoomPerNotch = 1.25;

/// Points along the level's longer side. At the most, floats are still good to a tenth of one.
constexpr double kLeastLevel = 50;
constexpr double kMostLevel = 1e6;

template <class Things>
const auto* with_id(const Things& things, const std::string& id) {
  const auto found = std::ranges::find(things, id, &Things::value_type::id);
  return found != things.end() ? &*found : nullptr;
}

Box box_between(Vec2 a, Vec2 b) { return Box::around(std::array{a, b}); }

}  // namespace

void Mouse::handle(const Input& input, bool on_map) {
  cursor_ = input.point;
  if (input.kind == Input::Kind::kPress && on_map && !drag_) press(input);
  if (input.kind == Input::Kind::kScroll && on_map) scroll(input);
  if (input.kind == Input::Kind::kMove && drag_) move(input.point);
  if (input.kind == Input::Kind::kRelease && drag_ && input.code == button_) release(input);
}

void Mouse::press(const Input& input) {
  const Vec2 place = desk_.camera.to_world(input.point);
  button_ = input.code;
  pressed_point_ = input.point;
  pressed_place_ = place;
  moved_ = false;
  drag_ = input.code == GLFW_MOUSE_BUTTON_LEFT ? use_tool(input, place) : pan(place);
  if (input.code != GLFW_MOUSE_BUTTON_RIGHT) return;
  drag_->click = [this](Vec2 goal) {
    if (close_outline() || desk_.selection.actors.empty()) return;
    desk_.edit(send_agents(desk_.selection, goal));
  };
}

void Mouse::move(Vec2 point) {
  moved_ = moved_ || distance(point, pressed_point_) > kSlack * desk_.scale;
  if (moved_ && drag_->move) drag_->move(desk_.camera.to_world(point));
}

void Mouse::release(const Input& input) {
  const Drag drag = *std::exchange(drag_, std::nullopt);
  if (moved_ && drag.drop) drag.drop(desk_.camera.to_world(input.point));
  if (!moved_ && drag.click) drag.click(pressed_place_);
}

void Mouse::scroll(const Input& input) {
  const double side = desk_.bounds().longer_side();
  const double zoom = desk_.camera.zoom * std::pow(kZoomPerNotch, input.scroll);
  desk_.camera.zoom_at(input.point, std::clamp(zoom, kLeastLevel / side, kMostLevel / side));
}

Mouse::Drag Mouse::use_tool(const Input& input, Vec2 place) {
  switch (desk_.can_use(desk_.tool) ? desk_.tool : Tool::kMove) {
    case Tool::kMove:
      break;
    case Tool::kSelect:
      return select(place, input.shift);
    case Tool::kPath:
      return lay_path(place);
    case Tool::kGuard: {
      const std::string id = desk_.new_ids("guard", 1).front();
      return adding(id, place, [=, this](Vec2 towards) {
        return add_guard(desk_, id, place, degrees_of(towards - place));
      });
    }
    case Tool::kBlock:
      return {
          .drop =
              [=, this](Vec2 corner) {
                desk_.edit(add_obstacle(desk_.new_ids("obstacle", 1).front(),
                                        draw::ring_of(box_between(place, corner)), desk_.new_kind));
              },
          .boxed = true};
    case Tool::kOutline:
      add_corner(place);
      return {};
    case Tool::kAgents: {
      const std::vector<std::string> ids = desk_.new_ids("agent", desk_.new_agents);
      desk_.edit(add_agents(desk_, ids, place));
      desk_.selection = {.actors = {ids.begin(), ids.end()}};
      return {};
    }
    case Tool::kDisc:
    case Tool::kBox: {
      const bool box = std::exchange(desk_.tool, Tool::kMove) == Tool::kBox;
      const std::string id = desk_.new_ids(box ? "box" : "disc", 1).front();
      return adding(id, place, [=, this](Vec2 to) { return add_body(desk_, id, to, box); });
    }
  }
  if (const std::optional<Grip> grip = pick(desk_, place)) {
    return take_hold(*grip, place, input.shift);
  }
  if (input.shift) return select(place, false);
  Drag drag = pan(place);
  drag.click = [this](Vec2) { desk_.selection = {}; };
  return drag;
}

Mouse::Drag Mouse::pan(Vec2 place) {
  return {.move = [=, this](Vec2) {
    desk_.following = false;
    desk_.camera.pin(place, cursor_);
  }};
}

Mouse::Drag Mouse::select(Vec2 place, bool adding) {
  const auto choose = [=, this](Selection group) {
    if (adding) group.actors.merge(desk_.selection.actors);
    desk_.selection = std::move(group);
  };
  const auto drop = [=, this](Vec2 to) { choose(pick_group(desk_, box_between(place, to))); };
  const auto click = [=, this](Vec2) {
    const std::optional<Grip> grip = pick(desk_, place);
    Selection one;
    if (grip && (grip->kind == Grip::Kind::kMember || grip->kind == Grip::Kind::kGuard)) {
      one.actors = {grip->id};
    }
    choose(one);
  };
  return {.drop = drop, .click = click, .boxed = true};
}

Mouse::Drag Mouse::take_hold(const Grip& grip, Vec2 place, bool shift) {
  const Vec2 offset = grip.place - place;
  std::optional<v1::Observer> guard;
  if (const auto* found = with_id(*desk_.scene->guards, grip.id)) guard = *found;
  const auto drag_or_pan = [&](const std::function<Edit(Vec2)>& make_edit) {
    return desk_.editing ? editing(make_edit) : pan(place);
  };

  switch (grip.kind) {
    case Grip::Kind::kStart:
    case Grip::Kind::kGoal:
      return {.move = [=, this](Vec2 to) {
        v1::PathQuery& query = *desk_.query();
        *(grip.kind == Grip::Kind::kStart ? query.mutable_start() : query.mutable_goal()) =
            to_message(to + offset);
        desk_.send(QueriesChanged{});
      }};
    case Grip::Kind::kCone:
      desk_.selection = {.actors = {grip.id}};
      return editing([=](Vec2 to) {
        return turn_cone(grip.id, guard ? &*guard : nullptr, degrees_of(to - grip.place));
      });
    case Grip::Kind::kGuard:
      desk_.selection = {.actors = {grip.id}};
      return drag_or_pan([=](Vec2 to) { return shift_guard(*guard, to - place); });
    case Grip::Kind::kMember:
      if (!shift) desk_.selection = {};
      desk_.selection.actors.insert(grip.id);
      return drag_or_pan([=](Vec2 to) { return place_member(grip.id, to + offset); });
    case Grip::Kind::kDoor: {
      const v1::DoorState now = with_id(desk_.scene->level->doors(), grip.id)->state();
      const v1::DoorState toggled =
          now <= v1::DOOR_STATE_OPEN ? v1::DOOR_STATE_SHUT : v1::DOOR_STATE_OPEN;
      Drag drag = pan(place);
      drag.click = [=, this](Vec2) {
        desk_.edit(switch_door(grip.id, shift ? v1::DOOR_STATE_LOCKED : toggled));
      };
      return drag;
    }
    case Grip::Kind::kObstacle:
      break;
  }
  // Walls cover much of a map, so a drag moves only one that has been clicked.
  if (desk_.selection.obstacles.contains(grip.id)) {
    return drag_or_pan([=](Vec2 to) { return place_obstacle(grip.id, to + offset); });
  }
  Drag drag = pan(place);
  drag.click = [=, this](Vec2) { desk_.selection = {.obstacles = {grip.id}}; };
  return drag;
}

Mouse::Drag Mouse::lay_path(Vec2 place) {
  return {.move = [=, this](Vec2 goal) {
    if (desk_.queries.empty()) desk_.queries.emplace_back();
    *desk_.query()->mutable_start() = to_message(place);
    *desk_.query()->mutable_goal() = to_message(goal);
    desk_.view.shown.set(kPath);
    desk_.send(QueriesChanged{});
  }};
}

Mouse::Drag Mouse::editing(const std::function<Edit(Vec2)>& make_edit) {
  return {.move = [make_edit, gesture = desk_.new_gesture(), this](Vec2 to) {
    Edit edit = make_edit(to);
    edit.gesture = gesture;
    desk_.edit(std::move(edit));
  }};
}

Mouse::Drag Mouse::adding(const std::string& id, Vec2 place,
                          const std::function<Edit(Vec2)>& make_edit) {
  desk_.selection = {.actors = {id}};
  Drag drag = editing(make_edit);
  drag.move(place);
  return drag;
}

void Mouse::add_corner(Vec2 place) {
  const auto is_at = [&](Vec2 corner) {
    return distance(corner, place) * desk_.camera.zoom <= 2 * kSlack * desk_.scale;
  };
  if (outline_.size() > 2 && (is_at(outline_.front()) || is_at(outline_.back()))) {
    close_outline();
  } else {
    outline_.push_back(place);
  }
}

bool Mouse::close_outline() {
  if (outline_.size() > 2) {
    desk_.edit(add_obstacle(desk_.new_ids("obstacle", 1).front(), outline_, desk_.new_kind));
  }
  return drop_outline();
}

bool Mouse::drop_outline() { return !std::exchange(outline_, {}).empty(); }

Ring Mouse::preview() const {
  const Vec2 place = desk_.camera.to_world(cursor_);
  if (drag_ && drag_->boxed && moved_) return draw::ring_of(box_between(pressed_place_, place));
  Ring ring = outline_;
  if (!ring.empty() && desk_.tool == Tool::kOutline) ring.push_back(place);
  return ring;
}

}  // namespace skulk::viewer
