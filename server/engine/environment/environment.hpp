#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "server/engine/environment/snapshot.hpp"
#include "server/engine/level/geo_origin.hpp"
#include "server/engine/level/level_changes.hpp"
#include "server/engine/level/observer_changes.hpp"
#include "server/engine/level/refusals.hpp"
#include "server/engine/visibility/renderer.hpp"

namespace skulk {

/// The result of an update.
struct Update {
  SnapshotPtr snapshot;  ///< Includes the changes.
  /// Sorted by id: the set or moved observers whose eye had to be displaced, and the observers
  /// whose eye a change to the level has newly displaced.
  std::vector<PlacedObserver> moved_eyes;
};

/// Whether any observer has a patrol, and so depends on the clock.
[[nodiscard]] bool has_patrols(const Snapshot& snapshot);

/// Called with a new revision or time before it is published. If it throws, the update is dropped.
using Commit = std::function<void(const Snapshot& before, const Snapshot& after)>;

/// A level with its features, its observers and its clock. Allows many readers and one writer at a
/// time. A reader never waits for the writer's work, and keeps its revision for as long as it holds
/// the snapshot.
class Environment {
 public:
  /// The observers and features are part of the first revision. Throws as `update` does, naming
  /// "observers[i]", "doors[i]", "links[i]", "zones[i]", "geo_origin" or "time".
  Environment(std::string id, Revision first, std::shared_ptr<const Level> level,
              const std::vector<Observer>& observers, std::shared_ptr<Renderer> renderer,
              Features features = {}, std::optional<GeoOrigin> geo_origin = {},
              const CancelCheck& cancelled = {});

  /// For a level state that has been built already.
  Environment(std::string id, Revision first, const LevelStatePtr& level_state,
              const std::vector<Observer>& observers, std::shared_ptr<Renderer> renderer,
              std::optional<GeoOrigin> geo_origin, const CancelCheck& cancelled);

  /// Clones `source`, including its time and whether its observers are in doubt. Shares all that it
  /// can, and draws nothing. Cost: constant.
  Environment(std::string id, Revision first, const Environment& source);

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  [[nodiscard]] const std::optional<GeoOrigin>& geo_origin() const { return geo_origin_; }
  [[nodiscard]] SnapshotPtr snapshot() const;

  /// Applies all the changes or none, as one revision. Changes that alter nothing make no new
  /// revision, and a new time that moves no observer keeps `Revision::change`. Cost grows with the
  /// area that the affected observers see, and with the area of the changed obstacles.
  ///
  /// Throws InvalidInput, NotFound or LimitExceeded naming a bad item ("set[2].range: ...",
  /// "switch_doors[0].id: ..."). If `refused` is given, bad items are listed there instead, and the
  /// others are applied. An obstacle that would leave no free space is a bad item. Also throws
  /// Cancelled, GpuError, and LimitExceeded for too many observers, doors, links or zones.
  Update update(const LevelChanges& level_changes, const ObserverChanges& observer_changes,
                const CancelCheck& cancelled = {}, std::vector<RefusedChange>* refused = nullptr,
                const Commit& commit = {});

  /// Updates only the observers.
  SnapshotPtr update(const ObserverChanges& changes, const CancelCheck& cancelled = {},
                     std::vector<RefusedChange>* refused = nullptr) {
    return update(LevelChanges(), changes, cancelled, refused).snapshot;
  }

  /// Advances the clock without waiting for a writer. Returns null if an observer has a patrol, or
  /// a writer is adding a patrol or setting the clock; then call `update` to set the time. Cost:
  /// constant. Throws InvalidInput ("time: ...").
  [[nodiscard]] SnapshotPtr try_advance(double seconds);

  /// Frees the cached maps and forecasts that no query is using. No answer changes.
  void drop_caches() const;

 private:
  /// The same world at another time.
  [[nodiscard]] SnapshotPtr retimed(const Snapshot& snapshot, double time) const;

  std::string id_;
  std::uint64_t epoch_;
  std::optional<GeoOrigin> geo_origin_;
  Snapshot::RenderContext render_context_;
  std::mutex writer_;
  std::mutex clock_;                  ///< Held by a writer whose changes depend on the time.
  std::uint64_t level_built_at_ = 1;  ///< The revision that introduced the current level.
  mutable std::mutex publish_;        // g++ 12's atomic<shared_ptr> has no TSan annotations.
  SnapshotPtr current_;
  bool patrolled_ = false;  ///< Whether `current_` has patrols. Guarded by `publish_`.
};

}  // namespace skulk
