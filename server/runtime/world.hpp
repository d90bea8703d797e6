#pragma once

#include "server/engine/environment/environment.hpp"
#include "server/runtime/crowd_system.hpp"

namespace skulk {

class World;

/// Returns the changes to apply to a snapshot, or nullopt if there are none.
using ChangesAt = std::function<std::optional<ObserverChanges>(const Snapshot&)>;
/// Applies the changes that a crowd makes to the clock and the observers, and returns the snapshot
/// after them. A server's writer also takes a lock, checks limits and stores. Empty: the world
/// applies the changes itself.
using ObserverWriter = std::function<SnapshotPtr(const ChangesAt&)>;

/// The identity and limits of a loaded or cloned world.
struct WorldOptions {
  std::string id;  ///< Empty: the original's id.
  /// The first revision. Its time and `observers_in_doubt` come from the original. A `level_change`
  /// of 0 keeps the original's number.
  Revision first{.epoch = 1, .level_change = 0};
  std::size_t most_members = limits::kAgents;
  /// May refuse a crowd by throwing, before anything is built for it. `world` has no crowd yet.
  std::function<void(const World& world, const CrowdChanges& crowd)> admit;
  CancelCheck cancelled;
};

/// What a game sends for one frame.
struct GameFrame {
  LevelChanges level;
  ObserverChanges observers;
  std::optional<CrowdChanges> crowd;
  double step_seconds = 0;
};

/// The parts of one frame, for a caller that wraps each part, as a server does with locks, limits
/// and retries. `change_crowd` and `step` may be empty.
struct FrameParts {
  /// Applies the changes to the level and the observers, and returns the snapshot after them.
  std::function<SnapshotPtr()> change_environment;
  /// Applies the changes to the crowd, and returns the snapshot that shows the agents' eyes.
  std::function<SnapshotPtr()> change_crowd;
  /// Returns the snapshot after the step.
  std::function<SnapshotPtr()> step;
};

/// Validates a spec, and builds its level or returns a cached level.
using LevelSource = std::function<std::shared_ptr<const Level>(const LevelSpec&)>;

/// A whole game world: a level with its observers and its clock, and the crowd in it.
///
/// Any thread may query or change the environment at any time. The rest is not thread-safe.
class World {
 public:
  /// The crowd starts empty, and takes at most `most_members` agents and bodies.
  explicit World(std::shared_ptr<Environment> environment,
                 std::size_t most_members = limits::kAgents);

  /// Continues a saved world. The same changes and steps then give the same
  /// results as they would have in the original, bit for bit.
  ///
  /// Throws Unreadable ("is cut off: ..."), LimitExceeded, Cancelled and GpuError. Cost: building
  /// the level, solving the fields, and up to 63 repairs for each tier of the level's history.
  [[nodiscard]] static std::unique_ptr<World> load(std::string_view saved,
                                                   std::shared_ptr<Renderer> renderer,
                                                   const WorldOptions& options = {},
                                                   const LevelSource& levels = {});
  /// Reads only the id. Throws Unreadable.
  [[nodiscard]] static std::string id_in(std::string_view saved);

  /// The whole world, under a format version and a checksum. Equal worlds give equal bytes.
  [[nodiscard]] std::string save() const;

  /// A copy that simulates identically. Shares all immutable data, and builds no level.
  [[nodiscard]] std::unique_ptr<World> clone(const WorldOptions& options) const;

  [[nodiscard]] Environment& environment() const { return *environment_; }
  /// The present revision, which answers queries.
  [[nodiscard]] SnapshotPtr snapshot() const { return environment_->snapshot(); }
  [[nodiscard]] CrowdSystem& crowd() { return crowd_; }
  [[nodiscard]] const CrowdSystem& crowd() const { return crowd_; }

  /// Plays one frame: changes the level and the observers in one revision, changes the crowd, and
  /// steps. Returns the snapshot that answers the frame's queries. If a part throws, the earlier
  /// parts stay applied. If `refused` is given, bad items are listed there and skipped.
  SnapshotPtr play(const GameFrame& frame, std::vector<RefusedChange>* refused = nullptr);
  /// Runs the parts of a frame in order: the environment, the crowd, the step.
  static SnapshotPtr play(const FrameParts& parts);

  /// Applies changes as CrowdSystem::update does, and then moves the agents' eyes.
  void update_crowd(const CrowdChanges& changes, std::vector<RefusedChange>* refused = nullptr);

  /// Makes the environment's observers match the agents' eyes. Returns the new snapshot, or null if
  /// they already matched.
  SnapshotPtr move_eyes(const ObserverWriter& writer = {}, const CancelCheck& cancelled = {});

  /// Advances the clock and the crowd, moves the eyes, and returns the snapshot after that.
  ///
  /// Throws as CrowdSystem::begin_step and `writer` do. `begun` is called once the clock has moved.
  /// A failure before that call leaves the agents unmoved. After a later failure, the eyes catch up
  /// at the next change or step. After Cancelled, call CrowdSystem::finish_step before anything
  /// else that uses the crowd.
  SnapshotPtr step(double seconds, const ObserverWriter& writer = {},
                   const std::function<void()>& begun = {}, const CancelCheck& cancelled = {});

 private:
  SnapshotPtr write(const ObserverWriter& writer, const ChangesAt& changes_at,
                    const CancelCheck& cancelled);

  std::shared_ptr<Environment> environment_;
  CrowdSystem crowd_;
};

}  // namespace skulk
