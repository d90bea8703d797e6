#pragma once

#include <optional>
#include <vector>

#include "server/engine/crowd/agent/guidance.hpp"
#include "server/engine/crowd/agent/timetable.hpp"
#include "server/engine/path/cost/cost_field.hpp"

namespace skulk {

class Archive;

/// Whether the walls at a place leave no room for two discs of a radius to pass each other.
[[nodiscard]] inline bool is_narrow(const CorridorMap& map, const Location& place, double radius) {
  return place.clearance < 2 * radius &&
         map.axis().point_at(place.edge, place.fraction).clearance < 2 * radius;
}

/// A planned path and an agent's progress on it, by the Indicative Route Method. The agent heads
/// for an attraction point. That point slides ahead along the path for as long as the straight line
/// to it is clear and costs no more than the path.
class PathFollower {
 public:
  PathFollower() = default;
  /// Leads straight to one point.
  explicit PathFollower(Vec2 end) : end_(end), attraction_(end), points_(1) {}
  /// The path must have points.
  PathFollower(const Path& path, const QueryContext& context, const AgentParams& params);

  [[nodiscard]] bool empty() const { return points_.empty(); }
  [[nodiscard]] Vec2 attraction() const { return attraction_; }
  /// Whether the attraction point has stopped at the path's end, or at a link.
  [[nodiscard]] bool at_stop() const { return ahead_ >= stop_; }
  [[nodiscard]] bool at_end() const { return ahead_ >= length_; }
  /// The approximate distance along the path of an agent at `position`.
  [[nodiscard]] double along(Vec2 position) const {
    return ahead_ - distance(position, attraction_);
  }

  [[nodiscard]] const Timetable& timetable() const { return timetable_; }
  /// The point at a distance along the path. Unset if that point is on a link.
  [[nodiscard]] std::optional<Vec2> place_at(double along) const;
  [[nodiscard]] std::optional<Vec2> place_due(double time) const {
    return place_at(timetable_.along_at(time));
  }
  /// Limits the attraction point to this distance along the path.
  void hold_to(double along) { leash_ = along; }
  [[nodiscard]] bool on_leash() const { return ahead_ >= leash_ && leash_ < length_; }
  /// Whether the timetable lets the agent enter the link ahead.
  [[nodiscard]] bool may_pass_link(double time) const {
    return timetable_.empty() || timetable_.along_at(time) > stop_;
  }

  /// Moves the attraction point to about `reach` ahead of an agent at `position`, and to at least
  /// `least` if walls allow. Returns false if the agent has no clear line back to the path.
  [[nodiscard]] bool look_ahead(Vec2 position, double reach, double least, const CostField& costs);
  /// Advances the attraction point, ignoring obstacles.
  void skip(double length) { move_to(std::min(ahead_ + length, stop_)); }

  /// The gap to keep from a wall on each side.
  struct Lanes {
    double right = 0, left = 0;
    double worth = 0;  ///< The extra cost that keeping the gap is worth.
  };
  /// If the attraction point is closer to a wall than `lanes` asks, aims beside the point, unless
  /// that is much more exposed. The offset holds until the next call.
  void swing_wide(Vec2 position, Lanes lanes, const CostField& costs);

  [[nodiscard]] Guidance guidance(Vec2 position) const;
  /// Whether the path enters a view between about `position` and the attraction point.
  [[nodiscard]] bool leads_into(const BodyView& view, Vec2 position) const {
    return leads_into(view, position, ahead_);
  }
  /// Prefetches the points round the attraction point.
  void prefetch() const { __builtin_prefetch(points_.data() + leg_); }

  /// The direction in which an agent at `position` will reach the path's end.
  [[nodiscard]] Vec2 last_direction(Vec2 position) const {
    return unit(end_ - (leg_ + 2 < points_.size() ? point(points_.size() - 2) : position));
  }

