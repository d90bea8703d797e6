#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/viewer/desk/desk.hpp"

namespace skulk::viewer {

/// Something that the cursor can take hold of.
struct Grip {
  enum class Kind { kStart, kGoal, kCone, kGuard, kMember, kDoor, kObstacle };

  Kind kind = Kind::kStart;
  std::string id;
  Vec2 place;  ///< Where it is in the world. For a cone, where its eye is.
};

/// The knob by which a cone is turned.
struct Knob {
  std::string id;
  Vec2 eye, place;
};

/// For those who stand still and do not look all round, unless there are too many to tell apart.
[[nodiscard]] std::vector<Knob> knobs_of(const Desk& desk);

/// What is shown at a place, within the cursor's reach.
[[nodiscard]] std::optional<Grip> pick(const Desk& desk, Vec2 place);

/// The agents and bodies in a box.
[[nodiscard]] Selection pick_group(const Desk& desk, const Box& box);

}  // namespace skulk::viewer
