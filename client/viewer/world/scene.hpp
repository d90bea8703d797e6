#pragma once

#include <cstdint>
#include <exception>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "client/draw/crowd_snapshot.hpp"
#include "client/draw/geometry.hpp"
#include "client/viewer/render/mesh.hpp"
#include "client/viewer/world/layers.hpp"
#include "skulk/v1/mind.pb.h"
#include "skulk/v1/scenario.pb.h"
#include "skulk/v1/visibility.pb.h"

namespace skulk::viewer {

using draw::CrowdMember;
using draw::heading_of;
using draw::to_box;
using draw::to_message;
using draw::to_vec;

/// What the user wants to see. None of it changes the environment, but for `pace`.
struct Wishes {
  LayerSet shown;
  std::optional<v1::PathQuery> query;
  std::optional<Vec2> hover;
  std::optional<double> foreseen;  ///< A time on the clock at which to show the cones.
  std::string field;               ///< Unless there is one of this id, the first.
  std::string team;                ///< Likewise, among those with a probability map.
  double pace = 0;                 ///< Seconds on the clock for each real one. 0: paused.
};

/// Never null, and never changed, so that a copy of a scene is cheap.
template <class Part>
class Shared {
 public:
  Shared(Part part = {}) : part_(std::make_shared<const Part>(std::move(part))) {}

  const Part& operator*() const { return *part_; }
  const Part* operator->() const { return part_.get(); }
  [[nodiscard]] const std::shared_ptr<const Part>& pointer() const { return part_; }

 private:
  std::shared_ptr<const Part> part_;
};

/// All that the window knows of the world.
struct Scene {
  v1::Revision revision;
  Shared<v1::Environment> level;             ///< Without bounds until it is open.
  Shared<std::vector<v1::Observer>> guards;  ///< The observers that no agent carries.
  Shared<draw::CrowdSnapshot> crowd;
  Shared<v1::GetMindsResponse> minds;
  Shared<v1::Path> path, shortest;
  Shared<v1::PointVisibility> hovered;
  std::array<std::shared_ptr<const Mesh>, kLayerCount> meshes;  ///< Null until first wanted.
  std::vector<v1::Event> events;                                ///< The latest few.
  std::map<std::string, double> timings;  ///< The seconds that each kind of call last took.

  bool complete = false;  ///< Every part is up to date.
  bool unsaved = false;
  std::string trouble;         ///< Why the world cannot be read just now.
  std::string notice;          ///< What came of the user's last action, if it is worth telling.
  int notices = 0;             ///< Counts them.
  std::exception_ptr failure;  ///< The world could not be opened at all.

  [[nodiscard]] bool open() const { return level->has_bounds(); }

  void tell(std::string text) {
    notice = std::move(text);
    ++notices;
  }
};

}  // namespace skulk::viewer
