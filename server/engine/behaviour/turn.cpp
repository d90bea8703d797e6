#include "server/engine/behaviour/turn.hpp"

#include "server/engine/core/noise.hpp"
#include "server/engine/timed/forecast.hpp"

namespace skulk {

double Turn::draw() { return noise(moment.seed, agent.handle, ++mind.draws); }

const Contact* Turn::focus() const {
  const auto sentry = vigil.sentries().find(agent.spec->id);
  if (sentry == vigil.sentries().end() || sentry->second.handle != agent.handle) return nullptr;
  return sentry->second.awareness.focus();
}

double Turn::danger_range() const { return agent.spec->danger_range.value_or(4 * agent.max_speed); }

double Turn::enemy_distance(double range) const {
  double nearest = kInfinity;
  const auto consider = [&](Vec2 place) {
    nearest = std::min(nearest, squared(place - position()));
  };
  visit_enemies(range, [&](const Presence& enemy) { consider(enemy.position); });
  if (const auto& forecast = agent.habitat().forecast()) {
    for (const Mover& mover : forecast->movers()) {
      consider(mover.patrol.pose_at(moment.time).position - world.origin);
    }
  }
  return nearest <= squared(range) ? std::sqrt(nearest) : kInfinity;
}

double Turn::caution() {
  if (!caution_) {
    const double nearness = std::max(1 - enemy_distance(danger_range()) / danger_range(), 0.0);
    caution_ = (1 - agent.spec->risk_loving) * (1 + nearness) / 2;
  }
  return *caution_;
}

bool Turn::may_ask() {
  if (counsel.admits(agent.handle)) return true;
  if (agent.journey.errand) wish.order = {agent.journey.goal, agent.pace, agent.stealth_weight};
  return false;
}

Outcome Turn::go(const Order& order, bool or_near) {
  const Journey& journey = agent.journey;
  if (journey.errand && journey.goal == order.goal) {
    if (journey.stuck) return Outcome::kFailure;
    // The level may have changed since it found no way.
    const bool sure =
        journey.reviewed.level_change == world.level_change && journey.need == Need::kNone;
    if (journey.unreachable && sure && (!or_near || journey.settled)) return Outcome::kFailure;
    if (journey.settled && !journey.unreachable) return Outcome::kSuccess;
  }
  wish.order = order;
  return Outcome::kRunning;
}

void Turn::look_at(Vec2 point) {
  if (point != position()) wish.look_degrees = degrees_of(point - position());
}

void Turn::report(EventKind kind, Handle about, std::string other_id, std::string signal) {
  const std::uint32_t slot = *moment.roll.slot_of(about);
  crowd.report({.kind = kind,
                .agent_id = moment.roll.id_in(slot),
                .handle = about,
                .position = moment.roll.position_in(slot),
                .other_id = std::move(other_id),
                .signal = std::move(signal)});
}

}  // namespace skulk
