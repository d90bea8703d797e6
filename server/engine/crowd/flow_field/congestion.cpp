#include "server/engine/crowd/flow_field/congestion.hpp"

namespace skulk {
namespace {

/// Wide enough that a lone agent's peak density is 1/12, so that it does not slow itself.
constexpr double kSpreadRadii = 6;
constexpr double kSlowestFraction = 0.15;

/// The extra cost of a dense cell, relative to walking. Makes even a moving queue expensive.
constexpr double kDiscomfort = 6;
constexpr double kKept = 0.75;

}  // namespace

Congestion::Congestion(const Grid& grid, const Continuum& limits, Layer layer,
                       std::span<const Agent> agents, const Congestion* before)
    : limits_(limits), cells_(grid.size()) {
  const double weight = before != nullptr ? 1 - kKept : 1;
  for (int cell = 0; before != nullptr && cell < grid.size(); ++cell) {
    const Cell& old = before->cells_[cell];
    if (old.density > 1e-4)
      cells_[cell] = {static_cast<float>(old.density * kKept), SmallVec2(*old.flux * kKept)};
  }
  for (const Agent& agent : agents) {
    const AgentProxy& self = agent.self;
    if (!layers_meet(layer, self.layer) || self.motion == MotionState::kAbsent) continue;
    // A cone with the agent's area as its volume.
    const double spread = std::max(kSpreadRadii * self.radius, 1.5 * grid.cell_size);
    const double peak = weight * 3 * squared(self.radius / spread);
    grid.visit_box(Box{self.position, self.position}.grown(spread), [&](int index) {
      const double fraction =
          std::max(1 - distance(grid.center(index), self.position) / spread, 0.0);
      Cell& cell = cells_[index];
      cell.density += static_cast<float>(peak * fraction);
      cell.flux = SmallVec2(*cell.flux + self.velocity * (peak * fraction / agent.max_speed));
      return true;
    });
  }
}

double Congestion::delay(int cell, Vec2 direction) const {
  const double density = cells_[cell].density;
  if (density <= limits_.low_density) return 1;
  const double dense =
      std::min((density - limits_.low_density) / (limits_.high_density - limits_.low_density), 1.0);
  const double flow =
      std::clamp(dot(*cells_[cell].flux, direction) / density, kSlowestFraction, 1.0);
  return 1 / std::lerp(1.0, flow, dense) + kDiscomfort * dense;
}

}  // namespace skulk
