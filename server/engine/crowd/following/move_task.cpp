#include "server/engine/crowd/following/move_task.hpp"

#include "server/engine/crowd/avoidance/bottlenecks.hpp"
#include "server/engine/crowd/avoidance/exposure_limits.hpp"
#include "server/engine/crowd/flow_field/flow_field.hpp"
#include "server/engine/crowd/following/arrival.hpp"
#include "server/engine/crowd/following/path_review.hpp"
#include "server/engine/crowd/following/timed_following.hpp"

namespace skulk {
namespace {

constexpr double kLookSeconds = 0.25;

/// The gap at which an agent passes a corner. A lone agent hugs the corner. In a dense crowd each
/// agent has its own lane, or all would queue for the same point.
PathFollower::Lanes lanes_of(const Agent& agent, const NearbyMembers& nearby) {
  constexpr double kWidestRadii = 12;
  const double radius = agent.self.radius;
  if (nearby.agents.size() < 3) return {};
  const double width =
      kWidestRadii * radius * std::clamp((10 - agent.notice / radius) / 6, 0.0, 1.0);
  const double own = (agent.handle * 13 % 32) / 32.0;
  // Against oncoming traffic, each agent keeps to the right half.
  const double split = 0.6 * std::min(2.0 * agent.self.veer, 1.0);
  return {width * own * (1 - split), width * (split + own * (1 - split)), impatience(agent)};
}

/// Keeps the attraction point out of the bodies that stand on the path.
void look_past_bodies(Agent& agent, const Substep& substep, const NearbyMembers& nearby) {
  PathFollower& follower = agent.move_task.follower;
  for (const Neighbour& near : nearby.bodies) {
    const MovedBody& body = substep.pool.body_in(near.who->slot);
    if (body.stands() && agent.avoids_bodies()) continue;
    if (body.silhouette(follower.attraction(), agent.self.radius).gap < 0) {
      follower.skip(agent.self.radius + near.who->radius / 4);
    }
  }
}

void enter_link(Agent& agent, const LinkUse& use) {
  const NavQuery& nav = agent.nav_context().nav();
  const Link* link = nav.overlay().link(use.link_id);
  if (link == nullptr) {
    agent.move_task.need = ReplanReason::kUrgent;
    return;
  }
  agent.move_task.follower.pass_link();
  const double speed = agent.cruise_speed() * (agent.spec->timed ? kPlannedPace : 1);
  agent.last_fit =
      std::make_unique<const LevelNav>(agent.nav_context().level_state(), agent.spec->profile);
  agent.traversal = {agent.move_task.follower.attraction(), nav.link_price(*link) / speed, link};
}

void keep_to_timetable(Agent& agent, const Substep& substep, Guidance& guidance) {
  MoveTask& move_task = agent.move_task;
  if (move_task.follower.on_leash()) {
    const double away = distance(agent.self.position, move_task.follower.attraction());
    const Timetable& timetable = move_task.follower.timetable();
    const std::optional<double> stop =
        timetable.stop_time(timetable.aim(substep.time, lead_seconds(agent)));
    // A place to wait at may lie just outside a view, so the agent goes right up to it, on time.
    move_task.waiting = stop && *stop <= substep.time && away < agent.self.radius / 1024;
    const double seconds = stop ? std::max(*stop - substep.time, 0.0) : lead_seconds(agent);
    guidance.speed = move_task.waiting ? 0 : away / (seconds + substep.seconds);
    if (stop)
      guidance.speed = std::min(guidance.speed, stopping_speed(agent, away, substep.seconds));
    if (away < agent.self.radius + agent.max_speed * lead_seconds(agent)) move_task.stalled = 0;
  }
  if (substep.due(agent, kReviewSeconds) && is_off_schedule(agent, substep.time)) {
    move_task.need = std::max(move_task.need, ReplanReason::kBetter);
  }
}

std::optional<Guidance> guidance_of_follower(Agent& agent, const Substep& substep,
                                             const NearbyMembers& nearby) {
  MoveTask& move_task = agent.move_task;
  PathFollower& follower = move_task.follower;
  const Vec2 position = agent.self.position;
  const bool at_link = !follower.empty() && follower.link_ahead() != nullptr &&
                       distance(position, follower.attraction()) < agent.self.radius;
  if ((move_task.reviewed != substep.world || move_task.changed_reviews > 0) && move_task.planned &&
      (at_link || substep.due(agent, kReviewSeconds))) {
    move_task.need = std::max(move_task.need, review_path(agent, substep));
    move_task.reviewed = substep.world;
  }
  if (follower.empty()) {
    if (!move_task.unreachable) move_task.need = ReplanReason::kUrgent;
    return std::nullopt;
  }
  if (at_link) {
    move_task.waiting = !follower.may_pass_link(substep.time);
    if (move_task.waiting && is_off_schedule(agent, substep.time))
      move_task.need = std::max(move_task.need, ReplanReason::kBetter);
    if (move_task.need != ReplanReason::kUrgent && !move_task.waiting)
      enter_link(agent, *follower.link_ahead());
    return std::nullopt;
  }
  if (move_task.settled) return follower.guidance(position);

  const AgentParams params = agent.params();
  const CostField costs(agent.path_nav_context().context(), params);
  const bool timed = !follower.timetable().empty() && !move_task.arrived;
  const bool was_held = follower.on_leash();
  follower.hold_to(timed ? follower.timetable().aim(substep.time, lead_seconds(agent)) : kInfinity);
  const double stride = agent.max_speed * substep.seconds;
  const double away = squared(follower.attraction() - position);
  const bool near = away < squared(agent.self.radius + 3 * stride) && !follower.at_stop();
  if (near || was_held || substep.due(agent, kLookSeconds)) {
    const double reach = 4 * agent.self.radius + agent.max_speed;
    // A stalled agent looks further ahead, past whatever blocks it.
    const double further = std::clamp(move_task.stalled - 1, 1.0, 3.0);
    const bool astray = away > squared(7 * reach) && nearby.bodies.empty();
    if (astray || !follower.look_ahead(position, further * reach, 2 * stride, costs)) {
      move_task.need = ReplanReason::kUrgent;
    }
    follower.swing_wide(position, lanes_of(agent, nearby), costs);
  }
  look_past_bodies(agent, substep, nearby);
  if (!nearby.agents.empty()) follower.find_bottlenecks(costs.nav().map(), agent.self.radius);
  Guidance guidance = follower.guidance(position);
  guidance.avoids_bodies = agent.avoids_bodies();
  move_task.need = std::max(move_task.need, need_of_other_way(agent, guidance, substep, nearby));
  if (follower.link_ahead() != nullptr || away < squared(stride)) {
    guidance.straight = distance(position, follower.attraction());
  }
  if (timed) keep_to_timetable(agent, substep, guidance);
  if (timed && nearby.seen_side != 0)
    guidance.direction = kept_off(agent, nearby.seen_side, guidance.direction);
  return guidance;
}

std::optional<Guidance> guidance_of(Agent& agent, const Substep& substep,
                                    const NearbyMembers& nearby) {
  MoveTask& move_task = agent.move_task;
  move_task.awaits_field =
      move_task.field != nullptr && !move_task.field->solved() && move_task.field->can_be_solved();
  if (move_task.awaits_field && move_task.follower.empty()) return std::nullopt;
  if (move_task.field != nullptr &&
      move_task.follower.bottleneck_ahead(agent.self.position) == nullptr) {
    const Vec2 position = agent.self.position;
    const auto guidance = move_task.field->guidance(position, agent.self.radius, substep.neighbours,
                                                    move_task.stalled > 1);
    if (guidance && guidance->remaining < move_task.rejoins_field_below) {
      if (move_task.planned) {
        move_task.follower = {};
        move_task.rerouted = true;
        move_task.rejoins_field_below = kInfinity;
      }
      if (move_task.unreachable) move_task.start_over();
      move_task.planned = move_task.unreachable = move_task.aimless = false;
      if (move_task.need != ReplanReason::kDetour) move_task.need = ReplanReason::kNone;
      // An agent that is held up at a bottleneck switches to a path, and so waits its turn. A
      // continuum field spreads a one-way crowd over several routes, which paths would undo.
      const bool held_up = agent.self.veer > 0 ||
                           (agent.jam_timers.hindered > 0 && !move_task.field->spec().continuum);
      if (!move_task.arrived && held_up && substep.due(agent, kReviewSeconds) &&
          move_task.field->queues_near(position)) {
        move_task.need = ReplanReason::kDetour;
      }
      return guidance;
    }
    if (move_task.field->spec().goals.empty()) {
      move_task.unreachable = move_task.field->knows_enemies();
      move_task.aimless = !move_task.unreachable;
      return std::nullopt;
    }
  }
  return guidance_of_follower(agent, substep, nearby);
}

/// Deflects the guidance's direction along the side of a body that is in the way.
Vec2 round_bodies(const Agent& agent, const Guidance& guidance, const Substep& substep,
                  const NearbyMembers& nearby) {
  const AgentProxy& self = agent.self;
  // There is no way round a body that stands where the agent must go.
  const PathFollower& follower = agent.move_task.follower;
  const std::optional<Vec2> stop =
      !follower.empty() && follower.at_stop() ? follower.attraction() : guidance.goal;
  Vec2 way = guidance.direction;
  for (const Neighbour& near : nearby.bodies) {
    const MovedBody& body = substep.pool.body_in(near.who->slot);
    if (guidance.avoids_bodies && body.stands()) continue;
    const Silhouette seen = body.silhouette(self.position, 1.2 * self.radius);
    const Vec2 closing = way * agent.max_speed - near.who->velocity;
    if (guidance.remaining < seen.gap + self.radius || !seen.hit_by(closing, 1) ||
        (stop && body.silhouette(*stop, self.radius).gap < 0)) {
      continue;
    }
    const auto has_room = [&](Vec2 side) {
      const double beside = std::max(dot(near.offset, side), 0.0) + near.who->radius / 2;
      return agent.nav_context().nav().clear(self.position, self.position + side * beside,
                                             agent.params().body.least);
    };
    const bool on_left = cross(near.offset, closing) > 0;
    const Vec2 nearer = on_left ? seen.left : seen.right;
    const Vec2 further = on_left ? seen.right : seen.left;
    const Vec2 side = has_room(nearer) || !has_room(further) ? nearer : further;
    way = unit(near.who->velocity + side * length(closing));
  }
  return way;
}

}  // namespace

Intent follow_move_task(Agent& agent, const Substep& substep, const NearbyMembers& nearby) {
  MoveTask& move_task = agent.move_task;
  if (!move_task.has_destination && !move_task.goal) {
    // An agent without a destination holds the position at which it comes to rest.
    if (agent.self.velocity != Vec2{}) return {};
    move_task = {.goal = agent.self.position,
                 .follower = PathFollower(agent.self.position),
                 .reviewed = substep.world,
                 .compared = substep.world,
                 .ticket = move_task.ticket,
                 .planned = true,
                 .arrived = true,
                 .settled = true};
  }
  move_task.waiting = false;
  const bool was_unreachable = move_task.unreachable;
  const std::optional<Guidance> guidance = guidance_of(agent, substep, nearby);
  if (!guidance && move_task.unreachable && !was_unreachable)
    return {.event = EventKind::kUnreachable};
  if (!guidance) return {};
  if (move_task.outdated) move_task.remaining = guidance->remaining;
  Intent intent = move_task.outdated ? Intent{} : note_progress(agent, *guidance, substep);
  intent.avoids_bodies = guidance->avoids_bodies;
  if (move_task.settled) return intent;
  if (move_task.hold != Hold::kNone && queue_up(agent, nearby, substep.seconds, intent))
    return intent;

  double speed = std::min({stopping_speed(agent, guidance->remaining, substep.seconds),
                           guidance->speed, agent.cruise_speed()});
  if (guidance->straight < kInfinity) {
    const double turning = stopping_speed(agent, guidance->straight / 2, substep.seconds);
    speed = std::min(
        {speed, std::max(turning, agent.max_speed / 2), guidance->straight / substep.seconds});
  }
  intent.desired_velocity = round_bodies(agent, *guidance, substep, nearby) * speed;
  if (speed > 0) intent.horizon = guidance->remaining / speed;
  return intent;
}

}  // namespace skulk
