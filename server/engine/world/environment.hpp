#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/engine/visibility/renderer.hpp"
#include "server/engine/world/observer_changes.hpp"
#include "server/engine/world/snapshot.hpp"

namespace skulk {

/// A level with its observers. Many readers, one writer at a time; a reader never waits for the
/// writer's work, and keeps its revision for as long as it holds the snapshot.
class Environment {
 public:
  /// The observers are part of the first revision. Throws as `update` does, naming "observers[i]".
  Environment(std::string id, std::uint64_t epoch, const std::shared_ptr<const Level>& level,
              const std::vector<Observer>& observers, std::shared_ptr<Renderer> renderer,
              const CancelCheck& cancelled = {});

  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] std::uint64_t epoch() const { return epoch_; }
  [[nodiscard]] SnapshotPtr snapshot() const;

  /// Applies all the changes or none, and returns the snapshot that holds them. Changes that alter
  /// nothing make no new revision. Cost follows the area that the changed observers see.
  ///
  /// Throws InvalidInput or NotFound naming the item ("set[2].range: ..."), unless `refused` is
  /// given: then such items are listed there and the others applied. Also throws LimitExceeded,
  /// Cancelled and GpuError.
  SnapshotPtr update(const ObserverChanges& changes, const CancelCheck& cancelled = {},
                     std::vector<RefusedChange>* refused = nullptr);

 private:
  [[nodiscard]] SnapshotPtr next_snapshot(const Snapshot& last, Views views,
                                          Revision revision) const;

  std::string id_;
  std::uint64_t epoch_;
  std::shared_ptr<Renderer> renderer_;
  std::mutex writer_;
  mutable std::mutex publish_;  // g++ 12's atomic<shared_ptr> has no TSan annotations.
  SnapshotPtr current_;
};

}  // namespace skulk
