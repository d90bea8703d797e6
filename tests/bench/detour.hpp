#pragma once

#include <memory>
#include <vector>

#include "server/engine/crowd/spec/member_spec.hpp"
#include "server/engine/geometry/grid.hpp"

// NOLINTBEGIN(readability-identifier-naming): these are Detour's names.
class dtCrowd;
class dtNavMesh;
class dtNavMeshQuery;
// NOLINTEND(readability-identifier-naming)

namespace skulk::bench {

/// A Recast navigation mesh for one radius, and Detour's queries on it.
///
/// Its voxels are the visibility map's cells. It is given a flat floor and told which cells are
/// solid, and builds no height detail, so it does less work than in a game.
class Detour {
 public:
  Detour(const Grid& grid, const std::vector<float>& clearances, double radius);

  /// Nearest polygons, path and straight path. None unless it gets to the goal's polygon.
  [[nodiscard]] Polyline plan(Vec2 start, Vec2 goal);

  /// Makes a DetourCrowd on the mesh, whose agents avoid each other.
  void add_crowd(const std::vector<AgentSpec>& agents);
  void step_crowd(double seconds);
  [[nodiscard]] std::vector<Vec2> crowd_positions() const;

 private:
  Vec2 origin_;
  float reach_;
  std::shared_ptr<dtNavMesh> mesh_;
  std::shared_ptr<dtNavMeshQuery> query_;
  std::shared_ptr<dtCrowd> crowd_;
  std::vector<unsigned> polygons_;
  std::vector<float> corners_;
};

}  // namespace skulk::bench
