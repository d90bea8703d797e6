#pragma once

#include <span>
#include <vector>

#include "server/engine/crowd/agent/agent.hpp"
#include "server/engine/crowd/flow_field/field_mesh.hpp"

namespace skulk {

class Archive;

/// The density and the flow of a crowd, as in Treuille, Cooper and Popović, "Continuum Crowds"
/// (2006). In a dense crowd, an agent's speed is the flow's speed in the agent's direction.
class Congestion {
 public:
  /// Counts the agents that can collide with `layer`. Blends with `before`, which may be null, so
  /// that the whole crowd does not swing between routes.
  Congestion(const Grid& grid, const Continuum& limits, Layer layer, std::span<const Agent> agents,
             const Congestion* before);

  /// The cost multiplier for a move into `cell` along the unit vector `direction`.
  [[nodiscard]] double delay(int cell, Vec2 direction) const;

  void serialize(Archive& archive);

 private:
  struct Cell {
    float density = 0;
    SmallVec2 flux;  ///< The density times the mean velocity, as a fraction of top speed.
  };

  Continuum limits_;
  std::vector<Cell> cells_;
};

}  // namespace skulk
