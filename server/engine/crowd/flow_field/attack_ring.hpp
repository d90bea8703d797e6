#pragma once

#include <optional>
#include <vector>

#include "server/engine/crowd/agent/agent_nav_context.hpp"
#include "server/engine/crowd/agent/guidance.hpp"
#include "server/engine/crowd/agent/neighbours.hpp"
#include "server/engine/crowd/spec/field_spec.hpp"

namespace skulk {

/// The potential round enemies: it falls towards a ring just within attack range of each, from
/// inside and from outside, wherever that enemy is in sight.
class RingPotential {
 public:
  /// For agents of this radius, on cells of this size.
  RingPotential(const AttackRing& ring, double radius, double cell_size);

  /// Where they stand, team by team.
  [[nodiscard]] std::vector<Vec2> enemies(const Neighbours& neighbours) const;
  /// The places from which a field leads to an enemy: its own, and those of its ring that see it.
  [[nodiscard]] std::vector<Vec2> posts(const AgentNavContext& nav_context, Vec2 enemy) const;
  /// Nothing, unless the place is near or within the ring of an enemy that it sees.
  [[nodiscard]] std::optional<Guidance> guidance(const AgentNavContext& nav_context, Vec2 position,
                                                 const Neighbours& neighbours) const;

  [[nodiscard]] bool opposes(Team team) const { return std::ranges::count(teams_, team) > 0; }

 private:
  std::vector<Team> teams_;
  double cell_size_;
  double slack_;   ///< An agent stops this near to the ring, and stays until it is twice as far.
  double middle_;  ///< The ring's radius.
};

}  // namespace skulk
