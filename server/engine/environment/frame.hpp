#pragma once

#include <algorithm>
#include <vector>

#include "server/engine/level/exposure_data.hpp"
#include "server/engine/nav/graph/nav_data.hpp"
#include "server/engine/path/cost/query_context.hpp"
#include "server/engine/path/query/probe.hpp"

namespace skulk {

/// Converts a query's points to the level's local frame, and its answer's points back.
class Frame {
 public:
  explicit Frame(Vec2 origin) : origin_(origin) {}

  void enter(Vec2& point) {
    given_.push_back(point);
    point = point - origin_;
  }
  void enter(PathQuery& query) {
    enter(query.start);
    enter(query.goal);
    for (Vec2& goal : query.other_goals) enter(goal);
    if (query.previous) shift(query.previous->points, -origin_);
  }
  void enter(ask::NearestFree& question) { enter(question.point); }
  void enter(ask::Clearance& question) { enter(question.point); }
  void enter(ask::RandomPoint& question) { enter(question.from); }
  void enter(ask::CheckPath& question) { shift(question.points, -origin_); }
  void enter(auto& ray) {
    enter(ray.from);
    enter(ray.to);
  }

  void leave(Path& path) const {
    if (path.points.empty()) return;
    // A timed path that waits at an end has that point twice.
    const Segment ends{path.points.front(), path.points.back()};
    for (Vec2& point : path.points) {
      if (point == ends.from || point == ends.to) {
        leave(point);
      } else {
        point = point + origin_;
      }
    }
    for (AxisPoint& point : path.corridor) point = point.moved_by(origin_);
  }
  void leave(PlaceAnswer& answer) const {
    if (answer.point) leave(*answer.point);
  }
  void leave(ClearanceAnswer& answer) const {
    if (answer.wall) leave(*answer.wall);
  }
  void leave(RayAnswer& answer) const { leave(answer.point); }
  void leave(bool& /*answer*/) const {}
  void leave(PathCheckAnswer& answer) const {
    if (answer.block) leave(*answer.block);
    leave(answer.path);
  }

 private:
  static void shift(Polyline& line, Vec2 offset) {
    for (Vec2& point : line) point = point + offset;
  }

  /// A point that the query gave comes back bit for bit. Adding the origin again might round it.
  void leave(Vec2& point) const {
    const auto same = std::ranges::find(given_, point, [&](Vec2 given) { return given - origin_; });
    point = same != given_.end() ? *same : point + origin_;
  }

  Vec2 origin_;
  std::vector<Vec2> given_;
};

/// Returns `work(context)` for an agent of this radius. The profile's layer must have free space.
auto in_context(const ExposureData& exposure_data, const Profile& profile, double radius,
                const auto& work) {
  const LevelState& level_state = *exposure_data.level_state();
  const NavQuery nav(*level_state.level()->nav_data(profile.layer)->corridors,
                     level_state.overlay(), profile);
  const double sight_radius = profile.observer_filter.sight_radius.value_or(radius);
  return work(exposure_data.context(profile.layer, nav,
                                    level_state.disc_of(profile, radius, sight_radius)));
}

}  // namespace skulk
