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

/// The crowd of one environment. Places go in and come out in the world's frame. One thread at a
/// time may use it, and each snapshot that it is given is of that environment.
///
/// The same seed, changes, snapshots and steps give the same states at any thread count.
class CrowdSystem {
 public:
  /// It takes no more than `most_members` agents and bodies.
  explicit CrowdSystem(const Snapshot& first, std::size_t most_members = limits::kAgents);
  ~CrowdSystem();

  /// Applies all the changes or none. It plans no path and solves no field: a step does.
  ///
  /// Throws InvalidInput, NotFound or LimitExceeded naming the item ("set_agents[2].radius: ...",
  /// "place[0].handle: ...", "settings.steps_per_second: ..."), unless `refused` is given: then
  /// such items are listed there and the others applied. One member or field too many is such an
  /// item.
  void update(const Snapshot& snapshot, const CrowdChanges& changes,
              std::vector<RefusedChange>* refused = nullptr);

  /// A warning for each name in some changes that matches nothing, once they have been applied and
  /// the snapshot has the agents' eyes.
  [[nodiscard]] std::vector<std::string> warnings(const CrowdChanges& changes,
                                                  const Snapshot& snapshot) const;

  /// Takes the time from a snapshot, in case the clock has been set. False if it had that time.
  bool keep_time(const Snapshot& snapshot);

  /// Moves everyone on, in equal parts of at most 1/20 second. Agents meet the world of `snapshot`.
  /// 0 seconds do nothing. Throws InvalidInput ("seconds: ...") and GpuError, and then nothing has
  /// changed.
  ///
  /// The caller moves the clock and the eyes. `advance_clock` is called once nothing else can fail,
  /// may throw, and returns the new time.
  void step(const SnapshotPtr& snapshot, double seconds,
            const std::function<double()>& advance_clock);

  /// What makes the observers of a snapshot agree with the eyes of the agents, or nothing if they
  /// do. The caller applies it after each change and step. What fails to be applied comes again.
  [[nodiscard]] std::optional<ObserverChanges> eyes_to_carry(const Snapshot& snapshot);

  /// About the most signals that trees can raise in a step. 0 for a step that is not valid.
  [[nodiscard]] std::size_t most_signals(double seconds) const;

  [[nodiscard]] CrowdState state() const;
  [[nodiscard]] std::uint64_t last_event() const;
  /// Those that are still kept: at least the last 65,536, and all of the latest step.
  [[nodiscard]] std::vector<CrowdEvent> events_after(std::uint64_t number) const;
  /// The changes that make any crowd into this one.
  [[nodiscard]] CrowdChanges record() const;
  /// Solves a field that has never been. Throws NotFound ("field_id: ...") and GpuError.
  [[nodiscard]] FieldMap field_map(const SnapshotPtr& snapshot, std::string_view field_id);
  /// Of these ids, or without any of all who have something to tell. Throws NotFound ("ids[2]:
  /// ...").
  [[nodiscard]] std::vector<MindReport> minds(const Snapshot& snapshot,
                                              const std::vector<std::string>& ids) const;
  /// Of one enemy, or without an id of all. Throws NotFound ("team: ...", "enemy_id: ...").
  [[nodiscard]] ProbabilityMap probability_map(const SnapshotPtr& snapshot, const std::string& team,
                                               const std::string& enemy_id) const;

  [[nodiscard]] const CrowdSettings& settings() const;
  /// Agents and bodies.
  [[nodiscard]] std::size_t size() const;
  /// Whether it has no member, field, tree or team.
  [[nodiscard]] bool empty() const;
  [[nodiscard]] std::size_t field_count() const;
  /// 0 for an unknown id.
  [[nodiscard]] Handle handle_of(std::string_view id) const;
  /// The handle is that of a member.
  [[nodiscard]] const std::string& id_of(Handle handle) const;

  /// About the memory that these changes would add, once paths are planned and fields solved.
  [[nodiscard]] std::size_t bytes_for(const CrowdChanges& changes) const;

  /// A reader fills a crowd that has just been made, and calls `admit` with the specs before it
  /// builds anything for them.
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
