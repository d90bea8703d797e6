// Zones that share an edge act as one area.

#include <gtest/gtest.h>

#include "server/engine/tactics/tactical_query.hpp"
#include "tests/support/feature_levels.hpp"

namespace skulk::test {
namespace {

/// A square of 4 x 4 unit tiles round (10, 10), turned by an angle, with outlines of either
/// winding.
struct Paving {
  Paving(double turn_degrees, double cost_factor, double visibility_factor)
      : turn(direction(radians(turn_degrees))) {
    for (int tile = 0; tile < 16; ++tile) {
      const auto [row, column] = std::div(tile, 4);
      const double x = column - 2;
      const double y = row - 2;
      Ring outline{at(x, y), at(x + 1, y), at(x + 1, y + 1), at(x, y + 1)};
      if (tile % 3 == 0) std::ranges::reverse(outline);
      features.zones.push_back({std::to_string(tile), {outline}, cost_factor, visibility_factor});
    }
  }

  [[nodiscard]] Vec2 at(double x, double y) const { return Vec2{10, 10} + rotated({x, y}, turn); }
  [[nodiscard]] SnapshotPtr watched() const {
    return snapshot_of({.bounds = {{0, 0}, {20, 20}}}, {{"camera", {1, 1}}}, features);
  }

  Vec2 turn;
  Features features;
};

constexpr std::array kTurns{0.0, 90.0, 45.0, 17.3, 201.0};

TEST(ZoneSeams, AWalkAlongOneIsPricedAndSeenAsInOneZone) {
  for (const double turn : kTurns) {
    const Paving paving(turn, 5, 0.5);
    const SnapshotPtr snapshot = paving.watched();
    for (const double seam : {-1.0, 0.0, 1.0}) {
      SCOPED_TRACE(testing::Message() << "turn " << turn << ", seam " << seam);
      for (const Polyline& line : {Polyline{paving.at(-4, seam), paving.at(4, seam)},
                                   Polyline{paving.at(seam, 4), paving.at(seam, -4)}}) {
        const Path path =
            std::get<PathCheckAnswer>(snapshot->probe({ask::CheckPath{line, {}, 0}, 0.4})).path;
        EXPECT_NEAR(path.cost, 4 + 4 * 5, kRounding);
        EXPECT_NEAR(path.exposure, 4 + 4 * 0.5, kRounding);
      }
      EXPECT_EQ(snapshot->watchers(paving.at(seam, 1)).at(0).visibility, 0.5);
      EXPECT_EQ(snapshot->watchers(paving.at(0.3, seam)).at(0).visibility, 0.5);
    }
  }
}

TEST(ZoneSeams, APathGainsNothingByOne) {
  for (const double turn : kTurns) {
    const Paving paving(turn, 50, 1);
    const Path path = paving.watched()->plan({paving.at(-4, 0), paving.at(4, 0), 0.4, 0});
    EXPECT_NEAR(path.cost, 4 + 2 * std::sqrt(8.0), 0.05) << turn;
  }
}

TEST(ZoneSeams, ABodyHidesAcrossThem) {
  for (const double turn : kTurns) {
    SCOPED_TRACE(turn);
    const Paving paving(turn, 1, 0);
    const SnapshotPtr snapshot = paving.watched();
    const TacticalAnswer here = snapshot->run_tactic({ask::Hide{}, paving.at(0.05, 0.1), 0.7});
    ASSERT_EQ(here.status, TacticalStatus::kFound);
    EXPECT_EQ(here.options[0].path.length, 0);
    EXPECT_EQ(snapshot->run_tactic({ask::Hide{}, {3, 17}, 0.7}).status, TacticalStatus::kFound);
    EXPECT_EQ(snapshot->run_tactic({ask::Hide{}, {3, 17}, 2.1}).status, TacticalStatus::kNone);
  }
}

}  // namespace
}  // namespace skulk::test
