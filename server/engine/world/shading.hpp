#pragma once

#include <array>
#include <memory>

#include "server/engine/planning/edge_exposures.hpp"
#include "server/engine/planning/lane_graph.hpp"
#include "server/engine/world/stage.hpp"

namespace skulk {

/// The light of one outlook at one revision, and what it costs to walk in. Immutable.
class Shading {
 public:
  /// `radius` is as for Stage::backdrop. It shares what it can with `before`, which may be null or
  /// any shading of the same environment, and comes out the same whichever that is.
  Shading(std::shared_ptr<const Stage> stage, const Views& views, std::optional<double> radius,
          const Shading* before, Renderer& renderer);

  [[nodiscard]] const std::shared_ptr<const Stage>& stage() const { return stage_; }
  [[nodiscard]] std::optional<double> radius() const { return radius_; }
  /// In the level's local frame.
  [[nodiscard]] const Lighting& lighting() const { return lighting_; }
  /// What an agent plans in, on a layer that has a terrain.
  [[nodiscard]] Scene scene(Layer layer, const Ground& ground, const SightDisc& disc) const;

  /// About the memory that its map and exposures come to hold.
  [[nodiscard]] std::size_t bytes() const;

 private:
  std::shared_ptr<const Stage> stage_;  ///< Holds what the others point to.
  std::optional<double> radius_;
  Lighting lighting_;
  LaneGraphs lanes_;
  std::array<std::shared_ptr<const EdgeExposures>, kLayerCount> exposures_;
};

using ShadingPtr = std::shared_ptr<const Shading>;

}  // namespace skulk
