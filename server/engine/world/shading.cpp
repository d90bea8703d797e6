#include "server/engine/world/shading.hpp"

#include "server/engine/planning/terrain.hpp"

namespace skulk {
namespace {

/// Exposures are kept for each class of body size that asks, and few do for one outlook.
constexpr std::size_t kUsualSizeClasses = 3;

const Terrain* terrain_of(const Stage& stage, int layer) {
  return stage.level()->terrain(static_cast<Layer>(layer));
}

/// The first layer with this terrain, or the count of layers.
int first_layer_on(const Stage& stage, const Terrain* terrain) {
  int layer = 0;
  while (layer < kLayerCount && terrain_of(stage, layer) != terrain) ++layer;
  return layer;
}

}  // namespace

Shading::Shading(std::shared_ptr<const Stage> stage, const Views& views,
                 std::optional<double> radius, const Shading* before, Renderer& renderer)
    : stage_(std::move(stage)),
      radius_(radius),
      lighting_(views, stage_->backdrop(views, radius),
                before != nullptr ? &before->lighting_ : nullptr, renderer) {
  for (int layer = 0; layer < kLayerCount; ++layer) {
    const Terrain* terrain = terrain_of(*stage_, layer);
    if (terrain == nullptr) continue;
    const int owner = first_layer_on(*stage_, terrain);
    const int old = before != nullptr ? first_layer_on(*before->stage_, terrain) : kLayerCount;
    if (owner < layer) {
      exposures_[layer] = exposures_[owner];
    } else if (old < kLayerCount) {
      exposures_[layer] = std::make_shared<EdgeExposures>(
          before->exposures_[old]->after(before->lighting_.map(), lighting_.map()));
    } else {
      exposures_[layer] = std::make_shared<EdgeExposures>(terrain->graph);
    }
  }
}

Scene Shading::scene(Layer layer, const Ground& ground, const SightDisc& disc) const {
  const Terrain& terrain = *stage_->level()->terrain(layer);
  return {*terrain.corridors,
          terrain.graph,
          terrain.landmarks,
          terrain.fits,
          lighting_,
          *exposures_[static_cast<int>(layer)],
          lanes_,
          lighting_.bodies(),
          ground,
          disc};
}

std::size_t Shading::bytes() const {
  const Backdrop& backdrop = lighting_.backdrop();
  std::size_t total = lighting_.map().lit_tile_count() * sizeof(VisibilityMap::Tile) *
                      (backdrop.gains != nullptr ? 2 : 1);
  for (int layer = 0; layer < kLayerCount; ++layer) {
    const Terrain* terrain = terrain_of(*stage_, layer);
    if (terrain == nullptr || first_layer_on(*stage_, terrain) < layer) continue;
    total += terrain->graph.arcs().size() * sizeof(float) * kUsualSizeClasses;
  }
  return total;
}

}  // namespace skulk
