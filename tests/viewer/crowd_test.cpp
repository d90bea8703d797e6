#include <fmt/format.h>

#include "tests/viewer/viewing.hpp"

namespace skulk::test {
namespace {

constexpr draw::Colour kAgentColour = draw::kTeamColours[0];

class Herding : public Viewing {
 protected:
  /// The yard with agents of radius 1 at these places.
  [[nodiscard]] std::string with_agents(
      const std::vector<std::pair<double, double>>& places) const {
    std::vector<std::string> agents;
    agents.reserve(places.size());
    for (const auto& [x, y] : places) {
      agents.push_back(fmt::format(
          R"({{"id": "a{}", "position": {{"x": {}, "y": {}}}, "radius": 1, "max_speed": 12}})",
          agents.size(), x, y));
    }
    const std::string list = fmt::format(R"("agents": [{}], "queries")", fmt::join(agents, ","));
    return scratch.write("crowd.json", replaced(kYard, R"("queries")", list));
  }

  /// Whether an agent reaches into the stretch between two places.
  [[nodiscard]] bool is_taken(Pixel from, Pixel to) const {
    constexpr int kSamples = 60;
    for (int i = 0; i <= kSamples; ++i) {
      const Pixel pixel{from.x + (to.x - from.x) * i / kSamples,
                        from.y + (to.y - from.y) * i / kSamples};
      if (screen.colour(pixel) == kAgentColour.rgb) return true;
    }
    return false;
  }
};

TEST_F(Herding, AGroupIsSpawnedSelectedAndSent) {
  ASSERT_NO_FATAL_FAILURE(open({with_agents({{5, 5}, {20, 25}})}));
  screen.key("7");
  screen.click(at(9, 5));
  ASSERT_TRUE(eventually([&] { return screen.colour(at(9, 5)) != draw::kFloor.rgb; }));
  screen.key("2");
  screen.drag(at(2, 2), at(12, 8));
  screen.click(at(22, 6), kRightButton);
  screen.key("Escape");
  screen.move(kAside);

  const v1::Scenario saved = save();
  ASSERT_EQ(saved.agents_size(), 3);
  EXPECT_THAT(saved.agents(0).goal(), LiesAt(22, 6));
  EXPECT_FALSE(saved.agents(1).has_goal());
  EXPECT_THAT(saved.agents(2).position(), LiesAt(9, 5));
  EXPECT_THAT(saved.agents(2).goal(), LiesAt(22, 6));

  ASSERT_TRUE(is_taken(at(3, 5), at(7, 5)));
  screen.key("space");
  EXPECT_TRUE(eventually([&] { return is_taken(at(20, 6), at(24, 6)); }));
  EXPECT_TRUE(eventually([&] { return !is_taken(at(3, 5), at(11, 5)); }));
  screen.key("space");
  screen.key("ctrl+r");
  EXPECT_TRUE(eventually([&] { return is_taken(at(3, 5), at(7, 5)); }));
}

TEST_F(Herding, ADraggedBoxPushesAgentsAside) {
  ASSERT_NO_FATAL_FAILURE(open({with_agents({{15, 7}}), "--play"}));
  ASSERT_TRUE(shows(at(15, 7), kAgentColour));
  screen.key("9");
  screen.drag(at(8, 7), at(14.5, 7.3));
  screen.move(kAside);
  EXPECT_TRUE(eventually(
      [&] { return is_taken(at(11, 5), at(19, 5)) || is_taken(at(17.3, 4), at(17.3, 10)); }));
  const v1::Scenario saved = save();
  ASSERT_EQ(saved.bodies_size(), 1);
  EXPECT_TRUE(saved.bodies(0).has_size());
  EXPECT_THAT(saved.bodies(0).position(), LiesAt(14.5, 7.3));
}

TEST_F(Herding, TheArrowKeysDriveAnAgentAndTheCameraFollows) {
  ASSERT_NO_FATAL_FAILURE(open({with_agents({{15, 7}})}));
  ASSERT_TRUE(shows(at(15, 7), kAgentColour));
  screen.click(at(15, 7));
  screen.move(kAside);
  screen.xdotool({"keydown", "Right"});
  ASSERT_TRUE(shows(at(15, 7), draw::kFloor));
  // It ends up against the wall, which then lies just right of the middle of the map.
  screen.key("f");
  EXPECT_TRUE(shows({726 + 30, 395}, draw::kWallGrey));
  screen.xdotool({"keyup", "Right"});
  EXPECT_EQ(save().agents(0).steering_size(), 0);
}

TEST_F(Herding, TheDrawCallsDoNotGrowWithTheCrowd) {
  const auto draw_calls = [&](int side) {
    std::vector<std::pair<double, double>> places;
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column)
        places.emplace_back(2 + 0.5 * column, 2 + 0.5 * row);
    }
    const std::string log =
        Process(command({with_agents(places), "--screenshot", scratch.path("a.png")})).finish().err;
    return log.substr(log.find("drew the map with"));
  };
  EXPECT_EQ(draw_calls(2), draw_calls(50));
}

}  // namespace
}  // namespace skulk::test
