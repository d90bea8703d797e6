#include "server/registry/footprint.hpp"

#include <algorithm>

namespace skulk::service {
namespace {

constexpr std::size_t kEnvironmentBytes = 1 << 20;
constexpr std::size_t kCellBytes = sizeof(float);
constexpr std::size_t kBuiltVertexBytes = 2048;
constexpr std::size_t kNodeBytes = 512;
constexpr std::size_t kMixedKindsFactor = 4;  // Layers and stances then have maps of their own.
constexpr double kDefaultNodes = 25'000;

}  // namespace

std::size_t environment_bytes(std::size_t cells, std::size_t observers) {
  return kEnvironmentBytes + cells * kCellBytes + observers * kObserverBytes;
}

std::size_t level_bytes(const LevelSpec& spec, std::size_t vertices) {
  const Vec2 size = spec.bounds.size();
  const double nodes = spec.graph_spacing
                           ? size.x * size.y / (*spec.graph_spacing * *spec.graph_spacing)
                           : std::min(kDefaultNodes, 5'000 + 5.0 * vertices);
  const auto is_wall = [](const Obstacle& one) { return one.kind == ObstacleKind::kWall; };
  return (vertices * kBuiltVertexBytes + static_cast<std::size_t>(nodes) * kNodeBytes) *
         (std::ranges::all_of(spec.obstacles, is_wall) ? 1 : kMixedKindsFactor);
}

}  // namespace skulk::service
