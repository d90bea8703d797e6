// A price that every route must pay changes the cost and not the way.

#include <gmock/gmock.h>

#include "server/engine/tactics/tactical_query.hpp"
#include "tests/support/feature_levels.hpp"
#include "tests/support/patrols.hpp"

namespace skulk::test {
namespace {

constexpr std::array kPrices{1e3, 1e4, 1e6, 1e8, 1e12};

enum class Gate { kLink, kDoor, kZone };

/// A wall at x = 10, which a gate at y = 5 is the only way through.
SnapshotPtr gated(Gate gate, double price, Features features = {},
                  const std::vector<Obstacle>& more = {}, std::vector<Observer> observers = {}) {
  LevelSpec level{{{0, 0}, {30, 10}}, {block(9, 0, 11, 4.5), block(9, 5.5, 11, 10)}};
  level.obstacles.insert(level.obstacles.end(), more.begin(), more.end());
  if (gate == Gate::kLink) {
    level.obstacles.push_back(block(9, 4, 11, 6));
    features.links.push_back({.id = "gate", .from = {8, 5}, .to = {12, 5}, .cost = price});
  } else if (gate == Gate::kDoor) {
    features.doors.push_back({.id = "gate", .from = {10, 4.5}, .to = {10, 5.5}, .cost = price});
  } else {
    features.zones.push_back(patch("gate", {{9.5, 4}, {10.5, 6}}, std::min(price, 1e6)));
  }
  observers.push_back({"west", {5, 9}, 270, 60, 6});
  observers.push_back({"east", {15, 1}, 90, 60, 6});
  return snapshot_of(level, observers, features);
}

class HighPrices : public testing::TestWithParam<Gate> {
 protected:
  /// Checks that the way is as good at any price as at a price of 1, in both directions.
  template <typename Make>
  static void expect_same_way(const Make& snapshot_at) {
    for (const PathQuery& query :
         {PathQuery{{1, 5}, {28, 2}, 0.3}, PathQuery{{28, 2}, {1, 5}, 0.3}}) {
      const Path usual = snapshot_at(1)->plan(query);
      for (const double price : kPrices) {
        const Path path = snapshot_at(price)->plan(query);
        EXPECT_EQ(path.exposure, 0) << price;
        EXPECT_NEAR(path.length, usual.length, 0.01 * usual.length) << price;
        EXPECT_EQ(path.doors.size(), usual.doors.size()) << price;
        EXPECT_EQ(path.links.size(), usual.links.size()) << price;
      }
    }
  }
};

TEST_P(HighPrices, LeaveTheRestOfThePathHidden) {
  expect_same_way([](double price) { return gated(GetParam(), price); });
}

TEST_P(HighPrices, LeaveALesserTollAvoided) {
  const Door noisy{.id = "noisy", .from = {24, 0}, .to = {24, 7}, .cost = 60};
  expect_same_way([&](double price) { return gated(GetParam(), price, {.doors = {noisy}}); });
}

TEST_P(HighPrices, LeaveAShortcutTakenAndADearLinkAlone) {
  const Features links{.links = {{.id = "chute", .from = {22, 2}, .to = {26, 2}, .cost = 4},
                                 {.id = "lift", .from = {12, 5}, .to = {28, 2}, .cost = 50}}};
  expect_same_way(
      [&](double price) { return gated(GetParam(), price, links, {block(23.5, 0, 24.5, 9)}); });
}

TEST_P(HighPrices, LeaveATimedPathHidden) {
  const Observer camera = turning("camera", {23, 5}, 0, 12, 90, 9);
  for (const double price : kPrices) {
    const Path path =
        gated(GetParam(), price, {}, {block(20, 7, 22, 8)}, {camera})
            ->plan({.start = {1, 5}, .goal = {29, 2}, .radius = 0.3, .timing = {{3}}});
    EXPECT_EQ(path.status, PathStatus::kFound) << price;
    EXPECT_EQ(path.exposure, 0) << price;
  }
}

TEST_P(HighPrices, LeaveTheNearestVantagePointFirst) {
  const auto walk_at = [](double price) {
    const TacticalQuery query{.question = ask::Vantage{.target = {28, 2}, .max_range = 3},
                              .start = {1, 5},
                              .radius = 0.3,
                              .max_options = 1};
    return gated(GetParam(), price)->run_tactic(query).options.at(0).path.length;
  };
  const double usual = walk_at(1);
  for (const double price : kPrices) EXPECT_NEAR(walk_at(price), usual, 0.01 * usual) << price;
}

INSTANTIATE_TEST_SUITE_P(Gates, HighPrices, testing::Values(Gate::kLink, Gate::kDoor, Gate::kZone));

}  // namespace
}  // namespace skulk::test
