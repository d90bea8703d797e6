#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>

#include "server/engine/crowd/agent/agent_pool.hpp"
#include "server/engine/crowd/agent/neighbours.hpp"
#include "server/engine/crowd/agent/standing_bodies.hpp"
#include "server/engine/crowd/agent/substep.hpp"
#include "server/engine/crowd/avoidance/bottlenecks.hpp"
#include "server/engine/crowd/flow_field/flow_field.hpp"
#include "server/engine/crowd/following/replanning.hpp"
#include "server/engine/crowd/order.hpp"

namespace skulk {

class Archive;

/// Agents, bodies and fields, in a level's local frame.
class Crowd {
 public:
  using Fields = std::map<std::string, FlowField, std::less<>>;
  /// Called before each substep, to give orders and make reports.
  using Think = std::function<void(const Substep&)>;

  explicit Crowd(const Box& bounds) : bounds_(bounds) {}

  /// Every item is valid and names what exists. `level` is the present one.
  void apply(CrowdChanges changes, const LevelStatePtr& level);
  /// Takes the time from the environment's clock. Only patrols jump with it.
  void set_time(double time);
  /// `seconds` are above 0. `advance_clock` returns the time at which they end. If it or
  /// `world.nav_context` throws, nothing has changed.
  void step(const StepInputs& world, double seconds, const std::function<double()>& advance_clock,
            const Think& think);
  /// Has an agent with a tree do as it is told. An order that it already follows changes nothing.
  void apply_order(Agent& agent, const Order& order);
  /// Gives it its number and the time.
  void report(CrowdEvent event);
  /// The field exists. Throws as `step` does.
  [[nodiscard]] FieldMap field_map(const StepInputs& world, std::string_view id);

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] CrowdState state() const;
  [[nodiscard]] CrowdChanges record() const;
  [[nodiscard]] const std::deque<CrowdEvent>& events() const { return events_; }
  [[nodiscard]] std::uint64_t last_event() const { return last_event_; }
  [[nodiscard]] const CrowdSettings& settings() const { return settings_; }
  [[nodiscard]] const AgentPool& pool() const { return pool_; }
  /// Null for another handle. It is found quicker if it is still in the slot that it `had`.
  [[nodiscard]] Agent* agent(Handle handle, std::uint32_t had = 0) {
    std::vector<Agent>& agents = pool_.agents();
    return had < agents.size() && agents[had].handle == handle ? &agents[had] : pool_.agent(handle);
  }
  [[nodiscard]] std::size_t plans_per_step() const;
  [[nodiscard]] const Fields& fields() const { return fields_; }
  /// The highest that there has been.
  [[nodiscard]] Handle last_handle() const { return last_handle_; }

  /// The settings, fields and members as they were given, in order of slot.
  [[nodiscard]] CrowdChanges specs() const;
  /// All that `specs` leaves out. A reader has just applied those specs to an empty crowd.
  void serialize(Archive& archive);

 private:
  /// What has no size of its own gets this much.
  [[nodiscard]] double least_radius() const { return 1e-5 * bounds_.longer_side(); }
  [[nodiscard]] std::shared_ptr<NavGroup> nav_group_of(const NavGroupKey& key);
  [[nodiscard]] Handle handle_for(const std::string& id, Handle wanted);
  void set(FieldSpec spec);
  void set(AgentSpec spec, const LevelStatePtr& level);
  void set(BodySpec spec);
  void send(Agent& agent, std::optional<Vec2> goal);
  void change_goal(Agent& agent, std::optional<Vec2> goal);
  void place(const Placement& placement, const LevelStatePtr& level);

  /// One for each nav group, in their order.
  [[nodiscard]] std::vector<NavContextPtr> nav_contexts_in(const StepInputs& world);
  void meet(WorldStamp stamp, std::vector<NavContextPtr> nav_contexts);
  /// Makes `proxies_` and `needs_` from the members, and indexes them.
  void survey();
  void advance(const Substep& substep);
  /// `time` is when the agents were where they stand: the start of the substep.
  void plan(std::size_t& budget, double time);
  void report(Agent& agent, EventKind kind);

  Box bounds_;
  CrowdSettings settings_;
  AgentPool pool_;
  Fields fields_;
  std::map<NavGroupKey, std::shared_ptr<NavGroup>> nav_groups_;
  WorldStamp world_;  ///< That of the nav groups.
  double time_ = 0;
  std::uint64_t steps_ = 0;
  Handle last_handle_ = 0;
  std::uint32_t last_ticket_ = 0;
  std::deque<CrowdEvent> events_;
  std::uint64_t last_event_ = 0;

  bool members_changed_ = false;
  bool goals_changed_ = false;
  PlanQueue queue_;
  StandingBodies standing_;
  Bottlenecks bottlenecks_;
  Neighbours neighbours_;
  // By slot. They spare the parts of a step that run on one thread from reading whole agents.
  std::vector<AgentProxy> proxies_, next_proxies_;
  std::vector<ReplanReason> needs_;
  std::vector<std::optional<EventKind>> news_;
};

}  // namespace skulk
