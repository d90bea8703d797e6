#include <fmt/format.h>

#include "client/levels/file.hpp"
#include "tests/viewer/viewing.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Editing = Viewing;

TEST_F(Editing, AGuardDraggedOntoThePathChangesItAndIsSavedSo) {
  ASSERT_NO_FATAL_FAILURE(open({yard}));
  ASSERT_TRUE(says(HasSubstr("yard - " + kStraightPath)));
  ASSERT_TRUE(shows(at(17, 15), draw::kPathBlue));

  // It follows while the button is still held.
  screen.move(at(5, 25));
  screen.xdotool({"mousedown", "1"});
  screen.move(at(14, 15));
  ASSERT_TRUE(says(testing::AllOf(HasSubstr("yard* - length"), Not(HasSubstr(kStraightPath)))));
  screen.xdotool({"mouseup", "1"});
  EXPECT_TRUE(shows(at(17, 15.5), draw::kFullSight));
  EXPECT_TRUE(shows(at(8, 25), draw::kFloor));

  const v1::Scenario saved = save();
  ASSERT_EQ(saved.observers_size(), 1);
  EXPECT_THAT(saved.observers(0).position(), LiesAt(14, 15));
  const v1::Path path = reply<v1::PlanPathsResponse>(skulk({"plan", out, "--json"})).paths().at(0);
  EXPECT_GT(path.length(), 34.5);
  EXPECT_LT(path.exposure(), 0.1);  // A cell of the map; the straight way has 5.
  const std::string figures =
      fmt::format("length {:.2f}, exposure {:.2f}", path.length(), path.exposure());
  EXPECT_TRUE(says(HasSubstr("yard - " + figures)));

  screen.move(kAside);
  screen.key("Escape");
  ASSERT_TRUE(shows(at(14.45, 15.2), draw::kFullSight));  // It is no longer selected.
  std::size_t picture = 0;
  ASSERT_TRUE(eventually([&] {
    const std::size_t before = std::exchange(picture, map_digest());
    return picture == before;
  }));
  const std::string bytes = read_file(out);
  quit();

  ASSERT_NO_FATAL_FAILURE(open({scratch.write("again.json", bytes)}));
  EXPECT_TRUE(says(HasSubstr(figures)));
  EXPECT_TRUE(eventually([&] { return map_digest() == picture; }));
  std::ignore = save();
  EXPECT_EQ(read_file(out), bytes);
}

TEST_F(Editing, WhatIsNotTouchedIsSavedAsItWasWritten) {
  viewer.emplace(command({ONE_OF_EVERYTHING, "--out", out, "--seconds", "2"}));
  ASSERT_TRUE(says(HasSubstr("length")));
  screen.move(kAside);
  EXPECT_EQ(save().DebugString(), read_scenario(ONE_OF_EVERYTHING).DebugString());
}

TEST_F(Editing, TheEndsAreDraggedAndAConeIsTurnedByItsKnob) {
  ASSERT_NO_FATAL_FAILURE(open({yard}));
  ASSERT_TRUE(says(HasSubstr(kStraightPath)));
  screen.drag(at(3, 15), at(4, 3));
  screen.drag(at(37, 15), at(16, 8));
  EXPECT_TRUE(says(HasSubstr("length 13.00")));
  screen.drag(at(6.6, 25), at(5, 18));
  EXPECT_TRUE(shows(at(5, 21), draw::kFullSight));

  const v1::Scenario saved = save();
  EXPECT_THAT(saved.queries(0).start(), LiesAt(4, 3));
  EXPECT_THAT(saved.queries(0).goal(), LiesAt(16, 8));
  EXPECT_NEAR(std::remainder(saved.observers(0).heading_degrees(), 360), -90, 1e-9);
}

TEST_F(Editing, ADoorShutsAndLocksAtAClick) {
  ASSERT_NO_FATAL_FAILURE(open({yard}));
  screen.click(at(30, 14));
  EXPECT_EQ(save().environment().doors(0).state(), v1::DOOR_STATE_SHUT);
  screen.xdotool({"keydown", "shift"});
  screen.click(at(30, 14));
  screen.xdotool({"keyup", "shift"});
  ASSERT_TRUE(says(HasSubstr("unreachable")));
  screen.click(at(30, 14));
  EXPECT_TRUE(says(HasSubstr(kStraightPath)));
}

