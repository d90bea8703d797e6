#include "client/picture/probability_layer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "client/picture/samples.hpp"

namespace skulk::picture {
namespace {

/// Premultiplied, for a share from 0 to 1 of the peak. The root keeps a thin spread in view.
std::uint32_t probability_pixel(double share) {
  return pixel_between(faded(kChancePurple, 0), kChancePurple,
                       std::sqrt(std::clamp(share, 0.0, 1.0)));
}

}  // namespace

ProbabilityLayer::ProbabilityLayer(const Frame& frame, const v1::GetProbabilityMapResponse& map)
    : frame_(frame), map_(map) {
  if (!map.probabilities().empty()) peak_ = std::ranges::max(map.probabilities());
}

void ProbabilityLayer::cells(Canvas& canvas) const {
  if (peak_ <= 0) return;
  std::vector<std::uint32_t> pixels;
  pixels.reserve(map_.probabilities_size());
  for (const float value : map_.probabilities()) pixels.push_back(probability_pixel(value / peak_));
  const v1::MapGrid& grid = map_.grid();
  canvas.image(pixels, grid.columns(), frame_.spot(grid.origin()), frame_.far_corner(grid));
}

void ProbabilityLayer::explain(Legend& legend, const Options& options) const {
  if (peak_ <= 0) return;
  const std::string enemy = options.enemy.empty() ? "an enemy" : options.enemy;
  legend.add(fmt::format("chance of {}, to {:.3g}% a cell", enemy, 100 * peak_),
             ramp_sample(probability_pixel), 40);
}

}  // namespace skulk::picture
