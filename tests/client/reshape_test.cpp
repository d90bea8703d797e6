#include <algorithm>
#include <random>
#include <set>
#include <sstream>

#include "client/levels/json.hpp"
#include "server/engine/geometry/segment.hpp"
#include "tests/client/imported.hpp"

namespace skulk::test {
namespace {

namespace pb = google::protobuf;

/// Gives every real number the value 1, and every list of messages one item. A tree gets no nodes.
void fill_with_ones(pb::Message& message) {
  const pb::Reflection& fields = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const pb::FieldDescriptor* field = message.GetDescriptor()->field(i);
    if (field->message_type() == v1::Node::descriptor()) continue;
    if (field->message_type() != nullptr) {
      fill_with_ones(field->is_repeated() ? *fields.AddMessage(&message, field)
                                          : *fields.MutableMessage(&message, field));
    } else if (field->type() == pb::FieldDescriptor::TYPE_DOUBLE) {
      fields.SetDouble(&message, field, 1);
    }
  }
}

class Scale : public Importing {
 protected:
  Scale() : Importing("a.json") { options.scale = 3; }

  /// The names of the fields that are still 1 once scaled.
  std::set<std::string> unscaled(const v1::Scenario& scenario) {
    std::set<std::string> names;
    std::istringstream lines(read(to_json(scenario)).DebugString());
    for (std::string line; std::getline(lines, line);) {
      if (!line.ends_with(": 1")) continue;
      const std::size_t start = line.find_first_not_of(' ');
      names.insert(line.substr(start, line.find(':') - start));
    }
    return names;
  }
};

TEST_F(Scale, LeavesOnlyWhatHasNoLength) {
  v1::Scenario scenario;
  fill_with_ones(scenario);
  fill_with_ones(*scenario.add_probes()->mutable_random_point());
  fill_with_ones(*scenario.add_tactics()->mutable_hide());
  fill_with_ones(*scenario.add_tactics()->mutable_vantage());
  v1::Agent& agent = *scenario.mutable_agents(0);
  fill_with_ones(*agent.add_steering()->mutable_arrive());
  fill_with_ones(*agent.add_steering()->mutable_flock());
  fill_with_ones(*agent.add_steering()->mutable_wander());
  scenario.add_bodies()->set_radius(1);
  fill_with_ones(*scenario.add_trees()->mutable_root());
  fill_with_ones(*scenario.add_trees()->mutable_root()->mutable_enemy_within());
  fill_with_ones(*scenario.add_trees()->mutable_root()->mutable_exposure_ahead());
  fill_with_ones(*scenario.add_trees()->mutable_root()->mutable_move());
  std::set<std::string> expected{
      "cost_factor", "factor", "fov_degrees", "heading_degrees", "intensity", "latitude",
      "longitude",   "margin", "max_seconds", "stealth_weight",  "time",      "visibility_factor"};
  expected.insert(
      {"high_density", "low_density", "pace", "refresh_seconds", "seconds", "strength", "weight"});
  expected.insert({"degrees_per_second", "depart_time", "from_degrees", "horizon_seconds",
                   "latest_arrival", "pause_seconds", "start_time", "to_degrees",
                   "turn_degrees_per_second", "widening_degrees_per_second"});
  expected.insert({"max_overlap", "max_stretch", "stay_seconds", "time_margin"});
  expected.insert({"above", "bold", "cautious", "detect_seconds", "fade_seconds", "lose_seconds",
                   "risk_loving", "search_seconds", "suspicious_at"});
  EXPECT_EQ(unscaled(scenario), expected);

  scenario.mutable_environment()->mutable_zones(0)->add_tags("");
  expected.insert("extra");
  EXPECT_EQ(unscaled(scenario), expected) << "a zone's price has no unit";
}

TEST_F(Scale, RefusesAPriceThatIsALengthForADoorButNotForAZone) {
  EXPECT_THAT(
      refusal(R"({"environment": {"doors": [{"tags": ["main"]}], "zones": [{"tags": ["main"]}]},
                          "queries": [{"filter": {"prices": [{"tag": "main", "extra": 10}]}}]})"),
      testing::HasSubstr("cannot scale the `extra` price of the tag 'main'"));
}

TEST_F(Scale, TellsAMarginOfLengthFromOneOfCost) {
  const v1::Scenario scenario = read(R"({"environment": {}, "tactics": [{"hide": {"margin": 1}}],
                                         "queries": [{"previous": {"margin": 1}}]})");
  EXPECT_EQ(scenario.tactics(0).hide().margin(), 3);
  EXPECT_EQ(scenario.queries(0).previous().margin(), 1);
}

TEST_F(Scale, MultipliesWhatIsGivenAndSetsNothingElse) {
  const v1::Scenario scenario = read(R"({"environment": {}, "observers": [{"range": 2}, {}]})");
  EXPECT_EQ(scenario.observers(0).range(), 6);
  EXPECT_EQ(scenario.observers(1).DebugString(), "");
}

std::vector<Segment> sides_of(const v1::Environment& level) {
  std::vector<Segment> sides;
  for (const Outline& ring : rings_of(level)) {
    for (int i = 0; i < ring.size(); ++i) {
      const v1::Point& next = ring[(i + 1) % ring.size()];
      sides.push_back({{ring[i].x(), ring[i].y()}, {next.x(), next.y()}});
    }
  }
  return sides;
}

