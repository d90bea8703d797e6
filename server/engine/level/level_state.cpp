#include "server/engine/level/level_state.hpp"

#include <algorithm>

#include "server/engine/level/sight.hpp"
#include "server/engine/visibility/resolution.hpp"

namespace skulk {
namespace {

/// The fraction of a move at which it reaches `line` from the left. Infinite if the move does not
/// head that way.
double fraction_to_line(const Segment& line, Vec2 from, Vec2 to) {
  const double before = side(line.from, line.to, from);
  const double after = side(line.from, line.to, to);
  return before > after ? std::max(before / (before - after), 0.0) : kInfinity;
}

}  // namespace

LevelState::LevelState(std::shared_ptr<const Level> level, Features features)
    : level_(std::move(level)) {
  fit(std::move(features), true);
  make_occluders();
}

LevelState::LevelState(const LevelState& before, std::shared_ptr<const Level> level,
                       std::optional<Features> features, bool gains_changed)
    : level_(std::move(level)), feature_data_(before.feature_data_), gains_(before.gains_) {
  if (features) fit(std::move(*features), gains_changed);
  make_occluders();
}

void LevelState::make_occluders() {
  using enum LevelOccluders::Walled;
  for (const Stance stance : {Stance::kStanding, Stance::kCrouched}) {
    for (const auto walled : {kNo, kSolid, kPassable}) {
      occluders_.emplace_back(level_->sight(stance), overlay(), walled);
    }
  }
}

void LevelState::fit(Features features, bool gains_changed) {
  const Vec2 origin = level_->origin();
  Overlay overlay(features, origin, level_->spec().bounds.moved_by(-origin));
  auto feature_data =
      std::make_shared<FeatureData>(FeatureData{std::move(features), std::move(overlay)});
  const std::vector<Door>& doors = feature_data->features.doors;
  for (std::size_t i = 0; i < doors.size(); ++i) {
    if (doors[i].state == DoorState::kOpen) continue;
    feature_data->door_occluders.push_back(door_occluder_of(doors[i]));
    feature_data->shut_doors.push_back(i);
  }
  feature_data_ = std::move(feature_data);

  if (!gains_changed) return;
  std::vector<GainMap::Patch> patches;
  for (const Zone& zone : feature_data_->overlay.zones()) {
    if (zone.visibility_factor != 1) patches.push_back({zone.shape, zone.visibility_factor});
  }
  gains_ = patches.empty() ? nullptr : std::make_shared<const GainMap>(std::move(patches));
}

RenderTarget LevelState::render_target(const Views& views, std::optional<double> radius) const {
  Grid grid = level_->summary().map_grid;
  grid.origin = level_->spec().bounds.min - level_->origin();
  if (radius && !level_->spec().cell_size) grid = planning_grid(grid, views, *radius);
  return {grid, radius.value_or(0), gains_};
}

SightDisc LevelState::disc_of(const Profile& profile, double radius, double sight_radius) const {
  using enum LevelOccluders::Walled;
  const Stance stance = effective(profile.observer_filter.stance);
  if (stance == Stance::kCrouched && profile.layer == Layer::kAir) {
    return disc_anywhere(stance, sight_radius);
  }
  if (sight_radius > radius) return {sight_radius, &occluders(stance, kSolid)};
  return {sight_radius, feature_data_->door_occluders.empty() ? nullptr : &occluders(stance, kNo)};
}

Stance LevelState::effective(Stance stance) const {
  return &level_->sight(stance) == &level_->sight(Stance::kStanding) ? Stance::kStanding : stance;
}

DoorOccluder LevelState::door_occluder_of(const Door& door) const {
  const Vec2 origin = level_->origin();
  return {{door.from - origin, door.to - origin}, level_->sight(Stance::kStanding).step()};
}

std::shared_ptr<const View> LevelState::view_of(Observer observer, Stance stance) const {
  const Vec2 position = observer.position - level_->origin();
  return std::make_shared<const View>(level_->sight(stance).view_from(
      position, std::move(observer), feature_data_->door_occluders));
}

RayAnswer LevelState::sight_ray(Vec2 from, Vec2 to, Stance stance) const {
  const Vec2 a = from - level_->origin();
  const Vec2 b = to - level_->origin();
  const Sight& sight = level_->sight(stance);
  // The reach is enough to get off a wall, or out of a corner, that the ray starts on.
  const auto eye = sight.eye_at(a, 4 * Sight::kEyeRadius * sight.step());
  if (!eye) return {.hit = true, .point = from};
  if (a == b) return {.point = to};

  RayAnswer answer;
  double fraction = 1;
  const auto stop = [&](const Segment& face, double at, const std::string& door_id) {
    if (at >= fraction) return;
    fraction = at;
    answer = {.hit = true, .normal = unit(left_of(face.to - face.from)), .door_id = door_id};
  };
  const Segment& wall = side_stopping(*eye->mesh, eye->point, eye->cell_side, b - a).segment;
  stop(wall, fraction_to_line(wall, a, b), {});

  const Box box = box_of({a, lerp(a, b, fraction)});
  for (std::size_t i = 0; i < feature_data_->door_occluders.size(); ++i) {
    if (!feature_data_->door_occluders[i].box().meets(box)) continue;
    const Door& door = overlay().doors()[feature_data_->shut_doors[i]];
    feature_data_->door_occluders[i].visit_faces(a, [&](const Segment& face) {
      if (side(a, b, face.from) > 0 || side(a, b, face.to) < 0) return;
      // The door's slab decides whether the ray stops. The hit is on the door's own line if the ray
      // crosses that line.
      Segment line{door.from, door.to};
      if (side(line.from, line.to, a) < 0) line = {door.to, door.from};
      const Segment& met = line.crosses({a, lerp(a, b, fraction)}) ? line : face;
      stop(met, fraction_to_line(met, a, b), door.id);
    });
  }
  answer.point = answer.hit ? lerp(from, to, fraction) : to;
  answer.distance = fraction * distance(from, to);
  return answer;
}

bool DirtyRegion::reaches(const View& view) const {
  return of_walls ||
         std::ranges::any_of(boxes, [&](const Box& box) { return view.depends_on(box); });
}

}  // namespace skulk
