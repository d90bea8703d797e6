#include <algorithm>

#include "client/levels/file.hpp"
#include "skulk/v1/visibility.pb.h"
#include "tests/e2e/drawing.hpp"

namespace skulk::test {
namespace {

using testing::ContainsRegex;
using Visibility = WithRoom;
using ImportCommand = WithRoom;
using Image = Drawing;

/// Two rooms that meet only at the point (2, 2).
const std::string kPinch =
    "type octile\r\nheight 4\r\nwidth 4\r\nmap\r\n"
    "..@@\r\n"
    "..@@\r\n"
    "@@..\r\n"
    "@@..";

TEST_F(Visibility, SaysWhoSeesEachPoint) {
  EXPECT_THAT(skulk({"visibility", "--at", "2,5", "--at", "9,5", room}).out,
              ContainsRegex("\n2,5 +1 +guard \\(1\\)\n9,5 +0 +no one\n"));
}

TEST_F(Visibility, PrintsTheWholeMapFromEitherBackend) {
  const std::string coarse =
      scratch.write("coarse.json", replaced(kRoom, R"("room")", R"("room", "cell_size": 0.1)"));
  for (const std::string backend : {"cpu", "gl"}) {
    const auto map = reply<v1::GetVisibilityMapResponse>(
        skulk({"visibility", coarse, "--json", "--backend", backend}));

    ASSERT_EQ(map.tile().values_size(), 100 * 100);
    // The pillar and its shadow make a trapezium 6 long, with ends of 2 and 6.
    EXPECT_NEAR(std::ranges::count(map.tile().values(), 0.0F) * 0.01, 24, 0.5) << backend;
  }
  EXPECT_THAT(skulk({"visibility", coarse}).out, ContainsRegex("100 x 100 +0.1 +7[56]"));
}

TEST_F(ImportCommand, WritesAScenarioWhosePinchPointIsShut) {
  const std::string out = scratch.path("pinch.json");

  EXPECT_THAT(skulk({"import", scratch.write("Pinch.MAP", kPinch), "--out", out}),
              prints("pinch: from 0,0 to 4,4, 2 obstacles with 8 points"));

  EXPECT_THAT(skulk({"plan", out, "--from", "0.5,0.5", "--to", "1.5,1.5"}), prints("found"));
  EXPECT_THAT(skulk({"plan", out, "--from", "0.5,0.5", "--to", "3.5,3.5"}), prints("unreachable"));
}

TEST_F(ImportCommand, OverwritesNothingWhenItFails) {
  const std::string level = scratch.write("pinch.map", kPinch);
  const std::string cut = scratch.write("cut.map", kPinch.substr(0, kPinch.size() - 1));

  EXPECT_THAT(skulk({"import", cut, "--out", room}), fails(2, "cut.map: line 8"));
  EXPECT_THAT(skulk({"import", level, "--out", level}), fails(2, "overwrite"));
  for (const char* command : {"plan", "tactics", "visibility"}) {
    EXPECT_THAT(skulk({command, level, "--image", level}), fails(2, "overwrite"));
  }
  EXPECT_THAT(skulk({"plan", level, "--queries", room, "--image", room}), fails(2, "overwrite"));
  EXPECT_THAT(skulk({"import", level, "--out", scratch.path("no/such.json")}),
              fails(1, "cannot write"));
  EXPECT_EQ(read_file(room), kRoom);
  EXPECT_EQ(read_file(level), kPinch);
}

TEST_F(Image, ShowsWallsSightAndPathsWhereTheyAre) {
  ASSERT_NO_FATAL_FAILURE(draw("plan"));

  EXPECT_LT(at(5, 5).green, 100) << "the pillar is dark";
  EXPECT_GT(at(2, 8).red - at(2, 8).blue, 150) << "what is seen is orange";
  EXPECT_GT(at(9, 4).blue, 220) << "the shadow is pale";
  EXPECT_GT(at(7.5, 5).blue - at(7.5, 5).red, 150) << "an unseen stretch is blue";
  EXPECT_LT(at(3, 1.02).green, 60) << "a seen stretch is dark red";
  EXPECT_GT(at(3, 1.02).red, 120);
}

TEST_F(Image, PutsYDownwardsOnRequest) {
  ASSERT_NO_FATAL_FAILURE(draw("plan", {"--y-down"}));
  EXPECT_LT(at(3, 10 - 1.02).green, 60);
  EXPECT_GT(at(3, 1.02).green, 100);
}

TEST_F(Image, AddsTheAxisAndTheGraphOnRequest) {
  ASSERT_NO_FATAL_FAILURE(draw("visibility"));
  const int plain = at(8, 5).red;

  ASSERT_NO_FATAL_FAILURE(draw("visibility", {"--axis"}));
  EXPECT_LT(at(8, 5).red, plain - 50) << "halfway between the pillar and the east wall";
  ASSERT_NO_FATAL_FAILURE(draw("visibility", {"--graph"}));
  EXPECT_LT(at(8, 5).red, plain);
}

TEST_F(Image, ShowsPosedObstaclesDoorsLinksZonesAndPatrols) {
  scratch.write("room.json", R"({
    "environment": {
      "id": "room", "bounds": {"max": {"x": 10, "y": 10}},
      "obstacles": [{"box": {"max": {"x": 3, "y": 0.5}}, "position": {"x": 2, "y": 6},
                     "heading_degrees": 90},
                    {"disc": {"center": {"x": 8, "y": 8}, "radius": 1}}],
      "doors": [{"id": "a", "from": {"x": 5}, "to": {"x": 5, "y": 10}, "state": "DOOR_STATE_SHUT"}],
      "links": [{"id": "b", "from": {"x": 4, "y": 2}, "to": {"x": 6, "y": 2}}],
      "zones": [{"id": "c", "visibility_factor": 0,
                 "outline": [{"x": 7, "y": 3}, {"x": 9, "y": 3}, {"x": 9, "y": 6}]}]},
    "observers": [{"id": "d", "range": 0.1, "patrol": {"keyframes": [
      {"position": {"x": 1, "y": 4}}, {"time": 1, "position": {"x": 3, "y": 4}}]}}],
    "queries": [{"start": {"x": 1, "y": 2}, "goal": {"x": 9, "y": 2}}]})");
  ASSERT_NO_FATAL_FAILURE(draw("plan"));

