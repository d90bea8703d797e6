#pragma once

#include "server/engine/ai/behaviour_tree/mind.hpp"
#include "server/engine/ai/behaviour_tree/query_scheduler.hpp"
#include "server/engine/ai/perception/perception_system.hpp"

namespace skulk {

/// What all ticks of one substep share.
struct SharedTickContext {
  Crowd& crowd;
  const Substep& substep;
  const LevelView& world;
  PerceptionSystem& perception;
  const std::map<Handle, Mind>& minds;
  double now = 0;  ///< Seconds that the crowd has stepped. The clock may be set back.
  QueryScheduler& scheduler;
};

/// One tick of one agent's tree. Running actions do not change the agent. They write their order
/// here on every tick, so a halted action needs no cleanup.
class TickContext : public SharedTickContext {
 public:
  struct Output {
    Order order;
    std::optional<double> look_degrees;
  };

  TickContext(const SharedTickContext& shared, Agent& whose, Mind& its_mind,
              const CancelCheck& check)
      : SharedTickContext(shared),
        agent(whose),
        mind(its_mind),
        team_state(perception.team_state_of(agent.spec->team)),
        cancelled_(&check) {}

  /// A tick that throws Cancelled is undone, and runs again later.
  [[nodiscard]] CancelCheck cancelled() const {
    return cancelled_ != nullptr ? *cancelled_ : nullptr;
  }
  /// Call after a change outside the mind, which could not be undone.
  void forbid_cancelling() { cancelled_ = nullptr; }

  [[nodiscard]] Vec2 position() const { return agent.self.position; }
  /// A random number in [0, 1).
  [[nodiscard]] double draw();
  /// The agent's most important contact. Null while the agent is calm.
  [[nodiscard]] const Contact* focus() const;

  [[nodiscard]] double danger_range() const;
  /// Calls `visit(proxy)` for each enemy within `range` that the agent's team knows of.
  template <typename Visit>
  void visit_enemies(double range, const Visit& visit) const {
    constexpr std::size_t kFewOthers = 32;
    const Neighbours& everyone = substep.neighbours;
    const Team own = agent.self.team;
    const auto consider = [&](const AgentProxy& who) {
      if (who.slot != agent.self.slot && who.motion != MotionState::kAbsent &&
          team_state.opposes(own, who.team) &&
          team_state.knows_of(substep.pool.handle_in(who.slot))) {
        visit(who);
      }
    };
    if (substep.pool.size() - everyone.members_of(own).size() > kFewOthers ||
        team_state.opposes(own, own)) {
      return everyone.visit_within(position(), range, consider);
    }
    for (const auto& [team, slots] : everyone.teams()) {
      if (team == own) continue;
      for (const std::uint32_t slot : slots) {
        if (squared(everyone[slot].position - position()) <= squared(range))
          consider(everyone[slot]);
      }
    }
  }
  /// The distance to the nearest known enemy, or moving observer that the agent hides from.
  /// Infinite if none is within `range`.
  [[nodiscard]] double enemy_distance(double range) const;
  /// From 0 to 1. Rises with the agent's risk aversion, and as an enemy comes nearer.
  [[nodiscard]] double caution();
  [[nodiscard]] double stealth_weight() { return 4 * caution() * agent.spec->stealth_weight; }

  /// Whether the agent may run an expensive query now. If not, the agent keeps its current order.
  [[nodiscard]] bool may_run_query();
  /// Requests the order that the agent is following.
  void keep_order();
  /// Requests an order, and succeeds once the agent has arrived. Fails if the agent is stuck or has
  /// no path. With `or_near`, an agent without a path first goes as near as it can.
  [[nodiscard]] NodeStatus go(const Order& order, bool or_near = false);
  void look_at(Vec2 point);
  void report(EventKind kind, Handle about, std::string other_id, std::string signal = {});

  Agent& agent;
  Mind& mind;
  const TeamState& team_state;
  Output output;
  Path path;                       ///< Storage for the path that the requested order may point to.
  std::vector<CrowdEvent> events;  ///< To be reported after the tick.

 private:
  const CancelCheck* cancelled_;
  std::optional<double> caution_;
};

/// Ticks the tree. A tree that has just finished is ticked again, so the agent does not pause.
void tick(TickContext& context);

[[nodiscard]] bool holds(const node::Detected& condition, TickContext& context);
[[nodiscard]] bool holds(const node::EnemyWithin& condition, TickContext& context);
[[nodiscard]] bool holds(const node::AtGoal& condition, TickContext& context);
[[nodiscard]] bool holds(const node::ExposureAhead& condition, TickContext& context);
[[nodiscard]] bool holds(const node::Is& condition, TickContext& context);

/// The actions. `pace` is a fraction of the agent's top speed.
namespace act {

[[nodiscard]] NodeStatus move(std::optional<Vec2> point, double pace, TickContext& context);
[[nodiscard]] NodeStatus hide(double pace, NodeState& progress, TickContext& context);
[[nodiscard]] NodeStatus flee(double pace, NodeState& progress, TickContext& context);

[[nodiscard]] NodeStatus patrol(double pace, NodeState& progress, TickContext& context);
[[nodiscard]] NodeStatus wander(double pace, NodeState& progress, TickContext& context);
[[nodiscard]] NodeStatus investigate(double pace, NodeState& progress, TickContext& context);
[[nodiscard]] NodeStatus chase(double pace, NodeState& progress, TickContext& context);
[[nodiscard]] NodeStatus search(double pace, NodeState& progress, TickContext& context);

}  // namespace act
}  // namespace skulk
