#pragma once

#include "server/engine/crowd/agent/substep.hpp"

/// How an agent keeps to a timed path.
namespace skulk {

/// The fraction of its speed that an agent plans with. The reserve lets the agent catch up.
inline constexpr double kPlannedPace = 0.9;
/// How early or late an agent may be while it changes speed. Plans add this to their time margin.
inline constexpr double kLagSeconds = 0.1;

/// How many seconds ahead in its timetable an agent aims. This is half the braking time, so a
/// change of speed is centred on its scheduled time.
[[nodiscard]] inline double lead_seconds(const Agent& agent) {
  return std::max(Timetable::kShortestLead, agent.max_speed / (2 * agent.max_acceleration));
}

/// Whether the agent is more than a second off its timetable.
[[nodiscard]] bool is_off_schedule(const Agent& agent, double time);

/// Aiming ahead cuts the bends of a path. Returns 1 for left, or -1 for right, if the path is about
/// to bend that way round a moving view, and otherwise 0. Throws Cancelled.
[[nodiscard]] double seen_side_of_bend(const Agent& agent, double time,
                                       const CancelCheck& cancelled);

/// Turns a unit direction so that it does not take the agent to that side of its path.
[[nodiscard]] Vec2 kept_off(const Agent& agent, double side, Vec2 direction);

/// Compares the agent's timed path with the forecast, and asks for a better path if the forecast
/// has changed for the worse. Throws Cancelled, and can then be called again.
void review_forecast(Agent& agent, const Substep& substep, const CancelCheck& cancelled);

}  // namespace skulk