TEST_F(Editing, ObstaclesAreDrawnMovedRemovedAndBroughtBack) {
  ASSERT_NO_FATAL_FAILURE(open({yard}));
  screen.key("5");
  screen.drag(at(10, 12), at(12, 18));
  ASSERT_TRUE(shows(at(11, 17), draw::kWallGrey));
  EXPECT_TRUE(says(Not(HasSubstr(kStraightPath))));
  screen.key("6");
  for (const Pixel corner : {at(20, 22), at(26, 22), at(23, 27)}) screen.click(corner);
  screen.key("Return");
  ASSERT_TRUE(shows(at(23, 24), draw::kWallGrey));
  EXPECT_THAT(save().environment().obstacles(3).outline(),
              ElementsAre(LiesAt(20, 22), LiesAt(26, 22), LiesAt(23, 27)));

  screen.key("1");
  screen.click(at(11, 17));
  screen.drag(at(11, 17), at(11, 8));
  ASSERT_TRUE(shows(at(11, 4), draw::kWallGrey));
  EXPECT_TRUE(says(HasSubstr(kStraightPath)));
  screen.key("Delete");
  ASSERT_TRUE(shows(at(11, 4), draw::kFloor));
  screen.key("ctrl+z");
  ASSERT_TRUE(shows(at(11, 4), draw::kWallGrey));
  screen.key("ctrl+z");
  EXPECT_TRUE(shows(at(11, 17), draw::kWallGrey));
}

TEST_F(Editing, SlidersChangeTheQueryAndTheGuards) {
  ASSERT_NO_FATAL_FAILURE(open({yard}));
  ASSERT_TRUE(says(HasSubstr(kStraightPath)));
  screen.click({175, 420});            // The field of view.
  screen.drag({40, 442}, {200, 442});  // The range.
  ASSERT_TRUE(shows(at(2, 2), draw::kFullSight));
  screen.click({9, 256});    // The stealth weight.
  screen.click({175, 234});  // The radius.
  ASSERT_TRUE(eventually([&] { return save().queries(0).radius() > 1; }));

  const v1::Scenario saved = save();
  EXPECT_EQ(saved.observers(0).fov_degrees(), 360);
  EXPECT_FALSE(saved.observers(0).has_range());
  EXPECT_EQ(saved.queries(0).stealth_weight(), 0);
  EXPECT_EQ(saved.queries(0).radius(), 1.6);
}

TEST_F(Editing, ItDoesNotLeaveEditsBehindWithoutAsking) {
  ASSERT_NO_FATAL_FAILURE(open({yard}));
  screen.drag(at(3, 15), at(4, 3));
  ASSERT_TRUE(says(HasSubstr("yard*")));
  screen.key("ctrl+q");
  ASSERT_TRUE(eventually([&] { return screen.colour(at(19, 2)) != draw::kFloor.rgb; }));
  screen.xdotool({"keydown", "Escape"});
  ASSERT_TRUE(shows(at(19, 2), draw::kFloor));
  screen.xdotool({"keyup", "Escape", "key", "ctrl+s"});
  quit();
  EXPECT_THAT(read_scenario(out).queries(0).start(), LiesAt(4, 3));
}

TEST_F(Editing, ALevelsOwnFileIsNeverReplacedByAScenario) {
  const std::string map = "######\n#S  G#\n######\n";
  const std::string file = scratch.write("level.txt", map);
  screen.move(kAside);
  viewer.emplace(command({file, "--out", file}));
  ASSERT_TRUE(says(HasSubstr("level - ")));
  ASSERT_TRUE(says(Not(HasSubstr("opening"))));
  screen.key("ctrl+s");
  EXPECT_TRUE(shows({726, 8}, draw::kInk));  // The notice.
  EXPECT_EQ(read_file(file), map);
}

}  // namespace
}  // namespace skulk::test
