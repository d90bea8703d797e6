// The actions of agents that avoid being seen.

#include "server/engine/ai/behaviour_tree/tick_context.hpp"
#include "server/engine/crowd/following/timed_following.hpp"
#include "server/engine/tactics/run_tactic.hpp"

namespace skulk::act {
namespace {

constexpr std::size_t kMostThreats = 4;
constexpr std::size_t kMostDeadEnds = 16;
constexpr double kStaySeconds = 3;
/// The furthest that an agent goes to hide or flee, in seconds of travel.
constexpr double kEscapeSeconds = 4;
/// A query that passes its budget is asked again with half the reach, at most this often.
constexpr std::uint32_t kMostHalvings = 6;

double escape_length(double pace, const NodeState& progress, const Agent& agent) {
  return std::ldexp(kEscapeSeconds * pace * agent.max_speed,
                    -static_cast<int>(std::min(progress.count, kMostHalvings)));
}

/// The watchers that are alert to the agent.
std::vector<Threat> pursuers_of(const TickContext& context) {
  std::vector<Threat> threats;
  if (!context.perception.is_detected(context.agent.handle)) return threats;
  for (const auto& [id, sensor] : context.perception.sensors()) {
    const bool alert =
        std::ranges::any_of(sensor.awareness.contacts(), [&](const Contact& contact) {
          return contact.enemy == context.agent.handle && contact.alertness == Alertness::kAlert;
        });
    if (!alert) continue;
    threats.push_back({.position = sensor.observer.position - context.world.origin,
                       .sight_range = sensor.observer.range});
  }
  return threats;
}

/// The agent's pursuers, and the known enemies within its danger range.
std::vector<Threat> dangers_of(const TickContext& context) {
  std::vector<Threat> threats = pursuers_of(context);
  context.visit_enemies(context.danger_range(), [&](const AgentProxy& enemy) {
    const auto is_it = [&](const Threat& known) {
      return distance(known.position, enemy.position) <= enemy.radius;
    };
    if (std::ranges::none_of(threats, is_it)) threats.push_back({enemy.position});
  });
  return threats;
}

std::vector<Threat> nearest_of(std::vector<Threat> threats, Vec2 position) {
  std::ranges::stable_sort(
      threats, {}, [&](const Threat& threat) { return squared(threat.position - position); });
  threats.resize(std::min(threats.size(), kMostThreats));
  return threats;
}

/// Runs a tactical query and follows its best option. Fails if there is no option.
NodeStatus follow_best_option(decltype(TacticalQuery::question) question, double pace,
                              NodeState& progress, TickContext& context) {
  const Agent& agent = context.agent;
  TacticalQuery query{.question = std::move(question),
                      .start = context.position(),
                      .radius = agent.self.radius,
                      .stealth_weight = context.stealth_weight(),
                      .profile = agent.spec->profile,
                      .max_options = 1};
  if (agent.spec->timed) query.timing = {kPlannedPace * pace * agent.max_speed};
  const auto look = [&](Vec2 eye, double range, Stance stance) {
    return context.world.cast({.position = eye + context.world.origin, .range = range}, stance);
  };
  const AgentNavContext& nav_context = agent.nav_context();
  WorkLimit limit(context.substep.budget.question(agent.spec->timed));
  QueryContext counted = nav_context.context();
  counted.meter = &limit;
  TacticalAnswer answer;
  try {
    answer = run_tactic({counted, nav_context.forecast().get(), context.substep.time, look}, query,
                        context.cancelled());
  } catch (const OutOfWork&) {
    if (++progress.count > kMostHalvings) return NodeStatus::kFailure;
    context.keep_order();
    return NodeStatus::kRunning;
  }
  if (answer.options.empty()) return NodeStatus::kFailure;
  context.path = std::move(answer.options.front().path);
  if (context.path.length < agent.self.radius / 4) return NodeStatus::kSuccess;
  progress.stage = 1;
  progress.place = context.path.points.back();
  return context.go({progress.place, pace, query.stealth_weight, &context.path});
}

}  // namespace

NodeStatus move(std::optional<Vec2> point, double pace, TickContext& context) {
  const Agent& agent = context.agent;
  if (!point) point = agent.spec->goal;
  if (!point) return NodeStatus::kFailure;
  std::vector<Vec2>& dead_ends = context.mind.dead_ends;
  if (std::ranges::count(dead_ends, *point) > 0) return NodeStatus::kFailure;
  const NodeStatus outcome = context.go({point, pace, context.stealth_weight()});
  if (outcome == NodeStatus::kFailure && agent.move_task.unreachable) {
    if (dead_ends.size() == kMostDeadEnds) dead_ends.erase(dead_ends.begin());
    dead_ends.push_back(*point);
  }
  return outcome;
}

// Prefers a place out of sight of all nearby enemies, since they may come this way. Falls back on
// hiding from the pursuers alone.
NodeStatus hide(double pace, NodeState& progress, TickContext& context) {
  if (progress.stage > 0) return context.go({progress.place, pace, context.stealth_weight()});
  if (!context.may_run_query()) return NodeStatus::kRunning;
  const Agent& agent = context.agent;
  // An untimed query counts the stay from now, so a second is added for the walk.
  const Shelter shelter{kStaySeconds + (agent.spec->timed ? 0 : 1), agent.self.radius / 2,
                        escape_length(pace, progress, agent)};
  const auto hide_from = [&](const std::vector<Threat>& threats) {
    return follow_best_option(ask::Hide{shelter, nearest_of(threats, context.position())}, pace,
                              progress, context);
  };
  const std::vector<Threat> dangers = dangers_of(context);
  const NodeStatus outcome = hide_from(dangers);
  if (outcome != NodeStatus::kFailure) return outcome;
  const std::vector<Threat> pursuers = pursuers_of(context);
  return pursuers.size() < dangers.size() ? hide_from(pursuers) : outcome;
}

NodeStatus flee(double pace, NodeState& progress, TickContext& context) {
  if (progress.stage > 0) return context.go({progress.place, pace, context.stealth_weight()});
  const std::vector<Threat> threats = nearest_of(dangers_of(context), context.position());
  if (threats.empty()) return NodeStatus::kFailure;
  if (!context.may_run_query()) return NodeStatus::kRunning;
  return follow_best_option(ask::Flee{threats, escape_length(pace, progress, context.agent)}, pace,
                            progress, context);
}

}  // namespace skulk::act
