#include <gtest/gtest.h>

#include <map>
#include <set>
#include <tuple>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/level/sight.hpp"
#include "server/engine/nav/graph/nav_data.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "tests/support/edits.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

using LevelPtr = std::shared_ptr<const Level>;

constexpr std::array kEveryLayer{Layer::kGround, Layer::kAir, Layer::kHuge};

/// Edits a level again and again. Every `stride` edits it calls `check(random, repaired, fresh)`.
/// Nearly all edits must be local repairs, or the checks would prove nothing about those.
template <typename Check>
void run_edits(std::uint32_t levels, int edits, int stride, bool any_kind, const Check& check) {
  int rebuilt = 0;
  for (std::uint32_t seed = 0; seed < seeds(levels); ++seed) {
    Random random(seed);
    LevelSpec spec = seed % 2 == 0 ? tiled_level(random) : untidy_level(random);
    spec.cell_size = 0.2;
    spec.graph_spacing = any_kind ? 2 : 0.7;
    auto level = std::make_shared<const Level>(spec);
    for (int edit = 1; edit <= edits; ++edit) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", edit " << edit);
      edit_at_random(random, spec, any_kind);
      level = std::make_shared<const Level>(*level, spec);
      rebuilt += level->rebuilt() ? 1 : 0;
      if (edit % stride == 0) check(random, level, std::make_shared<const Level>(spec));
      if (testing::Test::HasFailure()) return;
    }
  }
  EXPECT_LE(rebuilt, seeds(levels) * edits / 100);
}

std::set<std::array<double, 4>> wall_set(const Walls& walls) {
  std::set<std::array<double, 4>> all;
  for (const Segment& wall : walls) all.insert({wall.from.x, wall.from.y, wall.to.x, wall.to.y});
  return all;
}

void expect_true_clearances(Random& random, const Level& level, Layer layer) {
  const LevelSpec plain = oracle::as_met_by(level.spec(), layer);
  const CorridorMap& map = *level.nav_data(layer)->corridors;
  for (int i = 0; i < 60; ++i) {
    const Vec2 a = random.within(plain.bounds);
    const Vec2 b = a + random.within({{-3, -3}, {3, 3}});
    const auto place = map.locate(a - level.origin());
    ASSERT_NEAR(place ? place->clearance : 0, oracle::clearance(plain, a, a), kRounding);
    if (!place) continue;
    ASSERT_NEAR(map.walls().clearance(a - level.origin(), b - level.origin()),
                oracle::clearance(plain, a, b), kRounding);
  }
}

/// By the middles of all edges, so that no part of the axis goes unchecked.
void expect_same_axis_and_rooms(const CorridorMap& map, const CorridorMap& fresh) {
  for (const double radius : {0.0, 0.3, 0.51, 1.2}) {
    const Body body = map.body(radius);
    std::map<VertexId, VertexId> to_fresh;
    std::map<VertexId, VertexId> from_fresh;
    for (EdgeId edge = 0; edge < fresh.axis().edges().size(); edge += 2) {
      const Location theirs = fresh.axis().on_spoke(edge, 0.5, kInfinity);
      if (theirs.clearance < radius + kRounding) continue;
      const Location ours = map.locate(theirs.point).value_or(Location{});
      ASSERT_NEAR(ours.clearance, theirs.clearance, kRounding);
      ASSERT_NEAR(map.axis().point_at(ours.edge, ours.fraction).clearance, ours.clearance,
                  kRounding);
      const VertexId room = map.room(ours, body);
      const VertexId fresh_room = fresh.room(theirs, body);
      ASSERT_EQ(to_fresh.emplace(room, fresh_room).first->second, fresh_room);
      ASSERT_EQ(from_fresh.emplace(fresh_room, room).first->second, room);
    }
  }
}

/// Every arc has one that leads back, and lies in the box of its page.
void expect_whole_edges(const Graph& graph) {
  std::multiset<std::tuple<NodeId, NodeId, float>> forwards;
  std::multiset<std::tuple<NodeId, NodeId, float>> backwards;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    const Box& page = graph.page_boxes()[node / Graph::kPageNodes];
    for (ArcId id = graph.first_arc(node); id < graph.first_arc(node + 1); ++id) {
      const Arc& arc = graph.arcs()[id];
      ASSERT_LT(arc.to, graph.node_count());
      forwards.emplace(node, arc.to, arc.length);
      backwards.emplace(arc.to, node, arc.length);
      Polyline line{graph.point(node)};
      std::ranges::copy(graph.via(node, id), std::back_inserter(line));
      line.push_back(graph.point(arc.to));
      ASSERT_NEAR(arc.length, length(line), 1e-4);
      for (const Vec2 point : line) ASSERT_TRUE(page.contains(point));
    }
  }
  EXPECT_TRUE(forwards == backwards);
}

