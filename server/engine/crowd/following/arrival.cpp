#include "server/engine/crowd/following/arrival.hpp"

#include <algorithm>
#include <tuple>

#include "server/engine/crowd/avoidance/bottlenecks.hpp"
#include "server/engine/crowd/flow_field/flow_field.hpp"

namespace skulk {
namespace {

/// An agent within its arrival radius settles after it has been blocked for this long.
constexpr double kSettleSeconds = 0.3;
/// After this long without progress, an agent whose goal is occupied widens its arrival radius.
constexpr double kPatienceSeconds = 2;
constexpr double kArrivalGrowthRadiiPerSecond = 1.5;
/// Two agents that need each other's place could evict each other for ever. After this many
/// returns, an agent stops claiming the right of way and settles wherever it is blocked.
constexpr int kMostEvictions = 6;
constexpr int kEvictionsBeforeSwap = 1;
constexpr double kRetrySeconds = 2;
constexpr double kRingSeconds = 8;

/// n discs fit loosely within 1.4 * sqrt(n - 1) radii of the first.
double packed_radius(double others_area, double radius, const GoalGroup& goal_group) {
  return radius + 1.4 * std::sqrt(std::max(others_area, 0.0) / goal_group.openness);
}

/// Estimates the fraction of the ground round a group's goal that is free.
void survey_goal(const Agent& agent, GoalGroup& goal_group) {
  constexpr int kRays = 16;
  if (!agent.nav_group->now ||
      (!agent.move_task.goal && agent.move_task.field->spec().goals.empty()))
    return;
  const Vec2 goal =
      agent.move_task.goal ? *agent.move_task.goal : agent.move_task.field->spec().goals[0];
  const NavQuery& nav = agent.nav_context().nav();
  if (!nav.map().locate(goal)) return;
  // Less room spreads the group further, so measure twice.
  for (int round = 0; round < 2; ++round) {
    const double reach = 0.7 * packed_radius(goal_group.area, 0, goal_group);
    int open = 0;
    for (int ray = 0; ray < kRays; ++ray) {
      open += nav.parted(goal, goal + direction(radians(ray * 360.0 / kRays)) * reach) ? 0 : 1;
    }
    goal_group.openness = std::max(open, 2) / double{kRays};
  }
}

/// Tracks one agent's arrival for one substep. The *arrival radius* is how far from its
/// goal the agent may settle.
class Approach {
 public:
  Approach(Agent& agent, const Guidance& guidance, const Substep& substep)
      : agent_(agent), move_task_(agent.move_task), guidance_(guidance), substep_(substep) {}

  Intent note() {
    move_task_.stalled += substep_.seconds;
    if (move_task_.settled && !unsettle()) return {};
    note_headway();
    if (move_task_.overshoot) return pass_goal();
    if (move_task_.evictions >= kEvictionsBeforeSwap && move_task_.evictions < kMostEvictions &&
        begin_swap()) {
      return {.insists = true};
    }
    // An attack ring usually has room to either side, so there an agent first pushes others along.
    const bool gathers =
        guidance_.goal ? guidance_.remaining < 2 * final_arrival_radius()
                       : guidance_.remaining < 12 * radius_ && move_task_.stalled > kRingSeconds;
    const double way_round = 4 * final_arrival_radius() / agent_.max_speed;
    if (move_task_.stalled > kPatienceSeconds + way_round && crowded_out(gathers)) {
      move_task_.arrival_radius =
          arrival_radius() + kArrivalGrowthRadiiPerSecond * radius_ * substep_.seconds;
    }

    const bool within = within_arrival_radius();
    if (guidance_.remaining <= there() || (within && agent_.jam_timers.hindered > kSettleSeconds)) {
      return settle();
    }
    const bool nearly_home = move_task_.arrived && guidance_.remaining < 3 * radius_ &&
                             move_task_.stalled < kPatienceSeconds;
    Intent intent{.insists = !within && !gathers && !nearly_home, .circles = gathers && !within};
    if (move_task_.stalled > kStuckSeconds && (!move_task_.arrived || is_far_off_goal()) &&
        !move_task_.unreachable && !std::exchange(move_task_.stuck, true)) {
      intent.event = EventKind::kStuck;
    }
    return intent;
  }

