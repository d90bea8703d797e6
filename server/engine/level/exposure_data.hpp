#pragma once

#include <array>
#include <memory>

#include "server/engine/level/level_state.hpp"
#include "server/engine/path/cost/edge_exposures.hpp"
#include "server/engine/path/search/lane_graph.hpp"

namespace skulk {

/// The visibility of one observer filter at one revision, with its edge exposures. Immutable.
class ExposureData {
 public:
  /// `radius` is as for LevelState::render_target(). Shares what it can with `before`, which may be
  /// null or any exposure data of the same environment. The result does not depend on `before`.
  ExposureData(std::shared_ptr<const LevelState> level_state, const Views& views,
               std::optional<double> radius, const ExposureData* before, Renderer& renderer,
               const CancelCheck& cancelled = {});

  [[nodiscard]] const std::shared_ptr<const LevelState>& level_state() const {
    return level_state_;
  }
  [[nodiscard]] std::optional<double> radius() const { return radius_; }
  /// In the level's local frame.
  [[nodiscard]] const VisibilityField& visibility_field() const { return visibility_field_; }
  /// The context for an agent's query. The layer must have free space.
  [[nodiscard]] QueryContext context(Layer layer, const NavQuery& nav, const SightDisc& disc) const;

  /// An estimate of the memory that the map and the edge exposures will use.
  [[nodiscard]] std::size_t bytes() const;

 private:
  std::shared_ptr<const LevelState> level_state_;  ///< Owns what the other members point to.
  std::optional<double> radius_;
  VisibilityField visibility_field_;
  LaneGraphs lanes_;
  std::array<std::shared_ptr<const EdgeExposures>, kLayerCount> exposures_;
};

using ExposureDataPtr = std::shared_ptr<const ExposureData>;

}  // namespace skulk
