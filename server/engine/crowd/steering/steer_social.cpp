// The flocking behaviours.

#include "server/engine/crowd/steering/behaviours.hpp"

namespace skulk {
namespace {

/// Sums over an agent's neighbours within a range. Nearer neighbours weigh more, so a neighbour
/// that enters the range causes no jolt.
struct FlockSums {
  FlockSums(const SteeringContext& steerer, double range, double personal_range) {
    const AgentProxy& self = steerer.agent.self;
    const Substep& substep = steerer.substep;
    const auto add = [&](const AgentProxy& other, double count) {
      if (other.slot == self.slot || other.motion == MotionState::kBody) return;
      const Vec2 offset = other.position - self.position;
      const double away = length(offset);
      if (away < personal_range && layers_meet(self.layer, other.layer)) {
        push = push - unit(offset) * (count * (1 - away / personal_range));
      }
      if (other.team != self.team) return;
      const double weight = count * (1 - squared(away / range));
      mates += weight;
      middle = middle + offset * (weight / range);
      course = course + other.velocity * weight;
    };
    substep.neighbours.sample_within(self.position, range, substep.budget.flockmates(),
                                     steerer.agent.handle, add);
    if (mates > 0) middle = middle / mates;
  }

  Vec2 push;
  double mates = 0;
  Vec2 middle;  ///< The teammates' weighted centre, relative to the agent, in ranges.
  Vec2 course;  ///< The weighted sum of the teammates' velocities.
};

}  // namespace

SteeringOutput urge_of(const steer::Social& social, const SteeringContext& steerer) {
  using Kind = steer::Social::Kind;
  const bool separation = social.kind == Kind::kSeparation;
  const double range = social.range.value_or((separation ? 4 : 10) * steerer.agent.self.radius);
  const FlockSums near(steerer, range, separation ? range : 0.4 * range);
  const auto along = [&](Vec2 pull) {
    return SteeringOutput{unit(pull) * steerer.speed, std::min(length(pull), 1.0)};
  };
  switch (social.kind) {
    case Kind::kSeparation:
      return along(near.push * 2);
    case Kind::kCohesion:
      return along(near.middle * (2 * std::min(near.mates * 4, 1.0)));
    case Kind::kAlignment:
      return along(unit(near.course) * std::min(near.mates * 4, 1.0));
    case Kind::kFlock: {
      const Vec2 course = unit(near.course + steerer.agent.facing * (steerer.speed / 2));
      return {capped(course + near.middle + near.push, 1) * steerer.speed, 1};
    }
  }
  return {};
}

}  // namespace skulk
