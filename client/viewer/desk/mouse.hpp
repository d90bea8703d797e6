#pragma once

#include <functional>
#include <optional>

#include "client/viewer/desk/input.hpp"
#include "client/viewer/desk/pick.hpp"

namespace skulk::viewer {

/// Turns the mouse's events on the map into moves of the camera, selections and edits.
class Mouse {
 public:
  explicit Mouse(Desk& desk) : desk_(desk) {}

  /// Unless `on_map`, it only carries on a drag.
  void handle(const Input& input, bool on_map);

  /// Ends the outline that is being drawn. Each is false if there is none.
  bool close_outline();
  bool drop_outline();

  [[nodiscard]] bool dragging() const { return drag_.has_value(); }
  [[nodiscard]] Vec2 cursor() const { return cursor_; }

  /// What is being drawn or boxed in, up to the cursor.
  [[nodiscard]] Ring preview() const;

 private:
  /// Each may be empty, and is given the place under the cursor.
  struct Drag {
    std::function<void(Vec2)> move;
    std::function<void(Vec2)> drop;   ///< The button is let go after a move.
    std::function<void(Vec2)> click;  ///< It is let go without one.
    bool boxed = false;               ///< It shows a box from where it began.
  };

  void press(const Input& input);
  void move(Vec2 point);
  void release(const Input& input);
  void scroll(const Input& input);

  [[nodiscard]] Drag use_tool(const Input& input, Vec2 place);
  [[nodiscard]] Drag pan(Vec2 place);
  [[nodiscard]] Drag select(Vec2 place, bool adding);
  [[nodiscard]] Drag take_hold(const Grip& grip, Vec2 place, bool shift);
  [[nodiscard]] Drag lay_path(Vec2 place);
  [[nodiscard]] Drag editing(const std::function<Edit(Vec2)>& make_edit);
  [[nodiscard]] Drag adding(const std::string& id, Vec2 place,
                            const std::function<Edit(Vec2)>& make_edit);
  void add_corner(Vec2 place);

  Desk& desk_;
  Vec2 cursor_;  ///< In points.
  std::optional<Drag> drag_;
  int button_ = 0;
  Vec2 pressed_point_, pressed_place_;
  bool moved_ = false;
  Ring outline_;
};

}  // namespace skulk::viewer
