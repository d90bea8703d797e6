#pragma once

#include "server/engine/crowd/agent/agent.hpp"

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

/// Casts the views that trust_forecast() will read along a path, since that function changes the
/// agent and so cannot be cancelled. Throws Cancelled.
void prepare_forecast(const Forecast& forecast, const Path& path, const CancelCheck& cancelled);

/// Records the current forecast, and the path's exposure under it, as the baseline.
void trust_forecast(Agent& agent, double time);

/// Whether the forecast has changed so that the path is more exposed, or its waits may be needless.
[[nodiscard]] bool forecast_spoils(const Agent& agent, double time);

}  // namespace skulk
