#pragma once

#include <vector>

#include "server/engine/nav/features/overlay.hpp"
#include "server/engine/nav/features/profile.hpp"
#include "server/engine/nav/medial_axis/corridor_map.hpp"

namespace skulk {

/// Queries on the walls, doors, links and zones, filtered for one agent. A *barrier* is a door that
/// the agent cannot pass, or an edge of a zone that it excludes. Barriers block a body like walls.
class NavQuery {
 public:
  NavQuery(const CorridorMap& map, const Overlay& overlay, const Profile& profile);

  /// A copy with the same barriers and links, in which doors and zones cost nothing.
  [[nodiscard]] NavQuery without_tolls() const;

  [[nodiscard]] const CorridorMap& map() const { return map_; }
  [[nodiscard]] const Overlay& overlay() const { return overlay_; }
  [[nodiscard]] const Profile& profile() const { return profile_; }

  /// Whether there is any barrier.
  [[nodiscard]] bool has_barriers() const { return has_barriers_; }
  /// Whether there is neither a barrier nor a toll.
  [[nodiscard]] bool plain() const { return plain_; }
  /// True only if the box has neither a barrier nor a toll.
  [[nodiscard]] bool plain(const Box& box) const { return plain() || overlay_.bare(box); }

  /// The barriers in or near a box. Valid until the thread's next call of any member.
  [[nodiscard]] const Overlay::Lines& barriers(const Box& box) const;

  /// Like the WallIndex functions of these names, but barriers count as walls.
  [[nodiscard]] bool clear(Vec2 a, Vec2 b, double least) const {
    return map_.walls().clear(a, b, least) && (!has_barriers_ || barrier_gap(a, b, least) >= least);
  }
  [[nodiscard]] double clearance(Vec2 a, Vec2 b, double enough = kInfinity) const {
    const double to_walls = map_.walls().clearance(a, b, enough);
    return has_barriers_ ? barrier_gap(a, b, to_walls) : to_walls;
  }
  double gather(Vec2 a, Vec2 b, double least, double shift, Walls& found) const;

  /// The excluded zones that contain a point. Valid until the next call.
  [[nodiscard]] const Overlay::ZoneIds& excluded_zones_at(Vec2 point) const;
  [[nodiscard]] bool excludes(Vec2 point) const {
    return has_barriers_ && !excluded_zones_at(point).empty();
  }
  /// Whether a body has enough clearance at a free place, and is outside every excluded zone.
  [[nodiscard]] bool fits(const Location& place, const Body& body) const;
  /// Whether a move from a free point goes through a wall, or a door that is a barrier.
  [[nodiscard]] bool parted(Vec2 a, Vec2 b) const;

  /// Whether a line is a door that the agent can go through.
  [[nodiscard]] bool passes(const Overlay::Line& line) const {
    return line.is_door && door_prices_[line.owner] < kInfinity;
  }

  /// The cost of the doors on a move. Here and in toll(), a barrier at the move's start is free.
  [[nodiscard]] double door_toll(Vec2 a, Vec2 b) const;
  /// The cost that doors and zones add to a move's length.
  [[nodiscard]] double toll(Vec2 a, Vec2 b) const;

  /// Infinite if the agent's filter excludes the link.
  [[nodiscard]] double link_price(const Link& link) const;

 private:
  [[nodiscard]] bool is_barrier(const Overlay::Line& line) const {
    return (line.is_door ? door_prices_ : zone_prices_)[line.owner] == kInfinity;
  }
  /// The distance from a move to the nearest barrier, or `enough` if that is less.
  [[nodiscard]] double barrier_gap(Vec2 a, Vec2 b, double enough) const;

  const CorridorMap& map_;
  const Overlay& overlay_;
  const Profile& profile_;
  std::vector<double> door_prices_, zone_prices_;  ///< Infinite for a barrier.
  bool has_barriers_ = false;
  bool door_tolls_ = false;
  bool zone_tolls_ = false;
  bool plain_ = true;
};

}  // namespace skulk
