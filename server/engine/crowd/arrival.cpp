#include "server/engine/crowd/arrival.hpp"

#include <algorithm>
#include <tuple>

namespace skulk {
namespace {

constexpr double kStuckSeconds = 10;
/// For how long an agent within its berth is blocked before it stays where it is.
constexpr double kSettleSeconds = 0.3;
/// After this long without headway, one whose goal is taken begins to accept a place further off.
constexpr double kPatienceSeconds = 2;
constexpr double kBerthRadiiPerSecond = 1.5;
/// Two who need each other's place in a passage would drive each other off for ever.
constexpr int kMostEvictions = 4;

/// Whether an agent at rest stands on the goal, or all along a ring.
bool goal_is_taken(const Agent& agent, const Lead& lead, const Moment& moment) {
  thread_local std::vector<Neighbour> there;
  there.clear();
  Presence ghost = agent.self;
  const bool shared = !lead.goal || agent.journey.shared_berth > 0;
  // Of a shared goal it is enough to have come up against those who rest round it.
  if (!shared) ghost.position = *lead.goal;
  if (shared && lead.remaining > 3 * agent.journey.shared_berth + 8 * ghost.radius) return false;
  moment.neighbours.find_agents(ghost, shared ? 2 * ghost.radius : 0, there);
  return std::ranges::any_of(
      there, [](const Neighbour& near) { return near.who->manner == Manner::kResting; });
}

}  // namespace

// n discs of one radius fit loosely within 1.4 * sqrt(n - 1) radii of the first.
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
    double area = 0;
    for (const Agent* agent : std::span(first, end)) area += squared(agent->self.radius);
    for (Agent* agent : std::span(first, end)) {
      const double radius = agent->self.radius;
      const double others = std::sqrt(std::max(area - squared(radius), 0.0));
      agent->journey.shared_berth = end - first > 1 ? radius + 1.4 * others : 0;
    }
    first = end;
  }
}

Intent note_progress(Agent& agent, const Lead& lead, const Moment& moment) {
  Journey& journey = agent.journey;
  const double radius = agent.self.radius;
  const double there = std::max(lead.slack, radius / 64);
  const auto berth = [&] {
    return std::max({lead.goal ? journey.shared_berth : 0, journey.berth, lead.slack, radius / 2});
  };
  const bool giving_way = agent.self.manner == Manner::kGivingWay;
  journey.stalled += moment.seconds;

  if (journey.settled) {
    const bool displaced = lead.remaining > std::max(berth(), 2 * lead.slack) ||
                           (berth() <= radius / 2 && lead.remaining > 2 * there + radius / 16);
    if (giving_way || !displaced) return {};
    if (journey.stalled > kStuckSeconds) journey.evictions = 0;
    if (lead.goal && lead.remaining > 4 * radius && ++journey.evictions >= kMostEvictions) {
      journey.berth = lead.remaining + radius;
      journey.evictions = 0;
      return {};
    }
    journey.settled = false;
    journey.berth = 0;
    journey.nearest = kInfinity;
  }

  if (lead.remaining < journey.nearest - radius) {
    journey.nearest = lead.remaining;
    journey.stalled = 0;
    journey.stuck = false;
  }
  if (journey.stalled > kPatienceSeconds && goal_is_taken(agent, lead, moment)) {
    journey.berth = berth() + kBerthRadiiPerSecond * radius * moment.seconds;
  }

  const bool within = lead.remaining <= berth();
  if (lead.remaining <= there || (within && agent.temper.hindered > kSettleSeconds)) {
    journey.settled = true;
    journey.stuck = false;
    journey.stalled = 0;
    return {.arrives = !journey.unreachable && !std::exchange(journey.arrived, true)};
  }
  const bool sticks = journey.stalled > kStuckSeconds && !journey.arrived && !journey.unreachable &&
                      !std::exchange(journey.stuck, true);
  return {.insists = !within, .sticks = sticks};
}

}  // namespace skulk