 private:
  void note_headway() {
    const double jump =
        guidance_.remaining - std::exchange(move_task_.remaining, guidance_.remaining);
    // A new path is no progress in itself. Small differences are ignored, since they would add up.
    const bool rerouted = std::exchange(move_task_.rerouted, false);
    if (rerouted && std::isfinite(jump) && std::abs(jump) > 4 * agent_.least_progress())
      move_task_.nearest += jump;
    // A field's new solution can make the route much longer at once.
    if (guidance_.remaining < move_task_.nearest - agent_.least_progress() ||
        (!rerouted && jump > 8 * radius_ + agent_.max_speed)) {
      move_task_.nearest = guidance_.remaining;
      move_task_.stalled = 0;
      move_task_.stuck = false;
    }
  }

  /// Two agents that need each other's place cannot pass in a passage. So the evicted agent pushes
  /// the other out to the room beyond the goal, and then goes back.
  bool begin_swap() {
    if (!move_task_.goal || move_task_.goal_group ||
        !rests_near(agent_.self.position + guidance_.direction * radius_, radius_ / 2)) {
      return false;
    }
    move_task_.overshoot =
        room_beyond(agent_.nav_context().nav(), *guidance_.goal,
                    move_task_.follower.last_direction(agent_.self.position), radius_);
    if (!move_task_.overshoot) return false;
    count_eviction();
    move_task_.follower = {};
    move_task_.need = ReplanReason::kUrgent;
    return true;
  }

  Intent pass_goal() {
    if (guidance_.remaining < radius_ || move_task_.stalled > kStuckSeconds / 2) {
      move_task_.overshoot.reset();
      move_task_.follower = {};
      move_task_.need = ReplanReason::kUrgent;
    }
    return {.insists = true};
  }

  [[nodiscard]] double there() const { return std::max(guidance_.slack, radius_ / 64); }

  /// The arrival radius once all agents with this goal have arrived.
  [[nodiscard]] double final_arrival_radius() const {
    const bool shared = move_task_.goal_group && guidance_.goal;
    return shared ? packed_radius(move_task_.goal_group->area - squared(radius_), radius_,
                                  *move_task_.goal_group)
                  : 0;
  }

  /// At a shared goal the arrival radius grows as agents arrive, so they fill it from the middle.
  [[nodiscard]] double arrival_radius() const {
    const double own = std::max({move_task_.arrival_radius, 2 * guidance_.slack, radius_ / 2});
    if (!move_task_.goal_group) return own;
    const double so_far = move_task_.goal_group->arrived_area + 2 * squared(radius_);
    return std::max(own, std::min(packed_radius(so_far, radius_, *move_task_.goal_group),
                                  final_arrival_radius()));
  }

  /// A field can have several goals, so its follower must also have reached the agents at its own.
  [[nodiscard]] bool within_arrival_radius() const {
    if (move_task_.arrived && move_task_.evictions >= kMostEvictions) return true;
    return guidance_.remaining <= arrival_radius() &&
           (move_task_.field == nullptr ||
            guidance_.remaining <= std::max(move_task_.arrival_radius, 3 * radius_) ||
            rests_near(agent_.self.position, 4 * radius_));
  }

  /// Whether the agent is further from its goal than the agents that rest there can explain.
  [[nodiscard]] bool is_far_off_goal() const {
    return move_task_.has_destination && move_task_.goal &&
           guidance_.remaining > 2 * final_arrival_radius() + 4 * radius_ &&
           !rests_near(*guidance_.goal, 0);
  }

  Intent settle() {
    move_task_.settled = true;
    move_task_.evicted = false;
    move_task_.stalled = 0;
    move_task_.arrival_radius =
        guidance_.remaining > 2 * there() ? guidance_.remaining + radius_ / 4 : 0;
    const bool gives_up = move_task_.evictions >= kMostEvictions && is_far_off_goal();
    const bool was_stuck = std::exchange(move_task_.stuck, gives_up);
    if (gives_up && !was_stuck && !move_task_.unreachable) return {.event = EventKind::kStuck};
    if (move_task_.unreachable || std::exchange(move_task_.arrived, true)) return {};
    return {.event = EventKind::kArrived};
  }

