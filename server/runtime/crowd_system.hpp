#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string_view>
#include <vector>

#include "server/engine/ai/perception/mind_report.hpp"
#include "server/engine/crowd/spec/changes.hpp"
#include "server/engine/crowd/spec/report.hpp"
#include "server/engine/environment/snapshot.hpp"
#include "server/engine/level/limits.hpp"
#include "server/engine/level/observer_changes.hpp"
#include "server/engine/level/refusals.hpp"

namespace skulk {

class Archive;
class Crowd;
class NavContextFactory;
class Minds;

/// The crowd of one environment. Positions go in and come out in the world frame. Not thread-safe.
/// Every snapshot passed in must belong to that environment.
///
/// The same seed, changes, snapshots and steps give the same states at any thread count.
class CrowdSystem {
 public:
  /// The crowd holds at most `most_members` agents and bodies.
  explicit CrowdSystem(const Snapshot& first, std::size_t most_members = limits::kAgents);
  ~CrowdSystem();

  /// Applies all the changes or none. Paths are planned and fields solved later, in `step`.
  ///
  /// Throws InvalidInput, NotFound or LimitExceeded naming the item ("set_agents[2].radius: ...",
  /// "place[0].handle: ...", "settings.steps_per_second: ..."). If `refused` is given, lists the
  /// bad items there instead, and applies the rest. A member or field over the limit is a bad item.
  void update(const Snapshot& snapshot, const CrowdChanges& changes,
              std::vector<RefusedChange>* refused = nullptr);

  /// A warning for each name in `changes` that matches nothing. Call it after applying the changes,
  /// with a snapshot that has the agents' eyes.
  [[nodiscard]] std::vector<std::string> warnings(const CrowdChanges& changes,
                                                  const Snapshot& snapshot) const;

  /// Takes the time from a snapshot, in case the clock was set. Returns whether the time changed.
  bool keep_time(const Snapshot& snapshot);

  /// Begins a step through the world of `snapshot`, in equal substeps of at most 1/20 s. A step of
  /// 0 seconds does nothing. Throws InvalidInput ("seconds: ...") and GpuError before anything
  /// changes.
  ///
  /// The caller moves the clock and the eyes. `advance_clock` is called once nothing else can fail,
  /// may throw, and returns the new time.
  void begin_step(const SnapshotPtr& snapshot, double seconds,
                  const std::function<double()>& advance_clock, const CancelCheck& cancelled);
  /// Takes the rest of the step that has begun, if any. Throws Cancelled, which leaves the crowd in
  /// mid-step. No other member may be called until a later call has finished the step. The result
  /// is the same however often it was cancelled.
  void finish_step(const CancelCheck& cancelled = {});
  [[nodiscard]] bool in_mid_step() const;

  /// The changes that make the snapshot's observers match the agents' eyes, or nullopt if they
  /// match. The caller applies them after each change and step. Unapplied changes are returned
  /// again.
  [[nodiscard]] std::optional<ObserverChanges> eyes_to_carry(const Snapshot& snapshot);

  /// About the most events that trees and watchers can raise in a step. 0 for a step that is not
  /// valid.
  [[nodiscard]] std::size_t most_events(const Snapshot& snapshot, double seconds) const;

  [[nodiscard]] CrowdState state() const;
  [[nodiscard]] std::uint64_t last_event() const;
  /// The kept events numbered above `number`. At least the last 65,536 events are kept, and all
  /// events of the latest step.
  [[nodiscard]] std::vector<CrowdEvent> events_after(std::uint64_t number) const;
  /// The changes that make any crowd into this one.
  [[nodiscard]] CrowdChanges record() const;
  /// Solves a copy of an unsolved field. Throws NotFound ("field_id: ..."), Cancelled and GpuError.
  [[nodiscard]] FieldMap field_map(const SnapshotPtr& snapshot, std::string_view field_id,
                                   const CancelCheck& cancelled = {});
  /// Whether a field has no solution yet. False for an unknown id.
  [[nodiscard]] bool is_unsolved(std::string_view field_id) const;
  /// The AI state of each id. With no ids, reports all watchers, agents with trees, and detected
  /// members. Throws NotFound ("ids[2]: ...").
  [[nodiscard]] std::vector<MindReport> minds(const Snapshot& snapshot,
                                              const std::vector<std::string>& ids) const;
  /// A team's probability map for one enemy, or for all enemies if `enemy_id` is empty. Throws
  /// NotFound ("team: ...", "enemy_id: ...").
  [[nodiscard]] ProbabilityMap probability_map(const SnapshotPtr& snapshot, const std::string& team,
                                               const std::string& enemy_id,
                                               const CancelCheck& cancelled = {}) const;

  [[nodiscard]] const CrowdSettings& settings() const;
  /// The number of agents and bodies.
  [[nodiscard]] std::size_t size() const;
  /// Whether the crowd has no member, field, tree or team.
  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::size_t field_count() const;
  /// 0 for an unknown id.
  [[nodiscard]] Handle handle_of(std::string_view id) const;
  /// `handle` must belong to an agent or a body.
  [[nodiscard]] const std::string& id_of(Handle handle) const;

  /// An estimate of the memory that `changes` add, once paths are planned and fields solved.
  [[nodiscard]] std::size_t bytes_for(const CrowdChanges& changes) const;
  /// The same estimate for the fields and teams that `changes` replace.
  [[nodiscard]] std::size_t bytes_replaced_by(const CrowdChanges& changes) const;
  /// The same estimate for all that the crowd holds. Cost: linear in the fields and teams.
  [[nodiscard]] std::size_t bytes() const;

  /// Load only into a new crowd. Loading calls `admit` with the specs before it builds anything.
  void serialize(Archive& archive, const std::function<void(const CrowdChanges&)>& admit);

 private:
  Box bounds_;
  Vec2 origin_;
  std::size_t most_members_;
  std::unique_ptr<Crowd> crowd_;
  std::unique_ptr<Minds> minds_;
  std::unique_ptr<NavContextFactory> nav_contexts_;
  std::set<std::string> carried_;  ///< The ids of the observers that are, or were, eyes.
};

}  // namespace skulk
