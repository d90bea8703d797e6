#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "server/engine/world/environment.hpp"

namespace skulk {

/// Every environment of a server, by id. Any thread may call it; building one environment holds up
/// no other. An `epoch` of 0 matches any; another that is not the environment's throws StaleEpoch.
class World {
 public:
  explicit World(std::shared_ptr<Renderer> renderer);

  /// Shares the level of an environment with an equal spec, or builds it.
  /// Throws AlreadyExists, Cancelled, GpuError, and InvalidInput or LimitExceeded naming a field
  /// of the environment ("id: ...", "doors[1].cost: ...") or "observers[i]".
  std::shared_ptr<Environment> create(const std::string& id, LevelSpec spec, Features features,
                                      const std::vector<Observer>& observers,
                                      std::optional<GeoOrigin> geo_origin = {},
                                      const CancelCheck& cancelled = {});

  /// Throws NotFound and StaleEpoch.
  [[nodiscard]] std::shared_ptr<Environment> find(const std::string& id,
                                                  std::uint64_t epoch = 0) const;

  /// In order of id.
  [[nodiscard]] std::vector<std::shared_ptr<Environment>> list() const;

  /// Returns the environment's last revision. Throws NotFound and StaleEpoch.
  Revision remove(const std::string& id, std::uint64_t epoch = 0);

 private:
  [[nodiscard]] std::shared_ptr<const Level> level_for(LevelSpec spec,
                                                       const CancelCheck& cancelled) const;
  [[nodiscard]] std::shared_ptr<Environment> find_locked(const std::string& id,
                                                         std::uint64_t epoch) const;
  std::uint64_t next_epoch();

  std::shared_ptr<Renderer> renderer_;
  mutable std::mutex mutex_;
  std::map<std::string, std::shared_ptr<Environment>> environments_;
  std::uint64_t last_epoch_ = 0;
};

}  // namespace skulk
