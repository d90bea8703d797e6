#pragma once

#include <array>

#include "client/viewer/desk/keyboard.hpp"
#include "client/viewer/options.hpp"
#include "client/viewer/panels/layer_list.hpp"
#include "client/viewer/render/gl_renderer.hpp"
#include "client/viewer/window/toolkit.hpp"

namespace skulk::viewer {

/// Joins the window to the world. Each frame shows the latest scene that the feed has.
class Viewer {
 public:
  /// Keeps the reference. The scenario is empty for --env.
  Viewer(const Options& options, v1::Scenario scenario);

  /// Each of these throws what kept the world from opening. This one lasts until the user leaves.
  void run();

  /// Waits until every layer is up to date.
  void save_screenshot();

 private:
  void take_scene();
  void aim_camera();
  void measure_window();
  void handle(const Input& input);
  [[nodiscard]] bool is_on_map(Vec2 point) const;
  void draw_frame();
  void draw_map();
  [[nodiscard]] std::string title() const;

  const Options& options_;
  Desk desk_;
  Mouse mouse_{desk_};
  Keyboard keyboard_{desk_, mouse_};

  Window window_;
  Toolkit toolkit_{window_};
  GlRenderer renderer_;
  std::array<GpuMesh, kLayerCount> layers_;
  GpuMesh floor_, handles_, legend_;

  FrameCost cost_;
  Clock::time_point notice_until_;
  bool discarding_ = false;

  Feed feed_;  ///< Last, so that it wakes no window that has gone.
};

}  // namespace skulk::viewer
