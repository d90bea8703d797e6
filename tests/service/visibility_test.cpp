#include <cmath>
#include <map>
#include <utility>

#include "tests/service/fixture.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;

using Visibility = ServiceTest;
using Drawing = ServiceTest;

double distance(const v1::Point& a, const v1::Point& b) {
  return std::hypot(a.x() - b.x(), a.y() - b.y());
}

/// V by (column, row). Fails the test if a cell comes twice.
std::map<std::pair<int, int>, float> cells_of(
    const std::vector<v1::GetVisibilityMapResponse>& parts) {
  std::map<std::pair<int, int>, float> cells;
  for (const v1::GetVisibilityMapResponse& part : parts) {
    const v1::MapTile& tile = part.tile();
    EXPECT_EQ(tile.values_size(), static_cast<int>(tile.columns() * tile.rows()));
    for (int i = 0; i < tile.values_size(); ++i) {
      const std::pair<int, int> cell(tile.column() + i % tile.columns(),
                                     tile.row() + i / tile.columns());
      EXPECT_TRUE(cells.emplace(cell, tile.values(i)).second);
    }
  }
  return cells;
}

TEST_F(Visibility, OfAPointIsTheSumOverItsWatchers) {
  call(&Stub::UpdateObservers, R"(changes {set {
    id: "camera" position {x: 30 y: 90} range: 20 intensity: 4 falloff: FALLOFF_LINEAR}})");

  const auto reply =
      call(&Stub::GetVisibility, "points: [{x: 40 y: 90}, {x: 50 y: 65}, {x: 50 y: 101}]");

  ASSERT_EQ(reply.points_size(), 3);
  const v1::PointVisibility& seen = reply.points(0);
  EXPECT_NEAR(seen.visibility(), 3, 1e-6);
  ASSERT_EQ(seen.watchers_size(), 2);
  EXPECT_EQ(seen.watchers(0).observer_id(), "camera");
  EXPECT_NEAR(seen.watchers(0).visibility(), 2, 1e-6);
  EXPECT_THAT(reply.points(1), is_message("")) << "in a wall";
  EXPECT_THAT(reply.points(2), is_message("")) << "out of bounds";
}

