#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "client/draw/camera.hpp"
#include "client/viewer/world/feed.hpp"

namespace skulk::viewer {

/// What a press on the map does. The keys 1 to 9 pick them in this order.
enum class Tool { kMove, kSelect, kPath, kGuard, kBlock, kOutline, kAgents, kDisc, kBox };

/// All that the user has set, beside the latest scene. It belongs to the window's thread.
struct Desk {
  std::function<void(Command)> send;
  std::shared_ptr<const Scene> scene = std::make_shared<Scene>();

  draw::Camera camera;
  double scale = 1;  ///< Of text, marks, and the reach of the cursor.
  Box map_room;      ///< The points of the window that no panel covers.

  bool attached = false;  ///< The environment is a server's own.
  bool editing = true;
  bool playing = false;
  double pace = 1;
  Wishes view;  ///< But for its query and its pace.

  std::vector<v1::PathQuery> queries;
  std::size_t query_index = 0;

  Tool tool = Tool::kMove;
  v1::ObstacleKind new_kind = v1::OBSTACLE_KIND_WALL;
  v1::Layer new_layer = v1::LAYER_GROUND;
  int new_agents = 1;

  Selection selection;
  bool following = false;
  int slider_gesture = 0;  ///< Of the slider that was last taken hold of.
  std::string save_file;
  bool closing = false;  ///< The user has asked to leave.

  [[nodiscard]] Wishes wishes() const;
  [[nodiscard]] Box bounds() const;

  /// Null if there is none.
  [[nodiscard]] v1::PathQuery* query();
  /// The one agent or body that is selected.
  [[nodiscard]] const CrowdMember* chosen_member() const;

  [[nodiscard]] bool can_use(Tool wanted) const { return editing || wanted <= Tool::kPath; }

  /// Each of these does nothing while editing is off.
  void edit(Edit edit) const;
  void step();
  void toggle_playing() { playing = editing && !playing; }

  void save() const;
  void show_all();

  /// A number for the edits of one gesture.
  [[nodiscard]] int new_gesture() { return ++gestures_; }

  /// "guard-1" and so on: ids that nothing has, and that have not been given before.
  [[nodiscard]] std::vector<std::string> new_ids(const std::string& stem, int count);

 private:
  int gestures_ = 0;
  std::map<std::string, int> last_numbers_;
};

}  // namespace skulk::viewer
