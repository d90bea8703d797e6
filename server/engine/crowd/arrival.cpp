#include "server/engine/crowd/arrival.hpp"

#include <algorithm>
#include <tuple>

#include "server/engine/crowd/bottlenecks.hpp"
#include "server/engine/crowd/flow_field.hpp"

namespace skulk {
namespace {

/// For how long an agent within its berth is blocked before it stays where it is.
constexpr double kSettleSeconds = 0.3;
/// After this long without headway, one whose goal is taken begins to accept a place further off.
constexpr double kPatienceSeconds = 2;
constexpr double kBerthRadiiPerSecond = 1.5;
/// Those who need each other's place would drive each other off for ever. One that has had to
/// return this often no longer insists, and stays wherever it is blocked.
constexpr int kMostEvictions = 6;
constexpr int kEvictionsBeforeSwap = 1;
constexpr double kRetrySeconds = 2;
constexpr double kRingSeconds = 8;

/// n discs fit loosely within 1.4 * sqrt(n - 1) radii of the first.
double berth_among(double others_area, double radius, const Gathering& gathering) {
  return radius + 1.4 * std::sqrt(std::max(others_area, 0.0) / gathering.openness);
}

/// Looks at how much room there is round the goal of one of a gathering.
void survey_goal(const Agent& agent, Gathering& gathering) {
  constexpr int kRays = 16;
  if (!agent.niche->now || (!agent.journey.goal && agent.journey.field->spec().goals.empty()))
    return;
  const Vec2 goal = agent.journey.goal ? *agent.journey.goal : agent.journey.field->spec().goals[0];
  const Ground& ground = agent.habitat().ground();
  if (!ground.map().locate(goal)) return;
  for (int round = 0; round < 2; ++round) {  // Less room makes it spread further.
    const double reach = 0.7 * berth_among(gathering.area, 0, gathering);
    int open = 0;
    for (int ray = 0; ray < kRays; ++ray) {
      open += ground.parted(goal, goal + direction(radians(ray * 360.0 / kRays)) * reach) ? 0 : 1;
    }
    gathering.openness = std::max(open, 2) / double{kRays};
  }
}

/// The progress of one agent in one moment. Its *berth* is how far from its goal it may stay.
class Approach {
 public:
  Approach(Agent& agent, const Lead& lead, const Moment& moment)
      : agent_(agent), journey_(agent.journey), lead_(lead), moment_(moment) {}

  Intent note() {
    journey_.stalled += moment_.seconds;
    if (journey_.settled && !unsettle()) return {};
    note_headway();
    if (journey_.overshoot) return pass_goal();
    if (journey_.evictions >= kEvictionsBeforeSwap && journey_.evictions < kMostEvictions &&
        begin_swap()) {
      return {.insists = true};
    }
    // On a ring there is mostly room to either side, so there it first asks others to move up.
    const bool gathers = lead_.goal
                             ? lead_.remaining < 2 * full_berth()
                             : lead_.remaining < 12 * radius_ && journey_.stalled > kRingSeconds;
    const double way_round = 4 * full_berth() / agent_.max_speed;
    if (journey_.stalled > kPatienceSeconds + way_round && crowded_out(gathers)) {
      journey_.berth = berth() + kBerthRadiiPerSecond * radius_ * moment_.seconds;
    }

    const bool within = within_berth();
    if (lead_.remaining <= there() || (within && agent_.temper.hindered > kSettleSeconds)) {
      return settle();
    }
    const bool nearly_home =
        journey_.arrived && lead_.remaining < 3 * radius_ && journey_.stalled < kPatienceSeconds;
    Intent intent{.insists = !within && !gathers && !nearly_home, .circles = gathers && !within};
    if (journey_.stalled > kStuckSeconds && (!journey_.arrived || is_far_off_goal()) &&
        !journey_.unreachable && !std::exchange(journey_.stuck, true)) {
      intent.news = EventKind::kStuck;
    }
    return intent;
  }

