#include "client/viewer/desk/pick.hpp"

#include <algorithm>

#include "server/engine/geometry/segment.hpp"

namespace skulk::viewer {
namespace {

constexpr double kReach = 9;     ///< Points.
constexpr double kKnobArm = 32;  ///< Points from the eye.
constexpr std::size_t kMostKnobs = 200;

bool stays_in_place(const v1::Observer& guard) {
  return std::ranges::all_of(guard.patrol().keyframes(), [&](const v1::Keyframe& keyframe) {
    return to_vec(keyframe.position()) == to_vec(guard.patrol().keyframes(0).position());
  });
}

template <class Eyes>
bool has_cone(const Eyes& eyes) {
  return eyes.has_fov_degrees() && eyes.fov_degrees() < 360;
}

/// The nearest of the small things.
std::optional<Grip> pick_mark(const Desk& desk, Vec2 place, double reach) {
  const LayerSet shown = desk.wishes().shown;
  std::optional<Grip> best;
  double least = kInfinity;
  const auto consider = [&](Grip::Kind kind, const std::string& id, Vec2 at, double radius = 0) {
    const double gap = distance(at, place);
    if (gap > std::max(reach, radius) || gap >= least) return;
    least = gap;
    best = {kind, id, at};
  };

  if (shown[kPath] && !desk.queries.empty()) {
    consider(Grip::Kind::kGoal, "", to_vec(desk.queries[desk.query_index].goal()));
    consider(Grip::Kind::kStart, "", to_vec(desk.queries[desk.query_index].start()));
  }
  for (const v1::Observer& guard : *desk.scene->guards) {
    if (shown[kGuards]) consider(Grip::Kind::kGuard, guard.id(), to_vec(guard.position()));
  }
  for (const CrowdMember& member : desk.scene->crowd->members()) {
    if (shown[kAgents])
      consider(Grip::Kind::kMember, member.id(), member.position, member.radius());
  }
  for (const Knob& knob : knobs_of(desk)) {
    if (distance(knob.place, place) >= std::min(reach, least)) continue;
    least = distance(knob.place, place);
    best = {Grip::Kind::kCone, knob.id, knob.eye};
  }
  return best;
}

}  // namespace

std::vector<Knob> knobs_of(const Desk& desk) {
  if (!desk.editing || !desk.wishes().shown[kGuards]) return {};
  const double arm = kKnobArm * desk.scale / desk.camera.zoom;
  std::vector<Knob> knobs;
  for (const v1::Observer& guard : *desk.scene->guards) {
    if (!has_cone(guard) || !stays_in_place(guard)) continue;
    const Vec2 eye = to_vec(guard.position());
    knobs.push_back({guard.id(), eye, eye + heading_of(guard.heading_degrees()) * arm});
  }
  for (const CrowdMember& member : desk.scene->crowd->members()) {
    if (desk.playing || member.agent == nullptr || !has_cone(member.agent->eyes())) continue;
    knobs.push_back(
        {member.id(), member.position, member.position + member.facing * (member.radius() + arm)});
  }
  if (knobs.size() > kMostKnobs) {
    std::erase_if(knobs,
                  [&](const Knob& knob) { return !desk.selection.actors.contains(knob.id); });
  }
  return knobs;
}

std::optional<Grip> pick(const Desk& desk, Vec2 place) {
  const double reach = kReach * desk.scale / desk.camera.zoom;
  if (std::optional<Grip> mark = pick_mark(desk, place, reach)) return mark;

  const v1::Environment& level = *desk.scene->level;
  for (const v1::Door& door : level.doors()) {
    const Segment leaf{to_vec(door.from()), to_vec(door.to())};
    if (desk.view.shown[kDoors] && leaf.squared_distance(place) <= squared(reach)) {
      return Grip{Grip::Kind::kDoor, door.id(), place};
    }
  }
  const auto& obstacles = level.obstacles();
  const auto top = std::find_if(obstacles.rbegin(), obstacles.rend(), [&](const v1::Obstacle& one) {
    return !one.id().empty() && desk.view.shown[layer_of(one.kind())] &&
           draw::contains(draw::rings_of(one), place);
  });
  if (top == obstacles.rend()) return std::nullopt;
  return Grip{Grip::Kind::kObstacle, top->id(), to_vec(top->position())};
}

Selection pick_group(const Desk& desk, const Box& box) {
  Selection group;
  for (const CrowdMember& member : desk.scene->crowd->members()) {
    if (desk.view.shown[kAgents] && box.contains(member.position)) group.actors.insert(member.id());
  }
  return group;
}

}  // namespace skulk::viewer
