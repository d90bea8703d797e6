#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/engine/core/cancel.hpp"
#include "server/engine/core/once.hpp"
#include "server/engine/geometry/grid.hpp"
#include "server/engine/level/areas.hpp"
#include "server/engine/level/level_history.hpp"
#include "server/engine/level/level_spec.hpp"
#include "server/engine/nav/features/profile.hpp"
#include "server/engine/nav/medial_axis/axis_point.hpp"

namespace skulk {

class Sight;
class SightCells;
class View;
struct AxisEdit;
struct BuiltArea;
struct Observer;
struct NavData;

/// What a build made of one layer of a level, in the world's frame.
struct LevelSummary {
  Grid map_grid;
  double graph_spacing = 0;
  double free_area = 0;
  std::size_t wall_count = 0;
  std::size_t axis_edge_count = 0;
  std::size_t graph_node_count = 0;
  std::size_t graph_edge_count = 0;
};

/// An edge of the search graph, for drawing.
struct GraphEdgeShape {
  Polyline points;
  double clearance = 0;
};

/// All that follows from the obstacles alone. Immutable, and shared by environments with equal
/// specs. Layers and stances to which the same obstacles apply share one part.
///
/// Its parts work in a local frame centred on the bounds, so that a level far from the origin
/// loses no precision.
class Level {
 public:
  /// Throws InvalidInput and LimitExceeded naming the spec's field ("obstacles[1].outline: ..."),
  /// and Cancelled. Cost: O(n log n) in the obstacles' points.
  explicit Level(LevelSpec spec, const CancelCheck& cancelled = {});

  /// A local repair: `after` differs from the spec of `before` only in its obstacles. The graph's
  /// spacing stays, and the parts that no changed obstacle's kind affects are shared. Throws as
  /// above. Cost: that of building the changed places, and O(n) to copy the rest.
  Level(const Level& before, LevelSpec after, const CancelCheck& cancelled = {});

  /// The level after an edit of its obstacles, with its history. Throws as a repair does.
  [[nodiscard]] static std::shared_ptr<const Level> edited(
      const std::shared_ptr<const Level>& before, const std::vector<Obstacle>& obstacles,
      const CancelCheck& cancelled);
  /// The same obstacles with a shorter history, or null if the history has room for another edit.
  /// The next edit starts from that level. The first call builds it, at up to the cost of a full
  /// build, so an idle thread can spare the edit that wait.
  std::shared_ptr<const Level> compacted(const CancelCheck& cancelled) const;
  /// Makes one repair of a history, whose tier is at most that of `before`.
  [[nodiscard]] static std::shared_ptr<Level> repaired(const std::shared_ptr<const Level>& before,
                                                       std::shared_ptr<const ObstacleDiff> diff,
                                                       std::uint8_t tier,
                                                       const CancelCheck& cancelled);

  [[nodiscard]] const LevelHistory& history() const { return history_; }
  [[nodiscard]] const LevelSpec& spec() const { return spec_; }
  [[nodiscard]] const LevelSummary& summary(Layer layer = Layer::kGround) const {
    return summaries_[static_cast<int>(layer)];
  }

  /// For drawing, in the world's frame. Indices are below the counts of the layer's summary.
  [[nodiscard]] std::vector<AxisPoint> axis_edge_shape(std::size_t index,
                                                       Layer layer = Layer::kGround) const;
  [[nodiscard]] GraphEdgeShape graph_edge_shape(std::size_t index,
                                                Layer layer = Layer::kGround) const;

  /// Where the local frame's origin lies in the world.
  [[nodiscard]] Vec2 origin() const { return origin_; }
  /// Null if the layer has no free space. The ground always has some.
  [[nodiscard]] const NavData* nav_data(Layer layer) const {
    return nav_data_[static_cast<int>(layer)].get();
  }
  /// Of an agent in this stance.
  [[nodiscard]] const Sight& sight(Stance stance) const {
    return *sights_[static_cast<int>(stance)];
  }

  /// Whether a corridor map of the previous level was beyond local repair, and was built afresh.
  [[nodiscard]] bool rebuilt() const { return rebuilt_; }

  /// What an observer given in the world's frame sees, in the local frame.
  [[nodiscard]] View view_of(const Observer& observer, Stance stance = Stance::kStanding) const;

 private:
  using BuiltAreas = std::array<BuiltArea, kAreaCount>;

  void build(const Level* before, const CancelCheck& cancelled);
  BuiltAreas build_maps(const AreaPlan& plan, const CancelCheck& cancelled);
  void build_nav_data(const AreaPlan& plan, const BuiltAreas& built, const CancelCheck& cancelled);
  void build_sights(const Level* before, const AreaPlan& plan, const BuiltAreas& built,
                    const CancelCheck& cancelled);
  /// The cells of the next level's map of an area, if this level's can be kept or repaired.
  [[nodiscard]] std::shared_ptr<const SightCells> cells_after(
      int area, const CorridorMap& map, const std::optional<AxisEdit>& edit) const;

  LevelSpec spec_;
  LevelHistory history_;
  Once<std::shared_ptr<const Level>> compacted_;
  Vec2 origin_;
  IntersectionCounts intersections_;  ///< An upper bound on the obstacles' counts.
  bool rebuilt_ = false;
  AreaMaps maps_;
  std::array<LevelSummary, kLayerCount> summaries_;
  std::array<std::shared_ptr<const NavData>, kLayerCount> nav_data_;
  std::array<std::shared_ptr<const Sight>, kStanceCount> sights_;
};

}  // namespace skulk
