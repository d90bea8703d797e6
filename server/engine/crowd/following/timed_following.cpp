#include "server/engine/crowd/following/timed_following.hpp"

#include "server/engine/path/timed/forecast_reader.hpp"

namespace skulk {
namespace {

/// The exposure of the rest of the timed path to the moving observers.
double exposure_ahead(const Agent& agent, double time, const CancelCheck& cancelled) {
  const PathFollower& follower = agent.move_task.follower;
  const double seconds = follower.timetable().last_time() - time;
  if (!agent.nav_context().forecast() || seconds <= 0) return 0;
  ForecastReader reader(*agent.nav_context().forecast(), time, seconds, cancelled);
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

double seen_side_of_bend(const Agent& agent, double time, const CancelCheck& cancelled) {
  if (!agent.nav_context().forecast() || agent.stealth_weight == 0) return 0;
  const PathFollower& follower = agent.move_task.follower;
  const double lead = lead_seconds(agent);
  for (const double soon : {time, time + lead}) {
    const auto from = follower.place_due(soon - lead);
    const auto bend = follower.place_due(soon);
    const auto to = follower.place_due(soon + lead);
    if (!from || !bend || !to) continue;
    const Vec2 cut = Segment{*from, *to}.nearest(*bend) - *bend;
    if (squared(cut) < squared(agent.self.radius / 64)) continue;
    ForecastReader reader(*agent.nav_context().forecast(), time, lead, cancelled);
    if (reader.visibility(*bend + cut, soon) > reader.visibility(*bend - cut, soon))
      return cross(*to - *from, cut) > 0 ? 1 : -1;
  }
  return 0;
}

Vec2 kept_off(const Agent& agent, double side, Vec2 direction) {
  const PathFollower& follower = agent.move_task.follower;
  const Vec2 position = agent.self.position;
  const double reach = distance(position, follower.attraction()) / 2;
  const double along = follower.along(position);
  const auto here = follower.place_at(along);
  const auto next = follower.place_at(along + reach / 2);
  if (!here || !next || here == next) return direction;
  const Vec2 way = unit(*next - *here);
  const Vec2 tightest = unit(*here + way * reach - position);
  return side * cross(tightest, direction) > 0 ? tightest : direction;
}

void review_forecast(Agent& agent, const Substep& substep, const CancelCheck& cancelled) {
  MoveTask& move_task = agent.move_task;
  const std::uint64_t forecast = agent.nav_context().forecast_fingerprint();
  if (!move_task.forecast) {
    move_task.foreseen = exposure_ahead(agent, substep.time - substep.seconds, cancelled);
    move_task.forecast = forecast;
  }
  if (move_task.forecast == forecast || move_task.reviewed == substep.world ||
      !substep.due(agent, kReviewSeconds)) {
    return;
  }
  // A path's waits may have become needless.
  if (move_task.follower.timetable().waits_after(substep.time) ||
      agent.stealth_weight * (exposure_ahead(agent, substep.time, cancelled) - move_task.foreseen) >
          0.1 * move_task.remaining) {
    move_task.need = std::max(move_task.need, ReplanReason::kBetter);
  }
}

}  // namespace skulk
