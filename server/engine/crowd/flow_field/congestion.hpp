#pragma once

#include <span>
#include <vector>

#include "server/engine/crowd/agent/agent.hpp"
#include "server/engine/crowd/flow_field/field_mesh.hpp"

namespace skulk {

class Archive;

/// The density and the flow of a crowd, as in Treuille, Cooper and Popović, "Continuum Crowds"
/// (2006): where it is dense, one is only as fast as its flow is in one's own direction.
class Congestion {
 public:
  /// Of the agents that those of `layer` can collide with. It is mostly that of `before`, if there
  /// is one, so that a crowd does not swing from one route to another as a whole.
  Congestion(const Grid& grid, const Continuum& limits, Layer layer, std::span<const Agent> agents,
             const Congestion* before);

  /// What it multiplies the cost of a move by, into a cell, in a direction of length 1.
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
