#pragma once

#include <array>
#include <memory>

#include "server/engine/planning/edge_exposures.hpp"
#include "server/engine/world/stage.hpp"

namespace skulk {

/// The light of one outlook at one revision, and what it costs to walk in. Immutable.
class Shading {
 public:
  /// Of `views` of an agent in this stance. It shares what it can with `before`, which may be null
  /// or any shading of the same environment, and comes out the same whichever that is.
  Shading(std::shared_ptr<const Stage> stage, Stance stance, Views views, const Shading* before,
          Renderer& renderer);

  [[nodiscard]] const std::shared_ptr<const Stage>& stage() const { return stage_; }
  /// In the level's local frame.
  [[nodiscard]] const Lighting& lighting() const { return lighting_; }
  /// For the graph of a layer that has a terrain.
  [[nodiscard]] const EdgeExposures& exposures(Layer layer) const {
    return *exposures_[static_cast<int>(layer)];
  }

  /// About the memory that its map and exposures come to hold.
  [[nodiscard]] std::size_t bytes() const;

 private:
  std::shared_ptr<const Stage> stage_;  ///< Holds what the others point to.
  Lighting lighting_;
  std::array<std::shared_ptr<const EdgeExposures>, kLayerCount> exposures_;
};

using ShadingPtr = std::shared_ptr<const Shading>;

}  // namespace skulk