  /// Whether a resting agent would be within `gap` of this agent at `place`.
  [[nodiscard]] bool rests_near(Vec2 place, double gap) const {
    thread_local std::vector<Neighbour> found;
    found.clear();
    AgentProxy ghost = agent_.self;
    ghost.position = place;
    substep_.neighbours.find_agents(ghost, gap, found);
    return std::ranges::any_of(
        found, [](const Neighbour& near) { return near.who->motion == MotionState::kResting; });
  }

  /// Whether the agent is blocked by agents that rest on or round its goal.
  [[nodiscard]] bool crowded_out(bool gathers) const {
    if (gathers) return rests_near(agent_.self.position, 2 * radius_);
    return guidance_.goal && !move_task_.goal_group && agent_.jam_timers.hindered > 0 &&
           distance(agent_.self.position, *guidance_.goal) > 0.9 * guidance_.remaining &&
           rests_near(*guidance_.goal, 0) && rests_near(agent_.self.position, radius_);
  }

  void count_eviction() {
    if (move_task_.evictions < 2 * kMostEvictions) ++move_task_.evictions;
  }

  /// Unsettles the agent, and returns true, if it has been moved or its goal has become free.
  bool unsettle() {
    if (agent_.self.motion == MotionState::kGivingWay) {
      move_task_.evicted = true;
      return false;
    }
    const bool at_goal = guidance_.remaining <= 2 * there();
    if (at_goal && move_task_.stalled > kStuckSeconds) move_task_.evictions = 0;
    if (at_goal) return false;
    if (guidance_.remaining > std::max(move_task_.arrival_radius, final_arrival_radius())) {
      // The game placed the agent, or its enemy moved.
      if (!move_task_.evicted) move_task_.evictions = 0;
      if (move_task_.evicted && guidance_.remaining > radius_ / 2) count_eviction();
      move_task_.arrival_radius = 0;
    } else {
      const Vec2 first_step =
          agent_.self.position + guidance_.direction * std::min(radius_, guidance_.remaining);
      const bool weary = move_task_.evictions == 2 * kMostEvictions;
      if (final_arrival_radius() > 0 ||
          !substep_.due(agent_, weary ? kStuckSeconds : kRetrySeconds) ||
          (guidance_.goal && rests_near(*guidance_.goal, 0)) || rests_near(first_step, 0)) {
        return false;
      }
      count_eviction();
    }
    move_task_.settled = false;
    move_task_.stalled = 0;
    move_task_.nearest = kInfinity;
    return true;
  }

  Agent& agent_;
  MoveTask& move_task_;
  const Guidance& guidance_;
  const Substep& substep_;
  double radius_ = agent_.self.radius;
};

}  // namespace

void share_goals(std::span<Agent> agents) {
  const auto key = [](const Agent* agent) {
    const Vec2 goal = agent->move_task.goal.value_or(Vec2{});
    return std::tuple(agent->move_task.field, goal.x, goal.y, agent->self.layer == Layer::kAir);
  };
  std::vector<Agent*> bound;
  for (Agent& agent : agents) {
    if (agent.move_task.has_destination) bound.push_back(&agent);
  }
  std::ranges::stable_sort(bound, {}, key);
  for (auto first = bound.begin(); first != bound.end();) {
    const auto end = std::find_if(first, bound.end(),
                                  [&](const Agent* agent) { return key(agent) != key(*first); });
    const auto goal_group = end - first > 1 ? std::make_shared<GoalGroup>() : nullptr;
    for (Agent* agent : std::span(first, end)) {
      agent->move_task.goal_group = goal_group;
      if (!goal_group) continue;
      goal_group->area += squared(agent->self.radius);
      if (agent->move_task.arrived) goal_group->arrived_area += squared(agent->self.radius);
    }
    if (goal_group) survey_goal(**first, *goal_group);
    first = end;
  }
}

Intent note_progress(Agent& agent, const Guidance& guidance, const Substep& substep) {
  return Approach(agent, guidance, substep).note();
}

}  // namespace skulk
