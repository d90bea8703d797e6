#include "server/engine/crowd/punctuality.hpp"

#include "server/engine/timed/foresight.hpp"

namespace skulk {
namespace {

/// To those who move.
double exposure_ahead(const Agent& agent, double time) {
  const Itinerary& itinerary = agent.journey.itinerary;
  const double seconds = itinerary.timetable().last_time() - time;
  if (!agent.habitat().forecast() || seconds <= 0) return 0;
  Foresight foresight(*agent.habitat().forecast(), time, seconds);
  const auto last = static_cast<int>(foresight.frames_at(time + seconds));
  double sum = 0;
  for (auto frame = static_cast<int>(foresight.frames_at(time)) + 1; frame <= last; ++frame) {
    if (const auto place = itinerary.place_due(foresight.time_at(frame))) {
      sum += foresight.light(*place, foresight.time_at(frame));
    }
  }
  return sum * foresight.frame_seconds() * kPlannedPace * agent.cruise_speed();
}

}  // namespace

bool is_off_schedule(const Agent& agent, double time) {
  const Itinerary& itinerary = agent.journey.itinerary;
  const Timetable& timetable = itinerary.timetable();
  const double behind = timetable.along_at(time - 1) - itinerary.along(agent.self.position);
  return time < timetable.first_time() - 1 ||
         (time > timetable.first_time() + 1 && behind > agent.self.radius && !itinerary.at_end());
}

void trust_forecast(Agent& agent, double time) {
  agent.journey.forecast = agent.habitat().forecast();
  agent.journey.foreseen = exposure_ahead(agent, time);
}

bool forecast_spoils(const Agent& agent, double time) {
  const Journey& journey = agent.journey;
  const auto& present = agent.habitat().forecast();
  if (!journey.forecast.owner_before(present) && !present.owner_before(journey.forecast)) {
    return false;
  }
  return journey.itinerary.timetable().waits_after(time) ||
         agent.stealth_weight * (exposure_ahead(agent, time) - journey.foreseen) >
             0.1 * journey.remaining;
}

}  // namespace skulk