 private:
  void note_headway() {
    const double jump = lead_.remaining - std::exchange(journey_.remaining, lead_.remaining);
    // A new path is no progress in itself. Small differences would add up, so they are let be.
    const bool rerouted = std::exchange(journey_.rerouted, false);
    if (rerouted && std::isfinite(jump) && std::abs(jump) > 4 * agent_.least_progress())
      journey_.nearest += jump;
    // A field that is solved anew can make its way much longer at a stroke.
    if (lead_.remaining < journey_.nearest - agent_.least_progress() ||
        (!rerouted && jump > 8 * radius_ + agent_.max_speed)) {
      journey_.nearest = lead_.remaining;
      journey_.stalled = 0;
      journey_.stuck = false;
    }
  }

  /// Two in a passage who need each other's place cannot pass there. So the one that is driven off
  /// again and again drives the other out, to the room beyond, and goes back in behind it.
  bool begin_swap() {
    if (!journey_.goal || journey_.gathering ||
        !rests_near(agent_.self.position + lead_.direction * radius_, radius_ / 2)) {
      return false;
    }
    journey_.overshoot =
        room_beyond(agent_.habitat().ground(), *lead_.goal,
                    journey_.itinerary.last_direction(agent_.self.position), radius_);
    if (!journey_.overshoot) return false;
    count_eviction();
    journey_.itinerary = {};
    journey_.need = Need::kUrgent;
    return true;
  }

  Intent pass_goal() {
    if (lead_.remaining < radius_ || journey_.stalled > kStuckSeconds / 2) {
      journey_.overshoot.reset();
      journey_.itinerary = {};
      journey_.need = Need::kUrgent;
    }
    return {.insists = true};
  }

  [[nodiscard]] double there() const { return std::max(lead_.slack, radius_ / 64); }

  /// Once all who share its goal are there.
  [[nodiscard]] double full_berth() const {
    const bool shared = journey_.gathering && lead_.goal;
    return shared ? berth_among(journey_.gathering->area - squared(radius_), radius_,
                                *journey_.gathering)
                  : 0;
  }

  /// That of a shared goal grows as others arrive, so that they fill it from the middle.
  [[nodiscard]] double berth() const {
    const double own = std::max({journey_.berth, 2 * lead_.slack, radius_ / 2});
    if (!journey_.gathering) return own;
    const double so_far = journey_.gathering->arrived_area + 2 * squared(radius_);
    return std::max(own, std::min(berth_among(so_far, radius_, *journey_.gathering), full_berth()));
  }

  /// A field's followers gather round several goals, so it must have come up to those at its own.
  [[nodiscard]] bool within_berth() const {
    if (journey_.arrived && journey_.evictions >= kMostEvictions) return true;
    return lead_.remaining <= berth() &&
           (journey_.field == nullptr || lead_.remaining <= std::max(journey_.berth, 3 * radius_) ||
            rests_near(agent_.self.position, 4 * radius_));
  }

  /// Whether it is further from its own goal than those who rest there account for.
  [[nodiscard]] bool is_far_off_goal() const {
    return journey_.errand && journey_.goal && lead_.remaining > 2 * full_berth() + 4 * radius_ &&
           !rests_near(*lead_.goal, 0);
  }

  Intent settle() {
    journey_.settled = true;
    journey_.evicted = false;
    journey_.stalled = 0;
    journey_.berth = lead_.remaining > 2 * there() ? lead_.remaining + radius_ / 4 : 0;
    const bool gives_up = journey_.evictions >= kMostEvictions && is_far_off_goal();
    const bool was_stuck = std::exchange(journey_.stuck, gives_up);
    if (gives_up && !was_stuck && !journey_.unreachable) return {.news = EventKind::kStuck};
    if (journey_.unreachable || std::exchange(journey_.arrived, true)) return {};
    return {.news = EventKind::kArrived};
  }

