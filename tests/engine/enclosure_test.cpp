// UNREACHABLE is exact among doors and excluded zones, and names its cause.

#include <gmock/gmock.h>

#include "server/engine/geometry/outlines.hpp"
#include "server/engine/nav/graph/nav_data.hpp"
#include "tests/support/feature_levels.hpp"
#include "tests/support/oracle.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

PathQuery dry_query(Vec2 start, Vec2 goal, double radius) {
  return {.start = start, .goal = goal, .radius = radius, .profile = {.filter = {{"wet"}}}};
}

Features without(Features features, const Blockers& blockers) {
  std::erase_if(features.doors, [&](const Door& door) {
    return std::ranges::count(blockers.door_ids, door.id) > 0;
  });
  std::erase_if(features.zones, [&](const Zone& zone) {
    return std::ranges::count(blockers.zone_ids, zone.id) > 0;
  });
  return features;
}

// The widest body that gets through is found on a level that has walls in place of the barriers.
TEST(Enclosures, ABodyGetsThroughExactlyIfItIsNarrowerThanTheWidestWay) {
  int bottlenecks = 0;
  for (std::uint32_t seed = 0; seed < seeds(25); ++seed) {
    Random random(seed);
    LevelSpec level = any_level(random);
    if (seed % 2 == 0) level.graph_spacing = random.between(2, 20);
    const Features features{random_doors(random, level, 14), {}, random_zones(random, level, 4)};
    const LevelSpec walled = walled_up(level, features);
    const SnapshotPtr snapshot = snapshot_of(level, {}, features);
    const SnapshotPtr reference = snapshot_of(walled);
    for (int i = 0; i < 8; ++i) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", query " << i);
      const ask::Reachable ends{free_point(random, walled, 0.45), free_point(random, walled, 0.45)};
      double fits = 0.01;
      double fails = std::min(oracle::clearance(walled, ends.from, ends.from),
                              oracle::clearance(walled, ends.to, ends.to)) -
                     0.002;
      const auto gets_through = [&](double radius) {
        return std::get<bool>(reference->probe({ends, radius}));
      };
      if (!gets_through(fits) || gets_through(fails)) continue;
      while (fails - fits > 1e-4)
        (gets_through((fits + fails) / 2) ? fits : fails) = (fits + fails) / 2;
      ++bottlenecks;

      const Path path = snapshot->plan(dry_query(ends.from, ends.to, fits - 1e-4));
      ASSERT_EQ(path.status, PathStatus::kFound);
      EXPECT_GE(oracle::clearance(walled, path.points), fits - 2e-4);

      const PathQuery wider = dry_query(ends.from, ends.to, fails + 1e-4);
      const Path none = snapshot->plan(wider);
      ASSERT_EQ(none.status, PathStatus::kUnreachable);
      const bool named = !none.blockers.door_ids.empty() || !none.blockers.zone_ids.empty();
      const Features rest = named ? without(features, none.blockers) : Features();
      EXPECT_EQ(snapshot_of(level, {}, rest)->plan(wider).status,
                named ? PathStatus::kFound : PathStatus::kUnreachable);
    }
  }
  EXPECT_GT(bottlenecks, 40);
}

TEST(Enclosures, TakingBarriersFromTheFreeSpaceKeepsWallsThatTouchAtCorners) {
  for (std::uint32_t seed = 0; seed < seeds(20); ++seed) {
    Random random(seed);
    const Level level(tiled_level(random));
    const MedialAxis& axis = level.nav_data(Layer::kGround)->corridors->axis();
    EXPECT_DOUBLE_EQ(enclosed_area(outline_without(axis.walls(), {}, axis.step(), {})),
                     enclosed_area(axis.walls()))
        << seed;
  }
}

TEST(Enclosures, TheReplyNamesJustTheDoorsAndZonesThatAreInTheWay) {
  const LevelSpec level = room({block(3, 0, 3.2, 4), block(3, 6, 3.2, 10)});
  const Features features{{{"gate", {3.1, 4}, {3.1, 6}, DoorState::kLocked, {"key"}},
                           {"cupboard", {0, 8}, {2, 10}, DoorState::kShut}},
                          {},
                          {patch("moat", {{6, -1}, {7, 11}}, 1, 1, {"wet"}),
                           patch("puddle", {{4.2, 4.5}, {5, 5.5}}, 1, 1, {"wet"})}};
  const SnapshotPtr snapshot = snapshot_of(level, {}, features);
  PathQuery query = dry_query({1, 5}, {9, 5}, 0.3);
  for (const bool partial : {false, true}) {
    query.allow_partial = partial;
    const Path path = snapshot->plan(query);
    EXPECT_EQ(path.status, partial ? PathStatus::kPartial : PathStatus::kUnreachable);
    EXPECT_THAT(path.blockers.door_ids, ElementsAre("gate"));
    EXPECT_THAT(path.blockers.zone_ids, ElementsAre("moat"));
  }
  query.profile.keys = {"key"};
  EXPECT_THAT(snapshot->plan(query).blockers.door_ids, IsEmpty());

  const Path in_the_moat = snapshot->plan(dry_query({4, 8}, {6.5, 8}, 0.1));
  EXPECT_EQ(in_the_moat.status, PathStatus::kGoalBlocked);
  EXPECT_THAT(in_the_moat.blockers.zone_ids, ElementsAre("moat"));

  const Path too_wide = snapshot->plan(dry_query({1.5, 3}, {8.5, 5}, 1.1));
  EXPECT_EQ(too_wide.status, PathStatus::kUnreachable);
  EXPECT_THAT(too_wide.blockers.door_ids, IsEmpty());
}

TEST(Enclosures, ADoorBehindALinkIsNamedToo) {
  const LevelSpec level = room({block(3, 0, 3.2, 10), block(7, 0, 7.2, 4), block(7, 6, 7.2, 10)});
  const Features features{{{"vault", {7.1, 4}, {7.1, 6}, DoorState::kLocked}},
                          {{"vent", {2, 2}, {5, 2}}}};
  const Path path = snapshot_of(level, {}, features)->plan({{1, 5}, {9, 5}, 0.3});
  EXPECT_EQ(path.status, PathStatus::kUnreachable);
  EXPECT_THAT(path.blockers.door_ids, ElementsAre("vault"));
}

}  // namespace
}  // namespace skulk::test