  /// A part of the path on which two agents of one size cannot pass each other.
  struct Bottleneck {
    Vec2 entry, exit;
    double from = 0, to = 0;  ///< Distances along the path.
  };
  /// Only the first call does anything. Cost: a point location for each radius of path near walls.
  void find_bottlenecks(const CorridorMap& map, double radius);
  /// The first known bottleneck that an agent at `position` has not passed, or null.
  [[nodiscard]] const Bottleneck* bottleneck_ahead(Vec2 position) const;

  /// Like bottleneck_ahead(), for chains of bottlenecks with no room to queue between them.
  [[nodiscard]] const Bottleneck* chain_ahead(Vec2 position) const;

  /// The link at which the attraction point waits, or null.
  [[nodiscard]] const LinkUse* link_ahead() const;
  /// Moves the attraction point to the far end of the link ahead.
  void pass_link();

  /// Whether the rest of the path can still be walked, with all its links.
  [[nodiscard]] bool passable(const CostField& costs) const;
  /// The cost of the rest of the path, as of the last call to price().
  [[nodiscard]] double cost_left() const { return length_ - ahead_ + points_[leg_].extra; }
  /// Whether the cost of the rest of the path, or of the part within `reach` of the attraction
  /// point, has risen enough to replan.
  [[nodiscard]] bool cost_has_risen(const CostField& costs, double reach = kInfinity) const;
  /// The least visible place from `reach` to twice that beyond the attraction point, as a distance
  /// along the path. Unset if a link or the path's end comes that soon.
  [[nodiscard]] std::optional<double> place_to_rejoin(const CostField& costs, double reach) const;
  /// Adds the rest of this path, after the distance `along`, to a path that leads there.
  void append_rest(double along, Path& path) const;
  /// The rest of the path, for an agent at `position`.
  [[nodiscard]] PreviousPath rest(Vec2 position) const;
  /// Like rest(), as far as the distance `along`, which must come before any link.
  [[nodiscard]] Polyline stretch(Vec2 position, double along) const;
  /// Records the current cost of the rest of the path, as the baseline for cost_has_risen().
  void price(const CostField& costs);

  void serialize(Archive& archive);

 private:
  [[nodiscard]] bool leads_into(const BodyView& view, Vec2 position, double along) const;
  /// Whether the straight line to a point on the path cuts deep into a view that the path avoids.
  [[nodiscard]] bool cuts_into_view(Vec2 position, double along, const CostField& costs) const;

  struct Waypoint {
    float x = 0, y = 0;  ///< Relative to the path's end.
    float along = 0;
    float extra = 0;  ///< The cost from here to the end, minus the length.
  };

  [[nodiscard]] Vec2 point(std::size_t index) const {
    return end_ + Vec2{points_[index].x, points_[index].y};
  }
  /// The indices of the first and the last point of the current section between links.
  [[nodiscard]] std::size_t first() const;
  [[nodiscard]] std::size_t last() const;
  /// The index of the last point at or before `along`, within the current section.
  [[nodiscard]] std::size_t leg_at(double along) const;
  [[nodiscard]] Vec2 point_at(double along) const;
  void move_to(double along);
  /// Whether going straight to `along` costs no more than going there by the attraction point.
  [[nodiscard]] bool costs_no_more(Vec2 position, double along, const CostField& costs) const;
  /// Calls `visit(index)` for each remaining leg that is not a link, from the path's end backwards.
  template <typename Visit>
  void visit_rest(const Visit& visit) const;

  Vec2 end_, attraction_;
  Vec2 swing_;
  double ahead_ = 0;           ///< The attraction point's distance along the path.
  double stride_ = kInfinity;  ///< About how far the attraction point could last be moved.
  double stop_ = 0;            ///< The distance along the path of the next link, or of the end.
  double leash_ = kInfinity;
  double length_ = 0;
  std::uint32_t leg_ = 0;
  std::uint32_t links_passed_ = 0;
  bool held_back_ = false;  ///< The cost of a shortcut holds the attraction point back.
  bool surveyed_ = false;   ///< find_bottlenecks() has run.
  std::vector<Waypoint> points_;
  std::vector<Bottleneck> bottlenecks_, chains_;
  std::vector<LinkUse> links_;
  Timetable timetable_;
};

}  // namespace skulk