  /// Whether an agent at rest is within `gap` of this one, if that were at `place`.
  [[nodiscard]] bool rests_near(Vec2 place, double gap) const {
    thread_local std::vector<Neighbour> found;
    found.clear();
    Presence ghost = agent_.self;
    ghost.position = place;
    moment_.neighbours.find_agents(ghost, gap, found);
    return std::ranges::any_of(
        found, [](const Neighbour& near) { return near.who->manner == Manner::kResting; });
  }

  /// Whether another rests on its goal, or it has come up against those who rest round that.
  [[nodiscard]] bool crowded_out(bool gathers) const {
    if (gathers) return rests_near(agent_.self.position, 2 * radius_);
    return lead_.goal && !journey_.gathering && agent_.temper.hindered > 0 &&
           distance(agent_.self.position, *lead_.goal) > 0.9 * lead_.remaining &&
           rests_near(*lead_.goal, 0) && rests_near(agent_.self.position, radius_);
  }

  void count_eviction() {
    if (journey_.evictions < 2 * kMostEvictions) ++journey_.evictions;
  }

  /// Sends a settled agent on its way again if it has been moved, or its goal has become free.
  bool unsettle() {
    if (agent_.self.manner == Manner::kGivingWay) {
      journey_.evicted = true;
      return false;
    }
    const bool at_goal = lead_.remaining <= 2 * there();
    if (at_goal && journey_.stalled > kStuckSeconds) journey_.evictions = 0;
    if (at_goal) return false;
    if (lead_.remaining > std::max(journey_.berth, full_berth())) {
      if (!journey_.evicted) journey_.evictions = 0;  // It was placed, or its enemy moved.
      if (journey_.evicted && lead_.remaining > radius_ / 2) count_eviction();
      journey_.berth = 0;
    } else {
      const Vec2 first_step =
          agent_.self.position + lead_.direction * std::min(radius_, lead_.remaining);
      const bool weary = journey_.evictions == 2 * kMostEvictions;
      if (full_berth() > 0 || !moment_.due(agent_, weary ? kStuckSeconds : kRetrySeconds) ||
          (lead_.goal && rests_near(*lead_.goal, 0)) || rests_near(first_step, 0)) {
        return false;
      }
      count_eviction();
    }
    journey_.settled = false;
    journey_.stalled = 0;
    journey_.nearest = kInfinity;
    return true;
  }

  Agent& agent_;
  Journey& journey_;
  const Lead& lead_;
  const Moment& moment_;
  double radius_ = agent_.self.radius;
};

}  // namespace

void share_goals(std::span<Agent> agents) {
  const auto key = [](const Agent* agent) {
    const Vec2 goal = agent->journey.goal.value_or(Vec2{});
    return std::tuple(agent->journey.field, goal.x, goal.y, agent->self.layer == Layer::kAir);
  };
  std::vector<Agent*> bound;
  for (Agent& agent : agents) {
    if (agent.journey.errand) bound.push_back(&agent);
  }
  std::ranges::stable_sort(bound, {}, key);
  for (auto first = bound.begin(); first != bound.end();) {
    const auto end = std::find_if(first, bound.end(),
                                  [&](const Agent* agent) { return key(agent) != key(*first); });
    const auto gathering = end - first > 1 ? std::make_shared<Gathering>() : nullptr;
    for (Agent* agent : std::span(first, end)) {
      agent->journey.gathering = gathering;
      if (!gathering) continue;
      gathering->area += squared(agent->self.radius);
      if (agent->journey.arrived) gathering->arrived_area += squared(agent->self.radius);
    }
    if (gathering) survey_goal(**first, *gathering);
    first = end;
  }
}

Intent note_progress(Agent& agent, const Lead& lead, const Moment& moment) {
  return Approach(agent, lead, moment).note();
}

}  // namespace skulk
