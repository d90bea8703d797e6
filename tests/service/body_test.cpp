// What the API says of bodies, of names that match nothing, and of what blocks a way.

#include <array>
#include <cmath>

#include "tests/service/house.hpp"

namespace skulk::test {
namespace {

using Bodies = House;
using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;

/// The edge of the guard's view passes 0.497 below it.
const std::string kBesideTheView = "{x: 15.5 y: 4} ";

TEST_F(Bodies, AreSeenByTheirSightRadiusInEachCall) {
  const auto seen_with = [&](const std::string& sight_radius) {
    const std::string disc = kBesideTheView + "sight_radius: " + sight_radius;
    const std::string walk = "query {radius: 0.25 stealth_weight: 0 goal {x: 15.5 y: 6} start ";
    return std::array{probe("radius: 1 watchers " + disc).watchers().visibility() > 0,
                      call(&Stub::GetVisibility, "points " + disc).points().at(0).visibility() > 0,
                      call(&Stub::PlanPath, walk + disc + "}").path().exposure() > 0};
  };
  EXPECT_THAT(seen_with("0"), Each(false));
  EXPECT_THAT(seen_with("0.49"), Each(false));
  EXPECT_THAT(seen_with("0.51"), Each(true));
}

TEST_F(Bodies, OfObserversAreKeptClearOf) {
  call(&Stub::UpdateObservers, "changes {set {id: 'ox' position {x: 14 y: 2} radius: 1}}");

  const v1::Path path = across();
  for (const v1::Point& point : path.points()) {
    EXPECT_GE(std::hypot(point.x() - 14, point.y() - 2), 1.25 - 1e-3);
  }
  EXPECT_GT(path.length(), 14.2);
  EXPECT_EQ(call(&Stub::ListObservers).observers().at(1).radius(), 1);
}

TEST_F(Bodies, AndMarginsAreChecked) {
  const auto error_of = [&](const std::string& fields) {
    return call(&Stub::PlanPaths, "queries {" + kAcross + fields + "}").paths().at(0).error();
  };
  for (const char* fields : {"sight_radius: -1", "sight_radius: nan"}) {
    EXPECT_THAT(error_of(fields), HasSubstr("sight_radius")) << fields;
  }
  for (const char* fields :
       {"time_margin: 1", "time_margin: -1 speed: 1", "time_margin: 61 speed: 1"}) {
    EXPECT_THAT(error_of(fields), HasSubstr("time_margin")) << fields;
  }
}

using Names = House;

TEST_F(Names, ThatMatchNothingAreWarnedOfInEachReply) {
  const std::string misspelt = " hide_from {teams: ['red', 'rde']} ";
  const auto warns = ElementsAre(AllOf(HasSubstr("hide_from.teams"), HasSubstr("'rde'")));

  EXPECT_THAT(across(misspelt).warnings(), warns);
  EXPECT_THAT(probe("watchers {x: 3 y: 3}" + misspelt).warnings(), warns);
  EXPECT_THAT(call(&Stub::GetVisibility, "points {}" + misspelt).warnings(), warns);
  EXPECT_THAT(
      call(&Stub::UpdateCrowd,
           "changes {set_agents {id: 'a' position {x: 3 y: 3} max_speed: 1" + misspelt + "}}")
          .warnings(),
      warns);
  EXPECT_THAT(across("hide_from {observer_ids: 'gaurd'} filter {exclude_tags: 'mian'}").warnings(),
              ElementsAre(HasSubstr("'gaurd'"), HasSubstr("'mian'")));
  EXPECT_THAT(across("hide_from {teams: 'red' observer_ids: 'guard'} filter {exclude_tags: 'main'}")
                  .warnings(),
              IsEmpty());
}

TEST_F(Names, OfEnemiesAreMatchedAgainstTheWholeCrowd) {
  const auto warnings_for = [&](const std::string& enemies) {
    return call(&Stub::UpdateCrowd,
                "changes {set_teams {id: 'red' enemies: '" + enemies +
                    "'} set_bodies {id: 'b' team: 'thieves' radius: 1 position {x: 3 y: 3}}}")
        .warnings();
  };
  EXPECT_THAT(warnings_for("theives"), ElementsAre(HasSubstr("'theives'")));
  EXPECT_THAT(warnings_for("thieves"), IsEmpty());
}

TEST_F(Names, OfWhatBlocksTheWayAreGiven) {
  change(R"(switch_doors {id: "south" state: DOOR_STATE_LOCKED}
            switch_doors {id: "north" state: DOOR_STATE_LOCKED}
            set_zones {id: "moat" tags: "wet" outline: [{x: 13}, {x: 14}, {x: 14 y: 10}, {x: 13 y: 10}]})");

  const v1::Path path = across("filter {exclude_tags: 'wet'}");
  EXPECT_EQ(path.status(), v1::PATH_STATUS_UNREACHABLE);
  EXPECT_THAT(path.blocking_door_ids(), ElementsAre("south"));
  EXPECT_THAT(path.blocking_zone_ids(), ElementsAre("moat"));
  EXPECT_THAT(across().blocking_zone_ids(), IsEmpty());
}

}  // namespace
}  // namespace skulk::test