/// The corners that lie on the bounds, or on more sides than their own two.
std::set<std::pair<double, double>> contacts(const std::vector<Segment>& sides, double size) {
  std::set<std::pair<double, double>> found;
  for (const auto& [at, next] : sides) {
    const auto under = [at = at](const Segment& line) { return line.squared_distance(at) < 1e-18; };
    if (std::min(at.x, at.y) == 0 || std::max(at.x, at.y) == size ||
        std::ranges::count_if(sides, under) > 2) {
      found.emplace(at.x, at.y);
    }
  }
  return found;
}

/// For each pair of rings, whether the second lies in the first.
std::vector<bool> nesting(const v1::Environment& level) {
  std::vector<bool> inside;
  const std::vector<Outline> rings = rings_of(level);
  for (const Outline& outer : rings) {
    for (const Outline& inner : rings) {
      // Just left of the middle of a side: in its own obstacle, and off every other side.
      const Vec2 a{inner[0].x(), inner[0].y()};
      const Vec2 b{inner[1].x(), inner[1].y()};
      const Vec2 at = lerp(a, b, 0.499) + left_of(b - a) * 1e-6;
      inside.push_back(encloses(outer, at.x, at.y));
    }
  }
  return inside;
}

class Simplify : public Importing {
 protected:
  Simplify() : Importing("a.txt") {}

  static constexpr int kSide = 16;

  template <class Sign>
  static std::string drawn(const Sign& sign) {
    std::string text;
    for (int y = 0; y < kSide; ++y, text += '\n') {
      for (int x = 0; x < kSide; ++x) text += sign(x, y);
    }
    return text;
  }

  v1::Environment simplified(const std::string& text, double tolerance,
                             const std::string& name = "") {
    options.simplify = tolerance;
    return load(text, name);
  }
};

TEST_F(Simplify, MakesAStaircaseASlope) {
  const std::string stairs = drawn([](int x, int y) { return x <= y ? '#' : '.'; });
  EXPECT_EQ(sides_of(simplified(stairs, 0.7)).size(), 2 * kSide + 2);
  EXPECT_LE(sides_of(simplified(stairs, 0.75)).size(), 6);
}

TEST_F(Simplify, KeepsEveryContactAndMakesNone) {
  std::size_t points_before = 0;
  std::size_t points_after = 0;
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    const std::string text =
        drawn([&](int, int) { return random() % 100 < 25 + seed ? '#' : '.'; });
    const double tolerance = 0.5 + seed % 5;
    const v1::Environment exact = simplified(text, 0);
    const v1::Environment rough = simplified(text, tolerance);
    const std::vector<Segment> before = sides_of(exact);
    const std::vector<Segment> after = sides_of(rough);

    EXPECT_EQ(contacts(after, kSide), contacts(before, kSide));
    EXPECT_EQ(nesting(rough), nesting(exact));
    for (const Segment& line : after) {
      ASSERT_TRUE(std::ranges::none_of(after, [&](const Segment& other) {
        return line.crosses(other) || (line.from == other.to && line.to == other.from);
      }));
    }
    for (const Segment& line : before) {
      ASSERT_TRUE(std::ranges::any_of(after, [&](const Segment& other) {
        return other.squared_distance(line.from) <= squared(tolerance) + 1e-12;
      }));
    }
    points_before += before.size();
    points_after += after.size();
  }
  EXPECT_LT(points_after, 0.85 * points_before);
}

TEST_F(Simplify, KeepsTheCornersThatSomethingElseNeeds) {
  // A house whose ridge at (5, 6) is within the tolerance, and one thing more.
  const auto corners = [&](const std::string& in_level, const std::string& in_scenario = "") {
    const std::string text = R"({"environment": {"bounds": {"max": {"x": 10, "y": 10}},
        "obstacles": [{"outline": [{"x": 1, "y": 1}, {"x": 9, "y": 1}, {"x": 9, "y": 5},
                                   {"x": 5, "y": 6}, {"x": 1, "y": 5}]})" +
                             in_level + "]}" + in_scenario + "}";
    return simplified(text, 1.5, "a.json").obstacles(0).outline_size();
  };
  EXPECT_EQ(corners(""), 4);
  EXPECT_EQ(corners(R"(, {"box": {"min": {"x": 4, "y": 7}, "max": {"x": 6, "y": 10}}})"), 4);
  EXPECT_EQ(corners(R"(, {"box": {"min": {"x": 4, "y": 5.5}, "max": {"x": 6, "y": 10}}})"), 5);
  EXPECT_EQ(corners(R"(, {"disc": {"radius": 1}, "position": {"x": 5, "y": 6.9}})"), 5);
  EXPECT_EQ(corners(R"(], "doors": [{"from": {"x": 5, "y": 6}, "to": {"x": 5, "y": 10}})"), 5);
  EXPECT_EQ(corners(R"(], "links": [{"from": {"x": 5, "y": 5.5}})"), 5);
  EXPECT_EQ(corners("", R"(, "observers": [{"position": {"x": 5, "y": 5.5}}])"), 5);
  EXPECT_EQ(corners("", R"(, "queries": [{"goal": {"x": 5, "y": 5.5}}])"), 5);
  EXPECT_EQ(corners("", R"(, "agents": [{"position": {"x": 5, "y": 5.5}}])"), 5);
  EXPECT_EQ(corners("", R"(, "agents": [{"steering": [{"seek": {"point": {"x": 5, "y": 5.5}}}]}])"),
            5);
  EXPECT_EQ(corners("", R"(, "fields": [{"goals": [{"x": 5, "y": 5.5}]}])"), 5);
  EXPECT_EQ(corners("", R"(, "bodies": [{"position": {"x": 5, "y": 5.5}}])"), 5);
  EXPECT_EQ(corners("", R"(, "bodies": [{"size": {"x": 5, "y": 5.5}}])"), 4);
}

}  // namespace
}  // namespace skulk::test
