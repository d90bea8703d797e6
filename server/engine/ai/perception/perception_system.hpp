#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/engine/ai/perception/team_knowledge.hpp"
#include "server/engine/crowd/crowd.hpp"
#include "server/engine/environment/belief.hpp"

namespace skulk {

class Archive;

/// A team's perception settings and shared knowledge.
struct TeamState {
  TeamSpec spec;
  std::vector<Team> enemies;
  /// Set from the first look on, if the team has a probability map.
  std::optional<TeamKnowledge> knowledge;
  std::vector<Observer> phantoms;
  double stale_seconds = 0;  ///< Since the knowledge was last updated.

  /// Whether the team knows where an enemy is. A team without a probability map always does.
  [[nodiscard]] bool knows_of(Handle enemy) const {
    return !spec.probability_map || (knowledge && knowledge->sees(enemy));
  }
  [[nodiscard]] bool opposes(Team own, Team other) const { return is_enemy(other, own, enemies); }
};

/// An agent with eyes, or an observer of a team that has been set.
struct SightSensor {
  Handle handle = 0;  ///< 0 for an observer.
  Observer observer;  ///< As of the last look, in the world's frame.
  Awareness awareness;
};

/// An agent's eyes as an observer, in the world's frame.
[[nodiscard]] Observer observer_of(const Agent& agent, Vec2 origin);

/// Runs the sight sensors, and keeps their awareness and each team's knowledge.
class PerceptionSystem {
 public:
  using SightSensors = std::map<std::string, SightSensor, std::less<>>;
  using TeamStates = std::map<std::string, TeamState, std::less<>>;

  /// Call after the crowd has applied the same changes.
  void apply(const CrowdChanges& changes, const AgentPool& pool);
  /// Updates all sensors if a look is due, and reports the events to the crowd. Then updates the
  /// knowledge of as many teams as the budget allows. After Cancelled, the next call goes on.
  void keep(Crowd& crowd, const Substep& substep, const LevelView& world,
            const CancelCheck& cancelled);

  /// The awareness of an agent that has a contact.
  [[nodiscard]] Awareness& awareness_of(const Agent& agent) {
    return sensors_.at(agent.spec->id).awareness;
  }

  /// The teams that clients have set.
  [[nodiscard]] const TeamStates& teams() const { return teams_; }
  [[nodiscard]] const TeamState& team_state_of(std::string_view team) const;
  /// By id, as of the last look.
  [[nodiscard]] const SightSensors& sensors() const { return sensors_; }
  /// The agents with eyes, sorted by handle.
  [[nodiscard]] const std::vector<Handle>& sighted() const { return sighted_; }
  [[nodiscard]] bool is_detected(Handle handle) const { return detected_.contains(handle); }
  /// A team's enemies, sorted by handle.
  [[nodiscard]] std::vector<Handle> enemies_of(const std::string& team,
                                               const AgentPool& pool) const;

  /// What a team believes about observers. Empty if no member or enemy of the team is an observer.
  [[nodiscard]] Belief belief_of(const std::string& team, const AgentPool& pool, Vec2 origin) const;
  /// Counts the changes to any team's belief.
  [[nodiscard]] std::uint64_t belief_change() const { return belief_change_; }

  /// Saves or loads all but the specs. A loader applies the specs first.
  void serialize(Archive& archive, const AgentPool& pool);

 private:
  struct Look;
  struct Round;

  void take_looks(Round& round, Crowd& crowd, const Substep& substep, const LevelView& world,
                  const CancelCheck& cancelled);
  void update_maps(Round& round, const Substep& substep, const LevelView& world,
                   const CancelCheck& cancelled);
  [[nodiscard]] std::vector<Look> gather_sensors(const Substep& substep, const LevelView& world);
  /// Drops the contacts of members that have been removed, or have a new handle.
  void forget_gone(const CrowdChanges& changes, const AgentPool& pool);
  /// Queues an event for each changed contact. The next look reports the events.
  void note(const SightSensor& sensor, std::span<const Contact> changed);
  void call_others(const Look& look);
  void report_detected(Crowd& crowd);
  /// Ages each probability map by the time since the last look. Returns the teams, stalest first.
  [[nodiscard]] std::vector<TeamState*> age_maps();
  [[nodiscard]] WorkUnits learn(TeamState& team_state, Round& round, const Substep& substep,
                                const LevelView& world, const CancelCheck& cancelled);

  TeamStates teams_;
  SightSensors sensors_;
  std::vector<Handle> sighted_;
  /// Each detected member, with the id of an alert watcher.
  std::map<Handle, std::string> detected_;
  std::vector<CrowdEvent> news_;        ///< Queued events, in the world's frame.
  std::shared_ptr<Round> interrupted_;  ///< Set only while a cancelled step is unfinished.
  double since_look_ = 0;
  std::uint64_t looks_ = 0;
  std::uint64_t belief_change_ = 0;
};

}  // namespace skulk
