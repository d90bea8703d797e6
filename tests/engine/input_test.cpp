#include <gmock/gmock.h>

#include "tests/support/levels.hpp"

namespace skulk::test {
namespace {

using testing::StartsWith;
using testing::ThrowsMessage;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

template <typename Kind = InvalidInput, typename Spoil>
void expect_level_refused(const Spoil& spoil, const std::string& start) {
  LevelSpec spec = room({block(1, 1, 2, 2), block(4, 4, 6, 6)});
  spoil(spec);
  EXPECT_THAT([&] { Level{spec}; }, ThrowsMessage<Kind>(StartsWith(start)));
}

TEST(BadInput, ALevelIsRefusedByFieldAndCause) {
  expect_level_refused([](LevelSpec& s) { s.obstacles[1].shape.outline.resize(2); },
                       "obstacles[1].outline: needs 3 points, has 2");
  expect_level_refused(
      [](LevelSpec& s) {
        s.obstacles[1].shape.outline = {{1, 1}, {2, 2}, {3, 3}};
      },
      "obstacles[1].outline: encloses no area");
  expect_level_refused([](LevelSpec& s) { s.obstacles[0].shape.holes = {{}}; },
                       "obstacles[0].holes[0].points: needs 3 points, has 0");
  expect_level_refused([](LevelSpec& s) { s.bounds.max.y = 0; }, "bounds: ");
  expect_level_refused([](LevelSpec& s) { s.obstacles[0] = block(0, 0, 10, 10); },
                       "obstacles: they leave no free space");
  for (const double bad : {kNan, kInfinity, -1e300}) {
    expect_level_refused([&](LevelSpec& s) { s.obstacles[1].shape.outline[2].y = bad; },
                         "obstacles[1].outline[2].y: ");
    expect_level_refused([&](LevelSpec& s) { s.bounds.min.x = bad; }, "bounds.min.x: ");
    expect_level_refused([&](LevelSpec& s) { s.cell_size = bad; }, "cell_size: ");
    expect_level_refused([&](LevelSpec& s) { s.graph_spacing = bad; }, "graph_spacing: ");
  }
}

TEST(BadInput, ALevelPastALimitIsRefused) {
  expect_level_refused<LimitExceeded>([](LevelSpec& s) { s.cell_size = 1e-300; }, "cell_size: ");
  expect_level_refused<LimitExceeded>([](LevelSpec& s) { s.graph_spacing = 1e-3; },
                                      "graph_spacing: ");
  expect_level_refused<LimitExceeded>(
      [](LevelSpec& s) { s.obstacles[0].shape.outline.resize(2'000'001); }, "obstacles: ");
}

TEST(BadInput, AQueryIsRefusedByField) {
  const SnapshotPtr snapshot = snapshot_of(room());
  for (const double bad : {kNan, kInfinity, -1.0}) {
    const std::vector<std::pair<PathQuery, std::string>> cases{
        {{.start = {bad * 1e13, 1}}, "start.x: "},
        {{.goal = {1, bad * 1e13}}, "goal.y: "},
        {{.radius = bad}, "radius: "},
        {{.stealth_weight = bad}, "stealth_weight: "},
        {{.snap_distance = bad}, "snap_distance: "},
        {{.preferred_clearance = bad}, "preferred_clearance: "},
        {{.budget = {.max_seconds = -std::abs(bad)}}, "budget.max_seconds: "}};
    for (const auto& one : cases) {
      EXPECT_THAT([&] { return snapshot->plan(one.first); },
                  ThrowsMessage<InvalidInput>(StartsWith(one.second)));
    }
  }
}

TEST(BadInput, AnObserverIsRefusedByIndexAndFieldAndNothingChanges) {
  const auto environment = environment_of(room());
  const std::vector<std::pair<Observer, std::string>> cases{
      {{.id = ""}, "set[1].id: "},
      {{.id = std::string(129, 'x')}, "set[1].id: "},
      {{.id = "good"}, "set[1].id: 'good' appears more than once"},
      {{.id = "bad", .position = {kNan, 0}}, "set[1].position.x: "},
      {{.id = "bad", .heading_degrees = kInfinity}, "set[1].heading_degrees: "},
      {{.id = "bad", .fov_degrees = 0}, "set[1].fov_degrees: "},
      {{.id = "bad", .fov_degrees = 400}, "set[1].fov_degrees: "},
      {{.id = "bad", .range = -1}, "set[1].range: "},
      {{.id = "bad", .intensity = kNan}, "set[1].intensity: "}};
  for (const auto& one : cases) {
    const ObserverChanges changes{.set = {{.id = "good"}, one.first}};
    EXPECT_THAT([&] { environment->update(changes); },
                ThrowsMessage<InvalidInput>(StartsWith(one.second)));
  }
  EXPECT_EQ(environment->snapshot()->revision().change, 1);
  EXPECT_EQ(environment->snapshot()->observer_count(), 0);
}

TEST(OddInput, ALevelThatIsOneLongThinStripWorks) {
  const SnapshotPtr snapshot = snapshot_of({{{0, 0}, {1e4, 0.1}}, {block(5000, 0, 5001, 0.05)}},
                                           {{.id = "guard", .position = {10, 0.05}, .range = 100}});
  const Path path = snapshot->plan({{1, 0.02}, {9999, 0.02}, 0.01});
  EXPECT_NEAR(path.length, 9998, 0.1);
  EXPECT_NEAR(path.exposure, 109, 0.1);
}

TEST(OddInput, ExtremeSettingsStillGiveAPath) {
  LevelSpec level = room({block(4, 2, 6, 8)});
  level.cell_size = level.graph_spacing = 1e12;
  const SnapshotPtr snapshot =
      snapshot_of(level, {{.id = "sun", .position = {5, 9}, .intensity = 1e6}});
  const Path path = snapshot->plan({.start = {1, 5},
                                    .goal = {9, 5},
                                    .radius = 0.3,
                                    .stealth_weight = 1e6,
                                    .preferred_clearance = 1e12});
  EXPECT_EQ(path.status, PathStatus::kFound);
  EXPECT_GE(path.least_clearance, 0.3 - 1e-5);
}

}  // namespace
}  // namespace skulk::test
