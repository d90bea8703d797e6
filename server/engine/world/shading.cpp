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

Lighting light(Views views, Backdrop backdrop, const Shading* before, Renderer& renderer) {
  if (before != nullptr) return before->lighting().with(std::move(views), backdrop, renderer);
  return Lighting(*backdrop.dark_map).with(std::move(views), backdrop, renderer);
}

}  // namespace

Shading::Shading(std::shared_ptr<const Stage> stage, Stance stance, Views views,
                 const Shading* before, Renderer& renderer)
    : stage_(std::move(stage)),
      lighting_(light(std::move(views), stage_->backdrop(stance), before, renderer)) {
  for (int layer = 0; layer < kLayerCount; ++layer) {
    const Terrain* terrain = terrain_of(*stage_, layer);
    if (terrain == nullptr) continue;
    const int owner = first_layer_on(*stage_, terrain);
    const int old = before != nullptr ? first_layer_on(*before->stage_, terrain) : kLayerCount;
    if (owner < layer) {
      exposures_[layer] = exposures_[owner];
    } else if (old < kLayerCount) {
      exposures_[layer] =
          std::make_shared<EdgeExposures>(before->exposures_[old]->after(lighting_));
    } else {
      exposures_[layer] = std::make_shared<EdgeExposures>(terrain->graph);
    }
  }
}

std::size_t Shading::bytes() const {
  const Backdrop& backdrop = lighting_.backdrop();
  std::size_t total = lighting_.map().tiles_apart_from(*backdrop.dark_map) *
                      sizeof(VisibilityMap::Tile) * (backdrop.gains != nullptr ? 2 : 1);
  for (int layer = 0; layer < kLayerCount; ++layer) {
    const Terrain* terrain = terrain_of(*stage_, layer);
    if (terrain == nullptr || first_layer_on(*stage_, terrain) < layer) continue;
    total += terrain->graph.arcs().size() * sizeof(float) * kUsualSizeClasses;
  }
  return total;
}

}  // namespace skulk
