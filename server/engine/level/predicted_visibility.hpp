#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "server/engine/level/exposure_data.hpp"
#include "server/engine/path/timed/forecast.hpp"
#include "server/engine/path/timed/mover.hpp"

namespace skulk {

/// The visibility of one observer filter from now on.
struct PredictedVisibility {
  ExposureDataPtr still;                   ///< For the stationary observers.
  std::shared_ptr<const Forecast> moving;  ///< For the moving observers. Null if there are none.
};

/// An observer's predicted motion from `now`. Unset if it stays still, or has no intensity. An
/// observer with a velocity keeps it until its horizon, or until it meets a wall or a shut door.
[[nodiscard]] std::optional<Mover> mover_of(const Observer& observer, double now,
                                            const LevelState& level_state);

/// An LRU cache of one environment's forecasts. A forecast stays valid as the clock advances, until
/// the level or one of its movers changes. Thread-safe.
class ForecastCache {
 public:
  static constexpr std::size_t kEntries = 8;

  [[nodiscard]] std::shared_ptr<const Forecast> get(
      const std::shared_ptr<const LevelState>& level_state, Stance stance,
      const Forecast::Target& target, std::vector<Mover> movers);
  /// Drops the cached chunks of all forecasts.
  void clear();

 private:
  struct Entry {
    const LevelState* level_state = nullptr;  ///< Kept alive by the forecast.
    Stance stance = Stance::kStanding;
    std::shared_ptr<const Forecast> forecast;
  };

  std::mutex mutex_;
  std::list<Entry> entries_;  ///< Most recently used first.
};

}  // namespace skulk
