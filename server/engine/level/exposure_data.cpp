#include "server/engine/level/exposure_data.hpp"

#include "server/engine/nav/graph/nav_data.hpp"

namespace skulk {
namespace {

/// Exposures are kept for each size class that is queried, and one filter rarely has many.
constexpr std::size_t kUsualSizeClasses = 3;

const NavData* nav_data_of(const LevelState& level_state, int layer) {
  return level_state.level()->nav_data(static_cast<Layer>(layer));
}

/// The first layer that uses `nav_data`, or kLayerCount if none does.
int first_layer_on(const LevelState& level_state, const NavData* nav_data) {
  int layer = 0;
  while (layer < kLayerCount && nav_data_of(level_state, layer) != nav_data) ++layer;
  return layer;
}

}  // namespace

ExposureData::ExposureData(std::shared_ptr<const LevelState> level_state, const Views& views,
                           std::optional<double> radius, const ExposureData* before,
                           Renderer& renderer, const CancelCheck& cancelled)
    : level_state_(std::move(level_state)),
      radius_(radius),
      visibility_field_(views, level_state_->render_target(views, radius),
                        before != nullptr ? &before->visibility_field_ : nullptr, renderer,
                        cancelled) {
  for (int layer = 0; layer < kLayerCount; ++layer) {
    const NavData* nav_data = nav_data_of(*level_state_, layer);
    if (nav_data == nullptr) continue;
    const int owner = first_layer_on(*level_state_, nav_data);
    const int old =
        before != nullptr ? first_layer_on(*before->level_state_, nav_data) : kLayerCount;
    if (owner < layer) {
      exposures_[layer] = exposures_[owner];
    } else if (old < kLayerCount) {
      exposures_[layer] = std::make_shared<EdgeExposures>(
          before->exposures_[old]->after(before->visibility_field_.map(), visibility_field_.map()));
    } else {
      exposures_[layer] = std::make_shared<EdgeExposures>(nav_data->graph);
    }
  }
}

QueryContext ExposureData::context(Layer layer, const NavQuery& nav, const SightDisc& disc) const {
  const NavData& nav_data = *level_state_->level()->nav_data(layer);
  return {*nav_data.corridors,
          nav_data.graph,
          nav_data.landmarks,
          nav_data.fits,
          visibility_field_,
          *exposures_[static_cast<int>(layer)],
          &lanes_,
          &level_state_->link_cache(),
          visibility_field_.bodies(),
          nav,
          disc};
}

std::size_t ExposureData::bytes() const {
  const RenderTarget& render_target = visibility_field_.render_target();
  std::size_t total = visibility_field_.map().visible_tile_count() * sizeof(VisibilityMap::Tile) *
                      (render_target.gains != nullptr ? 2 : 1);
  for (int layer = 0; layer < kLayerCount; ++layer) {
    const NavData* nav_data = nav_data_of(*level_state_, layer);
    if (nav_data == nullptr || first_layer_on(*level_state_, nav_data) < layer) continue;
    total += nav_data->graph.arcs().size() * sizeof(float) * kUsualSizeClasses;
  }
  return total;
}

}  // namespace skulk