  EXPECT_LT(at(1.75, 8.5).green, 100) << "the box is turned to the north";
  EXPECT_GT(at(4, 6.25).green, 220) << "and does not lie to the east";
  EXPECT_LT(at(8.6, 8.6).green, 100) << "the disc";
  EXPECT_GT(at(8.9, 8.9).green, 220) << "is round";
  EXPECT_GT(at(5, 8).blue - at(5, 8).green, 80) << "the door is purple";
  EXPECT_LT(at(8.8, 3.2).red, 210) << "the zone is dark";
  EXPECT_GT(at(3, 4).red - at(3, 4).blue, 80) << "a keyframe is brown";
  const auto gaps = [&](double from) {
    int count = 0;
    for (int i = 0; i < 60; ++i) count += at(from + 0.01 * i, 2).red > 150 ? 1 : 0;
    return count;
  };
  EXPECT_EQ(gaps(2), 0) << "what is walked is solid";
  EXPECT_GT(gaps(4.2), 5) << "and the link's leg is dotted";
}

TEST(Help, HasAnExampleOfEachCommand) {
  const Outcome overview = skulk({"--help"});
  for (Words command : std::vector<Words>{{"plan"},
                                          {"probe"},
                                          {"tactics"},
                                          {"visibility"},
                                          {"simulate"},
                                          {"import"},
                                          {"env", "create"},
                                          {"env", "list"},
                                          {"env", "get"},
                                          {"env", "change"},
                                          {"env", "delete"},
                                          {"doors", "list"},
                                          {"doors", "open"},
                                          {"doors", "shut"},
                                          {"doors", "lock"},
                                          {"observers", "list"},
                                          {"observers", "set"},
                                          {"observers", "remove"},
                                          {"crowd", "set"},
                                          {"crowd", "get"},
                                          {"crowd", "change"},
                                          {"crowd", "step"},
                                          {"crowd", "watch"},
                                          {"crowd", "remove"},
                                          {"crowd", "field"}}) {
    std::string example = "\n  skulk";
    for (const std::string& word : command) example += " " + word;
    command.emplace_back("--help");
    EXPECT_THAT(overview, prints(example));
    EXPECT_THAT(skulk(command), prints(example));
  }
}

}  // namespace
}  // namespace skulk::test
