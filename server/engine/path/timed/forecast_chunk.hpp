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
#include "server/engine/path/timed/trace_table.hpp"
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
  static constexpr int kFrames = Trace::kFrames;

  ForecastChunk(const Forecast& forecast, double frame_seconds, std::int64_t index);

  [[nodiscard]] double frame_seconds() const { return frame_seconds_; }
  [[nodiscard]] std::int64_t index() const { return index_; }
  /// The chunk's approximate current memory use.
  [[nodiscard]] std::size_t bytes() const;

  /// Fills `visibilities` with V, including zone factors, for consecutive frames from `first` on.
  /// Valid frames are -1 to kFrames. A disc that overlaps both a shadow's edge and the side of a
  /// view that turns on the spot counts as seen.
  void find_visibilities(Vec2 point, const SightDisc& disc, int first,
                         std::span<double> visibilities, const CancelCheck& cancelled) const;
  /// Appends the views of one frame that may reach into a box.
  void find_views(const Box& box, int frame, Views& views, const CancelCheck& cancelled) const;
  /// Frees the views, which are most of a chunk's memory. They are cast again when needed.
  void drop_views() const;
  /// The trace at a point for the forecast's target, with its time margin in whole frames.
  [[nodiscard]] Trace trace(Vec2 point, const CancelCheck& cancelled) const;

  /// The traces that all queries share. `fitted` must belong to the layer's own graph.
  [[nodiscard]] TraceTable& traces(Layer layer, const FittedGraph& fitted, std::size_t nodes) const;
  /// Computes a node's trace for one of traces().
  void trace_into(TraceTable& table, std::size_t node, Vec2 point,
                  const CancelCheck& cancelled) const;

 private:
  /// One mover's views, from the frame before the first to that after the last.
  struct Track {
    /// While the mover turns on the spot, its frames share one view of the full turn.
    std::array<std::shared_ptr<const View>, kFrames + 2> views;
    std::array<ViewCone, kFrames + 2> cones;  ///< The mover's own cone in each frame.
    /// The mover's own views in frames that share one. Made when first needed.
    Once<std::vector<Once<std::shared_ptr<const View>>>> narrow_views;
    std::size_t bytes = sizeof(Track);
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
  /// The mover in the frame at an index of a track.
  [[nodiscard]] Observer posed(std::size_t mover, std::size_t index) const;
  [[nodiscard]] std::unique_ptr<Track> cast_track(std::size_t mover,
                                                  const CancelCheck& cancelled) const;
  [[nodiscard]] std::shared_ptr<const Tracks> tracks() const;
  [[nodiscard]] const Track& track(const Tracks& all, std::size_t mover,
                                   const CancelCheck& cancelled) const;

  const Forecast& forecast_;
  double frame_seconds_;
  std::int64_t index_;
  std::vector<Reach> reaches_;  ///< For each mover.
  mutable std::mutex mutex_;    ///< Guards the pointer to the tracks.
  mutable std::shared_ptr<const Tracks> tracks_;
  std::array<std::array<Once<std::unique_ptr<TraceTable>>, FittedGraph::kSizeClasses>, 3> traces_;
  mutable std::atomic<std::size_t> bytes_ = sizeof(ForecastChunk);
};

}  // namespace skulk
