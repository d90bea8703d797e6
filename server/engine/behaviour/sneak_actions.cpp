// The actions of one who would rather not be seen.

#include "server/engine/behaviour/turn.hpp"
#include "server/engine/crowd/punctuality.hpp"
#include "server/engine/tactics/advice.hpp"

namespace skulk::act {
namespace {

constexpr std::size_t kMostThreats = 4;
constexpr std::size_t kMostDeadEnds = 16;
constexpr double kStaySeconds = 3;
/// How far it goes to hide or flee.
constexpr double kEscapeSeconds = 4;

/// The watchers who are alert to the agent.
std::vector<Threat> pursuers_of(const Turn& turn) {
  std::vector<Threat> threats;
  if (!turn.vigil.is_detected(turn.agent.handle)) return threats;
  for (const auto& [id, sentry] : turn.vigil.sentries()) {
    const bool alert =
        std::ranges::any_of(sentry.awareness.contacts(), [&](const Contact& contact) {
          return contact.enemy == turn.agent.handle && contact.alertness == Alertness::kAlert;
        });
    if (!alert) continue;
    threats.push_back({.position = sentry.observer.position - turn.world.origin,
                       .sight_range = sentry.observer.range});
  }
  return threats;
}

/// Those, and the enemies that are near.
std::vector<Threat> dangers_of(const Turn& turn) {
  std::vector<Threat> threats = pursuers_of(turn);
  turn.visit_enemies(turn.danger_range(), [&](const Presence& enemy) {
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

/// Follows the best answer to a question, or if it has none fails.
Outcome follow_advice(decltype(TacticalQuery::question) question, double pace, Progress& progress,
                      Turn& turn) {
  const Agent& agent = turn.agent;
  TacticalQuery query{.question = std::move(question),
                      .start = turn.position(),
                      .radius = agent.self.radius,
                      .stealth_weight = turn.stealth_weight(),
                      .profile = agent.spec->profile,
                      .max_options = 1};
  if (agent.spec->timed) query.timing = {kPlannedPace * pace * agent.max_speed};
  const auto look = [&](Vec2 eye, double range, Stance stance) {
    return turn.world.cast({.position = eye + turn.world.origin, .range = range}, stance);
  };
  const Habitat& habitat = agent.habitat();
  TacticalAnswer answer =
      advise({habitat.scene(), habitat.forecast().get(), turn.moment.time, look}, query, {});
  if (answer.options.empty()) return Outcome::kFailure;
  turn.path = std::move(answer.options.front().path);
  if (turn.path.length < agent.self.radius / 4) return Outcome::kSuccess;
  progress.stage = 1;
  progress.place = turn.path.points.back();
  return turn.go({progress.place, pace, query.stealth_weight, &turn.path});
}

}  // namespace

Outcome move(std::optional<Vec2> point, double pace, Turn& turn) {
  const Agent& agent = turn.agent;
  if (!point) point = agent.spec->goal;
  if (!point) return Outcome::kFailure;
  std::vector<Vec2>& dead_ends = turn.mind.dead_ends;
  if (std::ranges::count(dead_ends, *point) > 0) return Outcome::kFailure;
  const Outcome outcome = turn.go({point, pace, turn.stealth_weight()});
  if (outcome == Outcome::kFailure && agent.journey.unreachable) {
    if (dead_ends.size() == kMostDeadEnds) dead_ends.erase(dead_ends.begin());
    dead_ends.push_back(*point);
  }
  return outcome;
}

// Best is a place out of the line of sight of all who are near, as they may come this way.
Outcome hide(double pace, Progress& progress, Turn& turn) {
  if (progress.stage > 0) return turn.go({progress.place, pace, turn.stealth_weight()});
  if (!turn.may_ask()) return Outcome::kRunning;
  const Agent& agent = turn.agent;
  // Without a speed, a query's stay begins at once.
  const Shelter shelter{kStaySeconds + (agent.spec->timed ? 0 : 1), agent.self.radius / 2,
                        kEscapeSeconds * pace * agent.max_speed};
  const auto hide_from = [&](const std::vector<Threat>& threats) {
    return follow_advice(ask::Hide{shelter, nearest_of(threats, turn.position())}, pace, progress,
                         turn);
  };
  const std::vector<Threat> dangers = dangers_of(turn);
  const Outcome outcome = hide_from(dangers);
  if (outcome != Outcome::kFailure) return outcome;
  const std::vector<Threat> pursuers = pursuers_of(turn);
  return pursuers.size() < dangers.size() ? hide_from(pursuers) : outcome;
}

Outcome flee(double pace, Progress& progress, Turn& turn) {
  if (progress.stage > 0) return turn.go({progress.place, pace, turn.stealth_weight()});
  const std::vector<Threat> threats = nearest_of(dangers_of(turn), turn.position());
  if (threats.empty()) return Outcome::kFailure;
  if (!turn.may_ask()) return Outcome::kRunning;
  return follow_advice(ask::Flee{threats, kEscapeSeconds * pace * turn.agent.max_speed}, pace,
                       progress, turn);
}

}  // namespace skulk::act
