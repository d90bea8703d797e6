#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/core/once.hpp"
#include "server/engine/nav/features/profile.hpp"
#include "server/engine/nav/graph/fitted_graph.hpp"
#include "server/engine/path/timed/forecast.hpp"
#include "server/engine/visibility/body_view.hpp"

namespace skulk {

/// The weight of visibility that an agent meets only if it is early or late. Being below 1, it
/// makes a path that is hidden on time best where there is no room for the time margin.
inline constexpr double kOffTimeFraction = 0.75;

/// A forecast's views for kFrames consecutive frames, and the resulting visibility at the graph
/// nodes. Each part is computed on first use, which polls `cancelled` and can throw Cancelled.
/// Thread-safe.
class ForecastChunk {
 public:
  static constexpr int kFrames = 64;

  /// A bit for each frame.
  struct Masks {
    std::uint64_t lit = 0;   ///< V is above 0 in this frame or the next.
    std::uint64_t dips = 0;  ///< V has a local minimum: it has just fallen, and falls no further.
  };
  /// V at one place, frame by frame.
  struct Trace {
    Masks masks;
    std::array<float, kFrames + 1> visibility{};
  };
  /// A node's trace. The masks are stored inline, as a search reads little else.
  struct Slot {
    std::atomic<const Trace*> trace;  ///< Null until computed. Written after the masks.
    std::atomic<std::uint64_t> lit, dips;
  };
  /// One slot for each node of a fitted graph.
  using Traces = std::vector<Slot>;

  ForecastChunk(const Forecast& forecast, double frame_seconds, std::int64_t index);
  ForecastChunk(const ForecastChunk&) = delete;
  ForecastChunk& operator=(const ForecastChunk&) = delete;
  ~ForecastChunk();

  [[nodiscard]] double frame_seconds() const { return frame_seconds_; }
  [[nodiscard]] std::int64_t index() const { return index_; }
  /// The chunk's approximate current memory use.
  [[nodiscard]] std::size_t bytes() const;

  /// Fills `visibilities` with V, including zone factors, for consecutive frames from `first` on.
  /// Valid frames are -1 to kFrames.
  void find_visibilities(Vec2 point, const SightDisc& disc, int first,
                         std::span<double> visibilities, const CancelCheck& cancelled) const;
  /// Appends the views of one frame that may reach into a box.
  void find_views(const Box& box, int frame, Views& views, const CancelCheck& cancelled) const;
  /// Frees the views, which are most of a chunk's memory. They are cast again when needed.
  void drop_views() const;
  /// The trace at a point for the forecast's target, with its time margin in whole frames.
  [[nodiscard]] Trace trace(Vec2 point, const CancelCheck& cancelled) const;

  /// `fitted` must belong to the layer's own graph.
  [[nodiscard]] Traces& traces(Layer layer, const FittedGraph& fitted, std::size_t nodes) const;
  /// Computes the trace for one slot of traces().
  const Trace& trace_into(Slot& slot, Vec2 point, const CancelCheck& cancelled) const;

 private:
  /// One mover's views, from the frame before the first to that after the last.
  struct Track {
    std::array<std::shared_ptr<const View>, kFrames + 2> views;
    std::array<ViewCone, kFrames + 2> cones;  ///< The views' cones, contiguous in memory.
    double radius = 0;                        ///< The radius of the mover's body.
  };

  struct Tracks {
    explicit Tracks(std::size_t movers) : of_mover(movers) {}

    std::vector<Once<std::unique_ptr<Track>>> of_mover;
    mutable std::atomic<std::size_t> bytes = 0;
  };

  /// A mover sees only within `range` of `eyes`.
  struct Reach {
    Box eyes;
    double range = 0;
  };

  [[nodiscard]] double time_of(int frame) const;
  [[nodiscard]] std::shared_ptr<const Tracks> tracks() const;
  [[nodiscard]] const Track& track(const Tracks& all, std::size_t mover,
                                   const CancelCheck& cancelled) const;

  const Forecast& forecast_;
  double frame_seconds_;
  std::int64_t index_;
  std::vector<Reach> reaches_;  ///< For each mover.
  mutable std::mutex mutex_;    ///< Guards the pointer to the tracks.
  mutable std::shared_ptr<const Tracks> tracks_;
  std::array<std::array<Once<std::unique_ptr<Traces>>, FittedGraph::kSizeClasses>, 3> traces_;
  mutable std::atomic<std::size_t> bytes_ = sizeof(ForecastChunk);
};

}  // namespace skulk
