#pragma once

#include <fmt/core.h>

#include <cfloat>
#include <stdexcept>

#include "server/engine/environment/environment.hpp"
#include "server/engine/nav/features/endpoints.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::fuzz {

inline void require(bool holds, std::string_view rule) {
  if (!holds) throw std::logic_error(fmt::format("it does not hold that {}", rule));
}

/// False if the engine refuses the input.
template <typename Work>
bool is_taken(const Work& work) {
  try {
    work();
    return true;
  } catch (const InvalidInput&) {
    return false;
  } catch (const LimitExceeded&) {
    return false;
  }
}

/// Judges one revision by the obstacles as they were given.
class Judge {
 public:
  Judge(SnapshotPtr snapshot, double farthest)
      : snapshot_(std::move(snapshot)),
        rounding_((kNoMove + 2) * Lattice(spec().bounds).step + 8 * DBL_EPSILON * farthest) {}

  void check(const PathQuery& query, const Path& path) const {
    const bool arrives = path.status == PathStatus::kFound;
    require(!arrives || !path.points.empty(), "a path that is found has points");
    if (path.points.empty()) return;
    require(std::isfinite(path.cost) && path.exposure >= 0 && path.length >= 0,
            "a path's measures are numbers");
    require(path.start_snapped || path.points.front() == query.start, "a path leaves its start");
    const Vec2 goal = path.goal_index == 0 ? query.goal : query.other_goals.at(path.goal_index - 1);
    require(!arrives || path.goal_snapped || path.points.back() == goal, "a path reaches its goal");

    const LevelSpec met = oracle::as_met_by(spec(), query.profile.layer);
    for (std::size_t i = 0; i + 1 < path.points.size(); ++i) {
      if (std::ranges::count(path.links, i, &LinkUse::point_index) > 0) continue;
      check_leg(met, {path.points[i], path.points[i + 1]}, query.radius);
    }
  }

  void check_against_fresh_build() const {
    const double repaired = snapshot_->level().summary().free_area;
    const double fresh = Level(spec()).summary().free_area;
    require(std::abs(repaired - fresh) <= 10 * rounding_ * spec().bounds.longer_side(),
            "an edited level has the free area of one that is built afresh");
  }

  /// Whether a point is in solid by more than rounding.
  [[nodiscard]] bool is_buried(Layer layer, Vec2 point) const {
    return is_buried(oracle::as_met_by(spec(), layer), point);
  }

  /// A point's clearance, less rounding.
  [[nodiscard]] double room_at(Layer layer, Vec2 point) const {
    return oracle::clearance(oracle::as_met_by(spec(), layer), point, point) - rounding_;
  }

 private:
  [[nodiscard]] const LevelSpec& spec() const { return snapshot_->level().spec(); }

  /// The oracle also keeps clear of edges with no area behind them, such as a spike's. So where it
  /// objects, the fault takes a point under the body with solid all round it.
  void check_leg(const LevelSpec& met, const Segment& leg, double radius) const {
    if (oracle::clearance(met, leg.from, leg.to) > std::max(radius - rounding_, 0.0)) return;
    const Vec2 aside = left_of(unit(leg.to - leg.from)) * std::max(radius - rounding_, 0.0);
    const Vec2 ahead = -left_of(aside);
    for (const double fraction : {0.0, 0.13, 0.37, 0.5, 0.71, 0.89, 1.0}) {
      for (const Vec2 offset : {Vec2{}, aside, -aside, ahead, -ahead}) {
        const Vec2 point = lerp(leg.from, leg.to, fraction) + offset;
        if (!is_buried(met, point)) continue;
        throw std::logic_error(
            fmt::format("a body of radius {} from {},{} to {},{} covers solid at {},{}", radius,
                        leg.from.x, leg.from.y, leg.to.x, leg.to.y, point.x, point.y));
      }
    }
  }

  [[nodiscard]] bool is_buried(const LevelSpec& met, Vec2 point) const {
    for (int i = 0; i < 7; ++i) {
      if (!oracle::solid(met, point + direction(1 + radians(360) * i / 7) * rounding_))
        return false;
    }
    return oracle::solid(met, point);
  }

  SnapshotPtr snapshot_;
  double rounding_;  ///< How far in a wall, as it was given, a path may end.
};

}  // namespace skulk::fuzz
