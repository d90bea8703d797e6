#include "server/engine/visibility/cpu_renderer.hpp"

#include <cmath>

#include "server/engine/core/parallel.hpp"
#include "server/engine/core/processor.hpp"
#include "server/engine/visibility/tile_row_mask.hpp"

namespace skulk {
namespace {

constexpr int kTileWidth = VisibilityMap::kTileSide;
constexpr int kLanes = 8;
constexpr std::array<std::uint32_t, kLanes> kLaneBits{1, 2, 4, 8, 16, 32, 64, 128};

/// `corner` is the first cell's centre, relative to the eye.
template <Falloff kFalloff>
[[gnu::always_inline]] inline void shade_with(const Fan& fan, Vec2 corner,
                                              const TileRowMask::TileMask& mask, float* cells) {
  const float scale = fan.inverse_range;
  const float strength = fan.strength;
  const float sign = fan.sign;
  const float limit = fan.reach();
  std::array<float, kTileWidth> across;  // Squared, in ranges.
  for (int column = 0; column < kTileWidth; ++column) {
    const float x = (static_cast<float>(corner.x) + column) * scale;
    across[column] = x * x;
  }
  for (int row = 0; row < kTileWidth; ++row) {
    const float y = (static_cast<float>(corner.y) + row) * scale;
    for (int first = 0; first < kTileWidth; first += kLanes) {
      const std::uint32_t bits = mask[row] >> first & 0xFFU;
      if (bits == 0) continue;
      float* group = cells + static_cast<std::ptrdiff_t>(row * kTileWidth + first);
#pragma omp simd
      for (int lane = 0; lane < kLanes; ++lane) {
        const float away = across[first + lane] + y * y;
        float value = strength;
        if constexpr (kFalloff != Falloff::kNone) {
          const float fade = std::min(limit - std::sqrt(away), 1.0F);
          value *= kFalloff == Falloff::kLinear ? fade : fade * fade;
        }
        const bool seen = ((bits & kLaneBits[lane]) != 0) & (away <= limit * limit);
        group[lane] += seen ? sign * std::ceil(value) : 0;
      }
    }
  }
}

using FanIds = std::span<const std::uint32_t>;

[[gnu::always_inline]] inline void draw_band(std::span<const Fan> fans, FanIds ids, int row,
                                             MapCanvas& canvas) {
  TileRowMask& band = TileRowMask::of_row(row, canvas.grid());
  for (const std::uint32_t id : ids) {
    const Fan& fan = fans[id];
    band.add_fan(fan);
    band.drain([&](int column, const TileRowMask::TileMask& mask) {
      const Vec2 corner = Vec2{column * kTileWidth + 0.5, row * kTileWidth + 0.5} - fan.eye;
      float* cells = canvas.tile(column, row).data();
      switch (fan.falloff) {
        case Falloff::kNone:
          return shade_with<Falloff::kNone>(fan, corner, mask, cells);
        case Falloff::kLinear:
          return shade_with<Falloff::kLinear>(fan, corner, mask, cells);
        case Falloff::kQuadratic:
          return shade_with<Falloff::kQuadratic>(fan, corner, mask, cells);
      }
    });
  }
}

SKULK_AVX2 void draw_band_with_avx2(std::span<const Fan> fans, FanIds ids, int row,
                                    MapCanvas& canvas) {
  draw_band(fans, ids, row, canvas);
}

}  // namespace

CpuRenderer::CpuRenderer(Instructions instructions)
    : avx2_(instructions == Instructions::kBest && has_avx2()) {}

void CpuRenderer::draw(std::span<const Fan> fans, MapCanvas& canvas) {
  const auto bands =
      by_band(canvas.tile_grid(), fans.size(), [&](std::size_t i) { return fans[i].box; });
  parallel_for(canvas.tile_grid().rows, [&](std::size_t row) {
    if (bands[row].empty()) return;
    canvas.poll();
    if (avx2_) {
      draw_band_with_avx2(fans, bands[row], static_cast<int>(row), canvas);
    } else {
      draw_band(fans, bands[row], static_cast<int>(row), canvas);
    }
  });
}

std::string CpuRenderer::description() const { return avx2_ ? "cpu (AVX2)" : "cpu"; }

}  // namespace skulk