/// No arc claims more room than it has, or is shorter than the landmarks allow.
void expect_sound_graph(const NavData& nav_data, const WallIndex& walls) {
  const Graph& graph = nav_data.graph;
  for (NodeId node = 0; node < graph.node_count(); ++node) {
    for (ArcId id = graph.first_arc(node); id < graph.first_arc(node + 1); ++id) {
      const Arc& arc = graph.arcs()[id];
      Polyline line(graph.via(node, id).begin(), graph.via(node, id).end());
      line.push_back(graph.point(arc.to));
      Vec2 at = graph.point(node);
      for (const Vec2 next : line) {
        ASSERT_GE(walls.clearance(std::exchange(at, next), next), arc.clearance - kRounding);
      }
      for (int i = 0; i < Landmarks::kCount; ++i) {
        ASSERT_LE(nav_data.landmarks.of(arc.to)[i],
                  nav_data.landmarks.of(node)[i] + 1.02F * arc.length + 1e-4F);
      }
    }
  }
}

TEST(Repair, GivesEachLayerTheWallsClearancesAndRoomsOfAFreshBuild) {
  run_edits(2, 60, 4, true, [](Random& random, const LevelPtr& level, const LevelPtr& fresh) {
    for (const Layer layer : kEveryLayer) {
      const CorridorMap& map = *level->nav_data(layer)->corridors;
      const CorridorMap& fresh_map = *fresh->nav_data(layer)->corridors;
      ASSERT_EQ(wall_set(map.axis().walls()), wall_set(fresh_map.axis().walls()));
      expect_true_clearances(random, *level, layer);
      expect_same_axis_and_rooms(map, fresh_map);
      expect_whole_edges(level->nav_data(layer)->graph);
      expect_sound_graph(*level->nav_data(layer), fresh_map.walls());
    }
  });
}

TEST(Repair, LeavesEachStanceTheTrueViews) {
  run_edits(2, 60, 4, true, [](Random& random, const LevelPtr& level, const LevelPtr& fresh) {
    for (const Stance stance : {Stance::kStanding, Stance::kCrouched}) {
      ASSERT_EQ(wall_set(level->sight(stance).outlines()),
                wall_set(fresh->sight(stance).outlines()));
      const LevelSpec plain = oracle::as_met_by(level->spec(), Layer::kGround, stance);
      for (const Observer& observer : random_observers(random, plain, 4)) {
        const View view = level->view_of(observer, stance);
        const View fresh_view = fresh->view_of(observer, stance);
        const bool in_screen = oracle::in_screen(plain, observer.position);
        for (int i = 0; i < 60; ++i) {
          const Vec2 point = random.within(plain.bounds);
          const double seen = BodyView(view, {}).visibility(point - level->origin());
          ASSERT_NEAR(seen, BodyView(fresh_view, {}).visibility(point - level->origin()),
                      kRounding);
          if (in_screen) continue;
          ASSERT_NEAR(seen, oracle::visibility(plain, observer, point), kRounding);
        }
      }
    }
  });
}

