#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>

#include "server/engine/crowd/bottlenecks.hpp"
#include "server/engine/crowd/flow_field.hpp"
#include "server/engine/crowd/moment.hpp"
#include "server/engine/crowd/neighbours.hpp"
#include "server/engine/crowd/order.hpp"
#include "server/engine/crowd/replanning.hpp"
#include "server/engine/crowd/roll.hpp"
#include "server/engine/crowd/standing_bodies.hpp"

namespace skulk {

/// Agents, bodies and fields, in a level's local frame.
class Crowd {
 public:
  using Fields = std::map<std::string, FlowField, std::less<>>;
  /// Called before each moment, to give orders and make reports.
  using Think = std::function<void(const Moment&)>;

  explicit Crowd(const Box& bounds) : bounds_(bounds) {}

  /// Every item is valid and names what exists.
  void apply(CrowdChanges changes);
  /// Takes the time from the environment's clock. Only patrols jump with it.
  void set_time(double time);
  /// `seconds` are above 0. `advance_clock` returns the time at which they end. If it or
  /// `world.habitat` throws, nothing has changed.
  void step(const Surroundings& world, double seconds, const std::function<double()>& advance_clock,
            const Think& think);
  /// Has a led agent do as it is told. An order that it already follows changes nothing.
  void obey(Agent& agent, const Order& order);
  /// Gives it its number and the time.
  void report(CrowdEvent event);
  /// The field exists. Throws as `step` does.
  [[nodiscard]] FieldMap field_map(const Surroundings& world, std::string_view id);

  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] CrowdState state() const;
  [[nodiscard]] CrowdChanges record() const;
  [[nodiscard]] const std::deque<CrowdEvent>& events() const { return events_; }
  [[nodiscard]] std::uint64_t last_event() const { return last_event_; }
  [[nodiscard]] const CrowdSettings& settings() const { return settings_; }
  [[nodiscard]] const Roll& roll() const { return roll_; }
  /// Null for another handle. It is found quicker if it is still in the slot that it `had`.
  [[nodiscard]] Agent* agent(Handle handle, std::uint32_t had = 0) {
    std::vector<Agent>& agents = roll_.agents();
    return had < agents.size() && agents[had].handle == handle ? &agents[had] : roll_.agent(handle);
  }
  [[nodiscard]] std::size_t plans_per_step() const;
  [[nodiscard]] const Fields& fields() const { return fields_; }
  /// The highest that there has been.
  [[nodiscard]] Handle last_handle() const { return last_handle_; }

 private:
  /// What has no size of its own gets this much.
  [[nodiscard]] double least_radius() const { return 1e-5 * bounds_.longer_side(); }
  [[nodiscard]] std::shared_ptr<Niche> niche_of(const NicheKey& key);
  [[nodiscard]] Handle handle_for(const std::string& id, Handle wanted);
  void set(FieldSpec spec);
  void set(AgentSpec spec);
  void set(BodySpec spec);
  void send(Agent& agent, std::optional<Vec2> goal);
  void change_goal(Agent& agent, std::optional<Vec2> goal);
  void place(const Placement& placement);

  /// One for each niche, in their order.
  [[nodiscard]] std::vector<HabitatPtr> habitats_in(const Surroundings& world);
  void meet(WorldStamp stamp, std::vector<HabitatPtr> habitats);
  /// Makes `presences_` and `needs_` from the members, and indexes them.
  void survey();
  void advance(const Moment& moment);
  void plan(std::size_t& budget);
  void report(Agent& agent, EventKind kind);

  Box bounds_;
  CrowdSettings settings_;
  Roll roll_;
  Fields fields_;
  std::map<NicheKey, std::shared_ptr<Niche>> niches_;
  WorldStamp world_;  ///< That of the niches.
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
  std::vector<Presence> presences_, next_presences_;
  std::vector<Need> needs_;
  std::vector<std::optional<EventKind>> news_;
};

}  // namespace skulk
