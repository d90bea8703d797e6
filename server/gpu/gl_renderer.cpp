#include "server/gpu/gl_renderer.hpp"

#include <algorithm>
#include <cstdint>
#include <vector>

#include "server/engine/core/parallel.hpp"
#include "server/gpu/fan_pipeline.hpp"

namespace skulk {
namespace {

constexpr int kSide = VisibilityMap::kTileSide;

/// The tiles that a fan's box meets, as runs of neighbours along a row, lowest row first.
std::vector<CellRect> touched_runs(std::span<const Fan> fans, const Grid& tile_grid) {
  const Grid tiles{.cell_size = kSide, .columns = tile_grid.columns, .rows = tile_grid.rows};
  std::vector<std::uint8_t> touched(tiles.size());
  for (const Fan& fan : fans) {
    if (fan.rim.size() < 2) continue;
    tiles.visit_box(fan.box, [&](int tile) {
      touched[tile] = 1;
      return true;
    });
  }

  std::vector<CellRect> runs;
  for (int row = 0; row < tiles.rows; ++row) {
    for (int column = 0; column < tiles.columns; ++column) {
      const int tile = tiles.index(column, row);
      if (!touched[tile]) continue;
      if (column == 0 || !touched[tile - 1])
        runs.push_back({column * kSide, row * kSide, 0, kSide});
      runs.back().columns += kSide;
    }
  }
  return runs;
}

CellRect around(std::span<const CellRect> runs) {
  int left = runs.front().column;
  int right = left;
  for (const CellRect run : runs) {
    left = std::min(left, run.column);
    right = std::max(right, run.column + run.columns);
  }
  return {left, runs.front().row, right - left, runs.back().row + kSide - runs.front().row};
}

/// `sums` is a tile whose rows lie `stride` apart.
bool is_zero(const float* sums, int stride) {
  for (int row = 0; row < kSide; ++row, sums += stride) {
    if (std::count(sums, sums + kSide, 0.0F) != kSide) return false;
  }
  return true;
}

void add(const float* sums, int stride, VisibilityMap::Tile& tile) {
  for (int row = 0; row < kSide; ++row, sums += stride) {
    for (int column = 0; column < kSide; ++column) tile[row * kSide + column] += sums[column];
  }
}

void add_runs(std::span<const CellRect> runs, const float* sums, MapCanvas& canvas) {
  std::vector<const float*> starts;
  for (const CellRect run : runs) {
    starts.push_back(sums);
    sums += std::ptrdiff_t{run.columns} * run.rows;
  }
  parallel_for(runs.size(), [&](std::size_t i) {
    const CellRect run = runs[i];
    for (int offset = 0; offset < run.columns; offset += kSide) {
      if (is_zero(starts[i] + offset, run.columns)) continue;
      add(starts[i] + offset, run.columns,
          canvas.tile((run.column + offset) / kSide, run.row / kSide));
    }
  });
}

}  // namespace

struct GlRenderer::Device {
  explicit Device(gl::Devices devices) : context(devices) {}

  gl::Context context;
  FanPipeline pipeline;
};

GlRenderer::GlRenderer(gl::Devices devices) {
  thread_.run([&] { device_ = std::make_unique<Device>(devices); });
}

GlRenderer::~GlRenderer() {
  thread_.run([this] { device_.reset(); });
}

void GlRenderer::draw(std::span<const Fan> fans, MapCanvas& canvas) {
  const Grid& tiles = canvas.tile_grid();
  const std::vector<CellRect> runs = touched_runs(fans, tiles);
  if (runs.empty()) return;
  thread_.run([&] {
    device_->pipeline.draw(fans, {0, 0, tiles.columns * kSide, tiles.rows * kSide}, around(runs));
    device_->pipeline.read(runs, [&](const float* sums) { add_runs(runs, sums, canvas); });
  });
}

std::string GlRenderer::description() const { return "gl (" + device_->context.renderer() + ")"; }

}  // namespace skulk
