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
#include "server/engine/crowd/following/long_plans.hpp"
#include "server/engine/crowd/order.hpp"

namespace skulk {

class Archive;

/// Agents, bodies and fields, in a level's local frame.
class Crowd {
 public:
  using Fields = std::map<std::string, FlowField, std::less<>>;
  /// Called before each substep, to give orders and make reports. If it throws Cancelled, it is
  /// called again for the same substep.
  using Think = std::function<void(const Substep&, const CancelCheck&)>;

  explicit Crowd(const Box& bounds) : bounds_(bounds) {}

  /// Every item must be valid and refer to things that exist. `level` is the current level.
  void apply(CrowdChanges changes, const LevelStatePtr& level);
  /// Takes the time from the environment's clock. Only patrols jump with it.
  void set_time(double time);
  /// Begins a step, which `finish_step` takes. `seconds` must be above 0. `advance_clock` returns
  /// the time at the end of the step. If `advance_clock` or `world.nav_context` throws, nothing has
  /// changed.
  void begin_step(const StepInputs& world, double seconds,
                  const std::function<double()>& advance_clock, Think think);
  /// Throws Cancelled. The crowd is then in mid-step, and may only be destroyed, or be told to
  /// finish again. It ends the same however often it was cancelled.
  void finish_step(const CancelCheck& cancelled);
  [[nodiscard]] bool in_mid_step() const { return step_.has_value(); }
  /// Gives an order to an agent with a tree. Repeating the current order changes nothing.
  void apply_order(Agent& agent, const Order& order);
  /// Records an event, and sets its number and time.
  void report(CrowdEvent event);
  /// The field must exist. Throws Cancelled, and what `world.nav_context` throws.
  [[nodiscard]] FieldMap field_map(const StepInputs& world, std::string_view id,
                                   const CancelCheck& cancelled);

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] CrowdState state() const;
  [[nodiscard]] CrowdChanges record() const;
  [[nodiscard]] const std::deque<CrowdEvent>& events() const { return events_; }
  [[nodiscard]] std::uint64_t last_event() const { return last_event_; }
  [[nodiscard]] const CrowdSettings& settings() const { return settings_; }
  [[nodiscard]] const AgentPool& pool() const { return pool_; }
  /// Null if no agent has the handle. `had` is the agent's last known slot, which is tried first.
  [[nodiscard]] Agent* agent(Handle handle, std::uint32_t had = 0) {
    std::vector<Agent>& agents = pool_.agents();
    return had < agents.size() && agents[had].handle == handle ? &agents[had] : pool_.agent(handle);
  }
  [[nodiscard]] const Fields& fields() const { return fields_; }
  /// The highest handle ever used.
  [[nodiscard]] Handle last_handle() const { return last_handle_; }

  /// The settings, fields and members as they were given, in order of slot.
  [[nodiscard]] CrowdChanges specs() const;
  /// Serializes all that `specs` leaves out. Before loading, apply the specs to an empty crowd.
  void serialize(Archive& archive);

 private:
  /// What a field may still spend in this substep.
  struct FieldWork {
    FlowField* field = nullptr;
    WorkUnits work = 0;
  };

  /// How many agents of one task have moved in this substep. Each has a cache line of its own.
  struct alignas(64) TaskProgress {
    std::size_t moved = 0;
  };

  /// How far a step has come.
  struct Step {
    enum class Stage { kStart, kThink, kPlan, kSolve, kMove };

    Think think;
    double end = 0;      ///< On the clock.
    double seconds = 0;  ///< Of each substep.
    int substeps_left = 0;
    std::size_t plans_left = 0;
    Stage stage = Stage::kStart;
    std::vector<std::uint32_t> planners;                 ///< The slots that plan in this substep.
    std::vector<std::optional<ReplanOutcome>> outcomes;  ///< For each planner, once it is done.
    std::vector<FieldWork> field_work;
    std::vector<TaskProgress> tasks;
  };

  /// The smallest radius of an agent, a body or a field.
  [[nodiscard]] double least_radius() const { return 1e-5 * bounds_.longer_side(); }
  [[nodiscard]] std::shared_ptr<NavGroup> nav_group_of(const NavGroupKey& key);
  [[nodiscard]] Handle handle_for(const std::string& id, Handle wanted);
  void set(FieldSpec spec);
  void set(AgentSpec spec, const LevelStatePtr& level);
  void set(BodySpec spec);
  void send(Agent& agent, std::optional<Vec2> goal);
  void change_goal(Agent& agent, std::optional<Vec2> goal);
  void place(const Placement& placement, const LevelStatePtr& level);

  /// One nav context for each nav group, in the order of `nav_groups_`.
  [[nodiscard]] std::vector<NavContextPtr> nav_contexts_in(const StepInputs& world);
  void meet(WorldStamp stamp, std::vector<NavContextPtr> nav_contexts);
  /// Brings `proxies_` and `needs_` up to date, and rebuilds the neighbour index.
  void survey();
  void take_substep(Step& step, const CancelCheck& cancelled);
  void plan(Step& step, const Substep& substep, const CancelCheck& cancelled);
  [[nodiscard]] std::vector<FieldWork> share_field_work(const Substep& substep);
  void move_agents(Step& step, const Substep& substep, const CancelCheck& cancelled);
  void report(Agent& agent, EventKind kind);

  Box bounds_;
  CrowdSettings settings_;
  AgentPool pool_;
  Fields fields_;
  std::map<NavGroupKey, std::shared_ptr<NavGroup>> nav_groups_;
  WorldStamp world_;  ///< The world state that the nav groups were built for.
  double time_ = 0;
  std::uint64_t steps_ = 0;
  Handle last_handle_ = 0;
  std::uint32_t last_ticket_ = 0;
  std::deque<CrowdEvent> events_;
  std::uint64_t last_event_ = 0;

  bool members_changed_ = false;
  bool goals_changed_ = false;
  std::optional<Step> step_;
  PlanQueue queue_;
  LongPlans long_plans_;
  std::uint64_t substeps_ = 0;
  StandingBodies standing_;
  Bottlenecks bottlenecks_;
  Neighbours neighbours_;
  // By slot. Compact copies, so that the serial parts of a step need not read whole agents.
  std::vector<AgentProxy> proxies_, next_proxies_;
  std::vector<ReplanReason> needs_;
  std::vector<std::optional<EventKind>> news_;
};

}  // namespace skulk