TEST_F(Visibility, IsRefusedForABadPointOrTooMany) {
  EXPECT_THAT(status_of(&Stub::GetVisibility, "points: [{}, {y: nan}]"),
              fails(grpc::INVALID_ARGUMENT, "points[1].y:"));

  auto request = request_from<v1::GetVisibilityRequest>("");
  for (int i = 0; i <= 100'000; ++i) request.add_points();
  EXPECT_THAT(status_of(&Stub::GetVisibility, request), fails(grpc::RESOURCE_EXHAUSTED, "points:"));
}

TEST_F(Visibility, PolygonsComeInTheOrderAsked) {
  call(&Stub::UpdateObservers, R"(changes {set {id: "lamp" position {x: 20 y: 30} range: 5}})");

  const auto all = call(&Stub::GetVisibilityPolygons);
  const auto asked = call(&Stub::GetVisibilityPolygons, R"(observer_ids: ["lamp", "guard"])");

  ASSERT_EQ(all.polygons_size(), 2);
  const v1::VisibilityPolygon& lamp = all.polygons(1);
  EXPECT_EQ(lamp.observer_id(), "lamp");
  EXPECT_THAT(lamp.eye(), is_message("x: 20 y: 30"));
  EXPECT_GE(lamp.outline_size(), 180);
  for (const v1::Point& point : lamp.outline()) EXPECT_NEAR(distance(point, lamp.eye()), 5, 0.01);
  ASSERT_EQ(asked.polygons_size(), 2);
  EXPECT_EQ(asked.polygons(0).SerializeAsString(), lamp.SerializeAsString());
  EXPECT_THAT(status_of(&Stub::GetVisibilityPolygons, R"(observer_ids: ["lamp", "ghost"])"),
              fails(grpc::NOT_FOUND, "observer_ids[1]:"));
}

TEST_F(Visibility, MapComesInTilesThatHoldEachCellOnce) {
  const auto parts = call(&Stub::GetVisibilityMap);

  ASSERT_GT(parts.size(), 1U);
  for (const auto& part : parts) {
    EXPECT_EQ(part.revision().epoch(), epoch);
    EXPECT_THAT(part.grid(), is_message("origin {} cell_size: 0.25 columns: 400 rows: 400"));
  }
  const auto cells = cells_of(parts);
  EXPECT_EQ(cells.size(), 400U * 400U);
  EXPECT_NEAR(cells.at({260, 360}), 1, 1e-3);
  EXPECT_EQ(cells.at({360, 260}), 0);
  EXPECT_EQ(cells.at({200, 260}), 0) << "in the wall";
}

TEST_F(Visibility, MapRegionHoldsTheCellsThatMeetIt) {
  const auto whole = cells_of(call(&Stub::GetVisibilityMap));

  const auto region = cells_of(
      call(&Stub::GetVisibilityMap, "region {min {x: -1e300 y: 89.9} max {x: 70.1 y: 1e300}}"));

  ASSERT_EQ(region.size(), 281U * 41U);
  EXPECT_EQ(region.begin()->first, std::pair(0, 359));
  for (const auto& [cell, value] : region) ASSERT_EQ(value, whole.at(cell));
}

TEST_F(Visibility, MapRegionOutOfBoundsGetsOnePartWithoutATile) {
  const auto parts = call(&Stub::GetVisibilityMap, "region {min {x: 101} max {x: 102 y: 50}}");

  ASSERT_EQ(parts.size(), 1U);
  EXPECT_EQ(parts[0].grid().columns(), 400U);
  EXPECT_FALSE(parts[0].has_tile());
}

TEST_F(Visibility, MapRegionMustBeABox) {
  EXPECT_THAT(status_of(&Stub::GetVisibilityMap, "region {max {x: nan}}"),
              fails(grpc::INVALID_ARGUMENT, "region.max.x:"));
  EXPECT_THAT(status_of(&Stub::GetVisibilityMap, "region {min {y: 1}}"),
              fails(grpc::INVALID_ARGUMENT, "region.max:"));
}

TEST_F(Drawing, CorridorMapGivesDiscsThatTouchBothWalls) {
  const auto parts = call(&Stub::GetCorridorMap);

  ASSERT_EQ(parts.size(), 1U);
  EXPECT_EQ(parts[0].revision().epoch(), epoch);
  EXPECT_GT(parts[0].edges_size(), 10);
  for (const v1::AxisEdge& edge : parts[0].edges()) {
    EXPECT_GE(edge.points_size(), 2);
    for (const v1::AxisPoint& point : edge.points()) {
      const auto touches = testing::DoubleNear(point.clearance(), 1e-3);
      EXPECT_THAT((std::vector{distance(point.center(), point.left()),
                               distance(point.center(), point.right())}),
                  ElementsAre(touches, touches));
    }
  }
}

TEST_F(Drawing, LargeGraphComesWholeInSeveralParts) {
  auto fine = yard();
  fine.mutable_environment()->set_id("fine");
  fine.mutable_environment()->set_graph_spacing(1);
  const auto summary = call(&Stub::CreateEnvironment, fine).summary();

  const auto parts = call(&Stub::GetGraph, R"(environment_id: "fine")");

  EXPECT_GT(parts.size(), 1U);
  std::size_t edges = 0;
  for (const auto& part : parts) {
    EXPECT_EQ(part.revision().epoch(), summary.revision().epoch());
    for (const v1::GraphEdge& edge : part.edges()) edges += edge.points_size() >= 2 ? 1 : 0;
  }
  EXPECT_EQ(edges, summary.graph_edge_count());
}

}  // namespace
}  // namespace skulk::test