TEST(Repair, GivesThePathsOfAFreshBuild) {
  double ratios = 0;
  int count = 0;
  run_edits(4, 60, 10, false, [&](Random& random, const LevelPtr& level, const LevelPtr& fresh) {
    const LevelSpec plain = oracle::as_met_by(level->spec(), Layer::kGround);
    const std::vector<Observer> observers = random_observers(random, plain, 3);
    const auto renderer = std::make_shared<CpuRenderer>();
    const SnapshotPtr ours = Environment("a", Revision(), level, observers, renderer).snapshot();
    const SnapshotPtr theirs = Environment("b", Revision(), fresh, observers, renderer).snapshot();
    const Grid& grid = ours->exposure_data({})->visibility_field().map().grid();
    for (int cell = 0; cell < grid.size(); ++cell) {
      const auto [row, column] = std::div(cell, grid.columns);
      const Vec2 corner = grid.center(column, row) + Vec2{0.5, 0.5} * grid.cell_size;
      ASSERT_NEAR(ours->exposure_data({})->visibility_field().map().sample(corner),
                  theirs->exposure_data({})->visibility_field().map().sample(corner), 1e-4);
    }
    for (int i = 0; i < 12; ++i) {
      const double radius = std::array{0.0, 0.2, 0.49}[i % 3];
      const PathQuery query{free_point(random, plain, radius), free_point(random, plain, radius),
                            radius, 3.0 * (i % 2)};
      const Path path = ours->plan(query);
      const Path expected = theirs->plan(query);
      ASSERT_EQ(path.status, expected.status);
      if (path.status != PathStatus::kFound) continue;
      ASSERT_GE(oracle::clearance(plain, path.points), radius - kRounding);
      EXPECT_LE(path.cost, 1.25 * expected.cost);
      ratios += path.cost / expected.cost;
      ++count;
    }
  });
  EXPECT_GT(count, 100);
  EXPECT_LE(ratios / count, 1.005);
}

TEST(Repair, DoesNotLetTheGraphGrowOrThinOut) {
  run_edits(2, 300, 300, false, [](Random&, const LevelPtr& level, const LevelPtr& fresh) {
    const LevelSummary& ours = level->summary();
    const LevelSummary& theirs = fresh->summary();
    EXPECT_NEAR(1.0 * ours.graph_node_count / theirs.graph_node_count, 1, 0.05);
    EXPECT_NEAR(1.0 * ours.graph_edge_count / theirs.graph_edge_count, 1, 0.05);
  });
}

TEST(Repair, StaysNearTheChange) {
  const Obstacle partition = block(0, 7, 10, 7.5);
  const Level before(room({partition, block(1, 1, 2, 2)}));
  const Level after(before, room({block(6, 8, 7, 9), block(1, 1, 2, 2), partition}));
  const Graph& graph = after.nav_data(Layer::kGround)->graph;
  EXPECT_FALSE(graph.layout().rewired.empty());
  for (const NodeId node : graph.layout().rewired)
    ASSERT_GT(graph.point(node).y + after.origin().y, 7);
}

TEST(Repair, RenewsLandmarksThatNewWallsHaveMadeTooLow) {
  LevelSpec spec = room({block(0, 4, 9, 5)});
  spec.graph_spacing = 0.5;
  auto level = std::make_shared<const Level>(spec);
  spec.obstacles.push_back(block(1, 6, 10, 7));
  spec.obstacles.push_back(block(4, 1, 5, 2));
  for (int edit = 0; edit < 60; ++edit) {
    spec.obstacles.back().position.x = edit % 2;
    level = std::make_shared<const Level>(*level, spec);
  }
  const NavData& nav = *level->nav_data(Layer::kGround);
  float farthest = 0;
  for (NodeId node = 0; node < nav.graph.node_count(); ++node) {
    farthest = std::max(farthest, std::ranges::max(nav.landmarks.of(node)));
  }
  EXPECT_NEAR(farthest, 30, 2);  // From corner to corner, round both walls.
}

TEST(Repair, RefusesWallsThatLeaveARingOpen) {
  const Walls before{{{0, 0}, {99, 0}}, {{99, 0}, {0, 99}}, {{0, 99}, {0, 0}}};
  const Box change{{40, 0}, {60, 9}};
  const WallWindow window = windows_round({&change, 1}, before, 1).at(0);
  Walls local{{{0, 0}, {50, 5}}, {{50, 5}, {99, 0}}};
  EXPECT_EQ(patch_within(window, before, local).value_or(WallPatch{}).added.size(), 2);
  local[1].to.y = 1;
  EXPECT_FALSE(patch_within(window, before, local));
}

TEST(Repair, GivesWayToABuildWhenVeryManyWallsChange) {
  LevelSpec spec = room();
  const Level before(spec);
  for (int i = 0; i < 625; ++i) {
    spec.obstacles.push_back(block(0, 0, 0.125, 0.125));
    spec.obstacles.back().position = Vec2{1.0 + std::div(i, 25).quot, 1.0 + i % 25} / 4;
  }
  const Level after(before, spec);
  EXPECT_TRUE(after.rebuilt());
  EXPECT_EQ(after.summary().wall_count, 4 + 4 * 625);
}

}  // namespace
}  // namespace skulk::test
