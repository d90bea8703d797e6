#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "server/engine/nav/features/overlay.hpp"
#include "server/engine/path/timed/mover.hpp"
#include "server/engine/visibility/view.hpp"

namespace skulk {

class ForecastChunk;

/// Chunks that are held for a while. Freeing many views would take a query far past its budget or
/// its cancellation, so the destructor leaves that to another thread.
struct HeldChunks : std::vector<std::shared_ptr<const ForecastChunk>> {
  HeldChunks() = default;
  HeldChunks(const HeldChunks&) = default;
  HeldChunks(HeldChunks&&) = default;
  HeldChunks& operator=(const HeldChunks&) = delete;
  HeldChunks& operator=(HeldChunks&&) = delete;
  ~HeldChunks();
};

/// What the moving observers will see, in a level's local frame. Each chunk of time is computed
/// when a query first needs it, and cached. Thread-safe.
class Forecast {
 public:
  /// The size limit of the chunk cache. A query keeps the chunks that it reads alive.
  static constexpr std::size_t kBytes = std::size_t{32} << 20;

  /// Where the observers move.
  struct Setting {
    Vec2 origin;        ///< World position of the local frame's origin.
    double detail = 0;  ///< The resolution of a search: the smallest length that it distinguishes.
    const Overlay* overlay = nullptr;
    /// The actual eye position of an observer at a position in the world frame.
    std::function<Vec2(Vec2)> eye_at;
    /// Casts an observer's view, from a world pose. Keeps alive what the other fields refer to.
    std::function<std::shared_ptr<const View>(Observer)> cast;
  };

  /// The body that the observers look for.
  struct Target {
    double sight_radius;
    double time_margin;  ///< Seconds.

    friend bool operator==(const Target&, const Target&) = default;
  };

  Forecast(std::vector<Mover> movers, Setting setting, Target target = {});

  [[nodiscard]] const Target& target() const { return target_; }

  [[nodiscard]] const std::vector<Mover>& movers() const { return movers_; }
  [[nodiscard]] const Setting& setting() const { return setting_; }

  /// The frame interval, short enough that no view jumps far: a power of two from 1/32 to 1/2 s.
  [[nodiscard]] double frame_seconds() const { return frame_seconds_; }
  /// The seconds from `time` until every observer has finished its patrol or one full loop.
  [[nodiscard]] double cycle_from(double time) const;

  /// The chunk that begins at `index * ForecastChunk::kFrames * frame_seconds`. The chunk must not
  /// be read once the forecast is gone.
  [[nodiscard]] std::shared_ptr<const ForecastChunk> chunk(double frame_seconds,
                                                           std::int64_t index) const;
  /// Empties the cache of chunks, and frees the views of those that queries still hold.
  void forget() const;

 private:
  std::vector<Mover> movers_;
  Setting setting_;
  Target target_;
  double frame_seconds_;
  mutable std::mutex mutex_;
  mutable std::list<std::shared_ptr<const ForecastChunk>> chunks_;  ///< Most recently used first.
  mutable std::vector<std::weak_ptr<const ForecastChunk>> alive_;   ///< Cached or not.
};

}  // namespace skulk
