#pragma once

#include <cstdint>
#include <memory>
#include <mutex>

#include "server/api/convert/geometry.hpp"
#include "server/engine/level/level_cache.hpp"
#include "server/registry/quota.hpp"
#include "server/runtime/world.hpp"
#include "server/store/store.hpp"

namespace skulk::service {

/// Makes environments within the limits, each in a new epoch. Thread-safe.
class Builder {
 public:
  Builder(std::shared_ptr<Renderer> renderer, Quota& quota);

  /// Whether an epoch is from before this server started.
  [[nodiscard]] bool predates(std::uint64_t epoch) const { return epoch < first_epoch_; }

  /// Builds a world that starts at `first`, but in a later epoch. Environments with equal levels
  /// share one Level. Throws Cancelled, GpuError, and InvalidInput or LimitExceeded naming a field
  /// of the level ("doors[1].cost: ...") or "observers[i]".
  [[nodiscard]] std::unique_ptr<World> build(const std::string& id, const v1::Environment& level,
                                             const Repeated<v1::Observer>& observers,
                                             Revision first, const CancelCheck& cancelled);

  /// `clone` and `load` start at `first` as WorldOptions says, but in a later epoch, and throw as
  /// World's methods do. The caller of `clone` holds the lock of the source's crowd.
  [[nodiscard]] std::unique_ptr<World> clone(const std::string& id, const World& source,
                                             const Revision& first);
  [[nodiscard]] std::unique_ptr<World> load(const std::string& id, std::string_view saved,
                                            const Revision& first, const CancelCheck& cancelled);

  /// Rebuilds a stored environment under `id`. A `level_change` of 0 keeps the stored number.
  /// Throws as `build` and `load` do.
  [[nodiscard]] std::unique_ptr<World> restore(const std::string& id,
                                               const store::Contents& contents,
                                               std::uint64_t level_change,
                                               const CancelCheck& cancelled);

 private:
  std::shared_ptr<const Level> level_for(const std::string& id, const LevelSpec& spec,
                                         const CancelCheck& cancelled);
  /// The returned options reserve the crowd's memory in `reservation`.
  WorldOptions options_for(const std::string& id, Revision first, Quota::Reservation& reservation);
  std::uint64_t epoch_after(std::uint64_t earlier);

  std::shared_ptr<Renderer> renderer_;
  Quota& quota_;
  LevelCache levels_;
  std::mutex epoch_mutex_;
  std::uint64_t last_epoch_ = 0;
  std::uint64_t first_epoch_;
};

}  // namespace skulk::service
