#pragma once

#include <optional>
#include <vector>

#include "server/engine/crowd/agent/agent_nav_context.hpp"
#include "server/engine/crowd/agent/guidance.hpp"
#include "server/engine/crowd/agent/neighbours.hpp"
#include "server/engine/crowd/spec/field_spec.hpp"

namespace skulk {

/// A potential field round enemies. It falls from both sides towards a ring just within attack
/// range of each enemy in sight.
class RingPotential {
 public:
  /// For agents of this radius, on cells of this size.
  RingPotential(const AttackRing& ring, double radius, double cell_size);

  /// The enemies' positions, team by team.
  [[nodiscard]] std::vector<Vec2> enemies(const Neighbours& neighbours) const;
  /// The flow field's sources for one enemy: its position, and the ring points that see it.
  [[nodiscard]] std::vector<Vec2> posts(const AgentNavContext& nav_context, Vec2 enemy) const;
  /// Nullopt unless the position is near or inside the ring of an enemy in sight.
  [[nodiscard]] std::optional<Guidance> guidance(const AgentNavContext& nav_context, Vec2 position,
                                                 const Neighbours& neighbours) const;

  [[nodiscard]] bool opposes(Team team) const { return std::ranges::count(teams_, team) > 0; }

 private:
  std::vector<Team> teams_;
  double cell_size_;
  double slack_;   ///< An agent stops this near to the ring, and moves again at twice this.
  double middle_;  ///< The ring's radius.
};

}  // namespace skulk
