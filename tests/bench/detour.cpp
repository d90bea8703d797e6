#include "tests/bench/detour.hpp"

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <DetourNavMeshQuery.h>
#include <Recast.h>

#include <array>

#include "tests/bench/report.hpp"

namespace skulk::bench {
namespace {

// The settings of Recast's own demo. Its y is up, and ours is its z.
constexpr int kHeight = 10;
constexpr int kClimb = 4;
constexpr int kLeastRegion = 8 * 8;
constexpr int kMergedRegion = 20 * 20;
constexpr float kEdgeError = 1.3F;
constexpr int kCornersPerPolygon = 6;
constexpr int kMostPolygons = 8192;

using Point = std::array<float, 3>;

Point in_space(Vec2 point) { return {static_cast<float>(point.x), 0, static_cast<float>(point.y)}; }

std::shared_ptr<rcPolyMesh> build_polygons(const Grid& grid, const std::vector<float>& clearances,
                                           double radius) {
  rcContext context(false);
  const auto cell = static_cast<float>(grid.cell_size);
  const Point low{0, -cell, 0};
  const Point high{cell * grid.columns, 100 * cell, cell * grid.rows};
  const std::array<float, 12> floor{0, 0, 0, 0, 0, high[2], high[0], 0, high[2], high[0], 0, 0};
  const std::array triangles{0, 1, 2, 0, 2, 3};
  const std::array areas{RC_WALKABLE_AREA, RC_WALKABLE_AREA};

  const std::shared_ptr<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
  const std::shared_ptr<rcCompactHeightfield> open(rcAllocCompactHeightfield(),
                                                   rcFreeCompactHeightfield);
  check(rcCreateHeightfield(&context, *solid, grid.columns, grid.rows, low.data(), high.data(),
                            cell, cell) &&
            rcRasterizeTriangles(&context, floor.data(), 4, triangles.data(), areas.data(), 2,
                                 *solid) &&
            rcBuildCompactHeightfield(&context, kHeight, kClimb, *solid, *open),
        "Recast made no height field");
  for (int i = 0; i < grid.size(); ++i) {
    if (clearances[i] == 0 && open->cells[i].count > 0)
      open->areas[open->cells[i].index] = RC_NULL_AREA;
  }

  const std::shared_ptr<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
  std::shared_ptr<rcPolyMesh> polygons(rcAllocPolyMesh(), rcFreePolyMesh);
  check(rcErodeWalkableArea(&context, static_cast<int>(std::ceil(radius / cell)), *open) &&
            rcBuildDistanceField(&context, *open) &&
            rcBuildRegions(&context, *open, 0, kLeastRegion, kMergedRegion) &&
            rcBuildContours(&context, *open, kEdgeError, 0, *contours) &&
            rcBuildPolyMesh(&context, *contours, kCornersPerPolygon, *polygons),
        "Recast made no polygons");
  std::fill_n(polygons->flags, polygons->npolys, 1);
  return polygons;
}

}  // namespace

Detour::Detour(const Grid& grid, const std::vector<float>& clearances, double radius)
    : origin_(grid.origin),
      reach_(static_cast<float>(2 * radius + 4 * grid.cell_size)),
      mesh_(dtAllocNavMesh(), dtFreeNavMesh),
      query_(dtAllocNavMeshQuery(), dtFreeNavMeshQuery),
      polygons_(kMostPolygons),
      corners_(std::size_t{3} * kMostPolygons) {
  const auto polygons = build_polygons(grid, clearances, radius);
  dtNavMeshCreateParams params{};
  params.verts = polygons->verts;
  params.vertCount = polygons->nverts;
  params.polys = polygons->polys;
  params.polyFlags = polygons->flags;
  params.polyAreas = polygons->areas;
  params.polyCount = polygons->npolys;
  params.nvp = polygons->nvp;
  std::ranges::copy(polygons->bmin, params.bmin);
  std::ranges::copy(polygons->bmax, params.bmax);
  params.cs = params.ch = polygons->cs;
  params.walkableHeight = kHeight * params.ch;
  params.walkableClimb = kClimb * params.ch;
  params.walkableRadius = static_cast<float>(radius);
  params.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  check(dtCreateNavMeshData(&params, &data, &size) &&
            dtStatusSucceed(mesh_->init(data, size, DT_TILE_FREE_DATA)) &&
            dtStatusSucceed(query_->init(mesh_.get(), 65535)),
        "Detour took no mesh");
}

Polyline Detour::plan(Vec2 start, Vec2 goal) {
  const dtQueryFilter filter;
  const Point reach{reach_, reach_, reach_};
  Point from{};
  Point to{};
  dtPolyRef first = 0;
  dtPolyRef last = 0;
  query_->findNearestPoly(in_space(start - origin_).data(), reach.data(), &filter, &first,
                          from.data());
  query_->findNearestPoly(in_space(goal - origin_).data(), reach.data(), &filter, &last, to.data());
  int polygons = 0;
  query_->findPath(first, last, from.data(), to.data(), &filter, polygons_.data(), &polygons,
                   kMostPolygons);
  if (polygons == 0 || polygons_[polygons - 1] != last) return {};
  int corners = 0;
  query_->findStraightPath(from.data(), to.data(), polygons_.data(), polygons, corners_.data(),
                           nullptr, nullptr, &corners, kMostPolygons);
  Polyline path(corners);
  for (std::size_t i = 0; i < path.size(); ++i) {
    path[i] = origin_ + Vec2{corners_[3 * i], corners_[3 * i + 2]};
  }
  return path;
}

// The agents have the demo's ranges and its default avoidance, and none of its optimisations of
// paths, which would only add to the time.
void Detour::add_crowd(const std::vector<AgentSpec>& agents) {
  const auto radius = static_cast<float>(agents.front().radius);
  crowd_ = {dtAllocCrowd(), dtFreeCrowd};
  check(crowd_->init(static_cast<int>(agents.size()), radius, mesh_.get()), "Detour made no crowd");
  dtObstacleAvoidanceParams avoidance = *crowd_->getObstacleAvoidanceParams(0);
  avoidance.velBias = 0.5F;
  avoidance.adaptiveDivs = 7;
  avoidance.adaptiveRings = 3;
  avoidance.adaptiveDepth = 3;
  crowd_->setObstacleAvoidanceParams(0, &avoidance);

  const Point reach{reach_, reach_, reach_};
  for (const AgentSpec& agent : agents) {
    dtCrowdAgentParams params{};
    params.radius = radius;
    params.height = 2;
    params.maxSpeed = static_cast<float>(agent.max_speed);
    params.maxAcceleration = 4 * params.maxSpeed;
    params.collisionQueryRange = 12 * radius;
    params.pathOptimizationRange = 30 * radius;
    params.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE;
    const int index = crowd_->addAgent(in_space(*agent.position - origin_).data(), &params);
    dtPolyRef polygon = 0;
    Point goal{};
    query_->findNearestPoly(in_space(*agent.goal - origin_).data(), reach.data(),
                            crowd_->getFilter(0), &polygon, goal.data());
    crowd_->requestMoveTarget(index, polygon, goal.data());
  }
}

void Detour::step_crowd(double seconds) { crowd_->update(static_cast<float>(seconds), nullptr); }

std::vector<Vec2> Detour::crowd_positions() const {
  std::vector<Vec2> positions(crowd_->getAgentCount());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    const float* place = crowd_->getAgent(static_cast<int>(i))->npos;
    positions[i] = origin_ + Vec2{place[0], place[2]};
  }
  return positions;
}

}  // namespace skulk::bench
