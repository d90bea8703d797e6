#include "server/engine/crowd/following/timed_following.hpp"

#include "server/engine/path/timed/forecast_reader.hpp"

namespace skulk {
namespace {

/// The exposure of the rest of the timed path to the moving observers.
double exposure_ahead(const Agent& agent, double time) {
  const PathFollower& follower = agent.move_task.follower;
  const double seconds = follower.timetable().last_time() - time;
  if (!agent.nav_context().forecast() || seconds <= 0) return 0;
  ForecastReader reader(*agent.nav_context().forecast(), time, seconds);
  const auto last = static_cast<int>(reader.frames_at(time + seconds));
  double sum = 0;
  for (auto frame = static_cast<int>(reader.frames_at(time)) + 1; frame <= last; ++frame) {
    if (const auto place = follower.place_due(reader.time_at(frame))) {
      sum += reader.visibility(*place, reader.time_at(frame));
    }
  }
  return sum * reader.frame_seconds() * kPlannedPace * agent.cruise_speed();
}

}  // namespace

bool is_off_schedule(const Agent& agent, double time) {
  const PathFollower& follower = agent.move_task.follower;
  const Timetable& timetable = follower.timetable();
  const double behind = timetable.along_at(time - 1) - follower.along(agent.self.position);
  return time < timetable.first_time() - 1 ||
         (time > timetable.first_time() + 1 && behind > agent.self.radius && !follower.at_end());
}

void prepare_forecast(const Forecast& forecast, const Path& path, const CancelCheck& cancelled) {
  constexpr double kFramesPerSample = 8;  // One read casts a mover's views for a whole chunk.
  const std::vector<double>& times = path.times;
  if (times.empty()) return;
  ForecastReader reader(forecast, times.front(), times.back() - times.front(), cancelled);
  const int samples = static_cast<int>((times.back() - times.front()) /
                                       (kFramesPerSample * reader.frame_seconds()));
  for (int sample = 0; sample < samples; ++sample) {
    const double time =
        std::lerp(times.front(), times.back(), static_cast<double>(sample) / samples);
    const std::size_t to = std::upper_bound(times.begin(), times.end() - 1, time) - times.begin();
    const double fraction = (time - times[to - 1]) / (times[to] - times[to - 1]);
    std::ignore = reader.visibility(lerp(path.points[to - 1], path.points[to], fraction), time);
  }
}

void trust_forecast(Agent& agent, double time) {
  agent.move_task.forecast = agent.nav_context().forecast_fingerprint();
  agent.move_task.foreseen = exposure_ahead(agent, time);
}

bool forecast_spoils(const Agent& agent, double time) {
  const MoveTask& move_task = agent.move_task;
  if (move_task.forecast == agent.nav_context().forecast_fingerprint()) return false;
  return move_task.follower.timetable().waits_after(time) ||
         agent.stealth_weight * (exposure_ahead(agent, time) - move_task.foreseen) >
             0.1 * move_task.remaining;
}

}  // namespace skulk
