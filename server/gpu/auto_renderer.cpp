#include "server/gpu/auto_renderer.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

namespace skulk {
namespace {

/// Below this many cells, the CPU finishes before the GPU could answer.
constexpr double kLeastGpuCells = 1 << 19;
/// The slower back end is retried once in this many draws, since the machine's load changes.
constexpr unsigned kDrawsPerTrial = 64;
/// The first draws alternate between the back ends, since buffers and caches start cold.
constexpr unsigned kFirstDraws = 6;

/// Stars on a spiral. Every fourth has its eye on a cell's centre, and edges through other centres.
std::vector<Fan> trial_fans() {
  std::vector<Fan> fans(48);
  for (int i = 0; i < std::ssize(fans); ++i) {
    const bool aligned = i % 4 == 0;
    Fan& fan = fans[i];
    fan.eye = aligned ? Vec2{100.5 + i, 90.5} : Vec2{120, 120} + direction(2.4 * i) * (2.0 * i);
    for (int corner = 0; corner <= 24; ++corner) {
      const Vec2 ray = direction(radians(15.0 * (corner % 24))) * (corner % 2 == 0 ? 110 : 60);
      fan.box.add(fan.rim.emplace_back(
          fan.eye + (aligned ? Vec2{std::round(ray.x), std::round(ray.y)} : ray)));
    }
    fan.inverse_range = 1.0F / static_cast<float>(60 + i);
    fan.radius = 0.37F * static_cast<float>(i % 5);
    fan.strength = 170'000.3F;
    fan.falloff = static_cast<Falloff>(i % 3);
  }
  return fans;
}

double cells_in_boxes(std::span<const Fan> fans, const Grid& grid) {
  const Box map{{}, {static_cast<double>(grid.columns), static_cast<double>(grid.rows)}};
  double cells = 0;
  for (const Fan& fan : fans) {
    const Vec2 size = map.nearest(fan.box.max) - map.nearest(fan.box.min);
    cells += size.x * size.y;
  }
  return cells;
}

}  // namespace

bool draws_like_the_cpu(Renderer& renderer) {
  const VisibilityMap dark({.columns = 250, .rows = 250});
  MapCanvas drawn(dark, 1);
  MapCanvas expected(dark, 1);
  const std::vector<Fan> fans = trial_fans();
  renderer.draw(fans, drawn);
  CpuRenderer().draw(fans, expected);
  for (int row = 0; row < dark.tile_grid().rows; ++row) {
    for (int column = 0; column < dark.tile_grid().columns; ++column) {
      if (drawn.tile(column, row) != expected.tile(column, row)) return false;
    }
  }
  return true;
}

void AutoRenderer::draw(std::span<const Fan> fans, MapCanvas& canvas) {
  const double cells = cells_in_boxes(fans, canvas.grid());
  if (cells < kLeastGpuCells) return cpu_.draw(fans, canvas);

  Costs& costs = costs_[std::min<std::size_t>(std::ilogb(cells), costs_.size() - 1)];
  std::unique_lock lock(costs_mutex_);
  ++costs.draws;
  const bool is_trial = costs.draws % (costs.draws <= kFirstDraws ? 2 : kDrawsPerTrial) == 0;
  const bool prefers_gpu = (costs.gpu < costs.cpu) != is_trial;
  lock.unlock();

  std::unique_lock turn(gpu_turn_, std::defer_lock);
  const bool on_gpu = prefers_gpu && turn.try_lock();
  const auto start = std::chrono::steady_clock::now();
  (on_gpu ? *gpu_ : cpu_).draw(fans, canvas);
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;

  // A cost falls at once and rises slowly, so that one delayed draw does not decide.
  lock.lock();
  double& cost = on_gpu ? costs.gpu : costs.cpu;
  const double now = took.count() / cells;
  cost = cost > 0 ? std::min(now, std::lerp(cost, now, 0.25)) : now;
}

}  // namespace skulk
