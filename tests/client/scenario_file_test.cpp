#include "client/levels/scenario_file.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>

#include "client/levels/file.hpp"
#include "tests/client/room.hpp"
#include "tests/client/scratch.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

class ScenarioFile : public testing::Test {
 protected:
  v1::Scenario read(const std::string& text) {
    return read_scenario(scratch.write("a.json", text));
  }

  /// The message after the file's name.
  std::string refusal(const std::string& text) {
    try {
      return "accepted " + read(text).ShortDebugString();
    } catch (const BadInput& error) {
      return replaced(error.what(), scratch.path("a.json") + ": ", "");
    }
  }

  std::string refusal(const std::string& from, const std::string& to) {
    return refusal(replaced(kRoom, from, to));
  }

  Scratch scratch;
};

TEST_F(ScenarioFile, KeepsZeroApartFromUnset) {
  const v1::Scenario scenario = read(kRoom);

  EXPECT_EQ(scenario.environment().obstacles(0).outline(1).x(), 6);
  EXPECT_TRUE(scenario.queries(0).has_stealth_weight());
  EXPECT_FALSE(scenario.queries(1).has_stealth_weight());
}

TEST_F(ScenarioFile, ReadsTheSameHoweverItWasSaved) {
  for (const std::string& text : {
           kByteOrderMark + kRoom,
           replaced(kRoom, "\n", "\r\n"),
           replaced(kRoom, "\n", "\r"),
           replaced(kRoom, "\n", " \n\n\t"),
           replaced(kRoom, "\n", " // a \"note\", {\r\n"),
           "/* two\nlines */" + kRoom + "\n// the end",
           replaced(kRoom, "FALLOFF_NONE", "falloff_none"),
           replaced(kRoom, "\"FALLOFF_NONE\"", "1"),
           replaced(kRoom, "stealth_weight", "stealthWeight"),
           replaced(kRoom, "0.5", "\"0.5\""),
           replaced(kRoom, "0.5", "5E-1, \"budget\": null"),
       }) {
    EXPECT_EQ(read(text).DebugString(), read(kRoom).DebugString()) << text;
  }
}

TEST_F(ScenarioFile, LeavesTextThatLooksLikeACommentAlone) {
  const std::string id = "Zoë // /* 衛兵 */";
  EXPECT_EQ(read(replaced(kRoom, "guard", id)).observers(0).id(), id);
}

TEST_F(ScenarioFile, NamesTheLineOfBadSyntax) {
  const std::string no_comma = replaced(kRoom, "\"room\",", "\"room\"");
  EXPECT_THAT(refusal(no_comma), StartsWith("line 4: "));
  EXPECT_THAT(refusal(kByteOrderMark + replaced(no_comma, "\n", "\r\n")), StartsWith("line 4: "));
  EXPECT_THAT(refusal("/*\n\n*/\n" + no_comma), StartsWith("line 7: "));
  EXPECT_THAT(refusal("\"room\",", "\"room,"), StartsWith("line 3: "));
  EXPECT_THAT(refusal("\"room\"", "'room'"), StartsWith("line 3: "));
  EXPECT_THAT(refusal("guard", "gard\xE9"), StartsWith("line 9: "));
  EXPECT_THAT(refusal("0.5}", "0.5},"), StartsWith("line 13: "));
  EXPECT_THAT(refusal("0.5", "NaN"), StartsWith("line 12: "));
  EXPECT_THAT(refusal("0.5", "1e999"), StartsWith("line 12: "));
  EXPECT_THAT(refusal(kRoom + "\n{}"), StartsWith("line 15: "));
}

TEST_F(ScenarioFile, RefusesAFileCutOffAnywhere) {
  EXPECT_EQ(refusal(""), "is empty");
  for (std::size_t size = 1; size < kRoom.size(); ++size) {
    EXPECT_THAT(refusal(kRoom.substr(0, size)), StartsWith("line ")) << size;
  }
}

TEST_F(ScenarioFile, NamesAnUnknownFieldAndTheKnownOnes) {
  EXPECT_THAT(refusal("\"radius\"", "\"Radius\""),
              StartsWith("queries[1]: unknown field \"Radius\"; the fields are start, goal, rad"));
  EXPECT_THAT(refusal("\"x\": 6, \"y\": 6", "\"x\": 6, \"z\": 6"),
              StartsWith("environment.obstacles[0].outline[2]: unknown field \"z\""));
  EXPECT_THAT(refusal("\"observers\"", "\"guards\""), StartsWith("unknown field \"guards\""));
}

TEST_F(ScenarioFile, RefusesAFieldGivenTwiceUnderEitherName) {
  EXPECT_EQ(refusal("0.5", "0.5, \"radius\": 1"), "queries[1].radius: is given twice");
  EXPECT_EQ(refusal("\"queries\"", "\"observers\": [], \"queries\""), "observers: is given twice");
  EXPECT_EQ(refusal("\"stealth_weight\"", "\"stealthWeight\": 1, \"stealth_weight\""),
            "queries[0].stealth_weight: is given twice");
}

TEST_F(ScenarioFile, NamesAValueOfTheWrongType) {
  EXPECT_EQ(refusal("0.5", "true"), "queries[1].radius: needs a number, has true or false");
  EXPECT_EQ(refusal("\"room\"", "7"), "environment.id: needs text in quotes, has a number");
  EXPECT_EQ(refusal("{\"x\": 6, \"y\": 4}", "[6, 4]"),
            "environment.obstacles[0].outline[1]: needs an object {...}, has a list [...]");
  EXPECT_EQ(refusal("{\"x\": 6, \"y\": 4}", "null"),
            "environment.obstacles[0].outline[1]: needs an object {...}, has null");
  EXPECT_EQ(refusal("\"x\": 7", "\"x\": null"), "queries[1].start.x: needs a number, has null");
  EXPECT_THAT(refusal("0.5", "\"0,5\""), StartsWith("queries[1].radius: "));
  EXPECT_THAT(refusal("0.5", "0.5, \"budget\": {\"max_expansions\": -1}"),
              StartsWith("queries[1].budget.max_expansions: "));
  EXPECT_THAT(refusal("FALLOFF_NONE", "soft"),
              StartsWith("observers[0].falloff: \"soft\" is not one of FALLOFF_"));
}

TEST_F(ScenarioFile, RefusesJsonThatIsNoScenario) {
  EXPECT_EQ(refusal("{}"), "environment: is required");
  EXPECT_EQ(refusal("null"), "needs an object {...}, has null");
  EXPECT_EQ(refusal(std::string(1'000'000, '[')), "needs an object {...}, has a list [...]");
}

TEST_F(ScenarioFile, SaysWhyAFileCannotBeRead) {
  EXPECT_THAT([&] { return read_scenario(scratch.path("gone.json")); },
              ThrowsMessage<BadInput>(HasSubstr("gone.json: No such file")));
  EXPECT_THAT([&] { return read_scenario(scratch.path()); },
              ThrowsMessage<BadInput>(HasSubstr("is a directory")));
  std::filesystem::resize_file(scratch.write("huge.json", ""), kMaxFileBytes + 1);
  EXPECT_THAT([&] { return read_scenario(scratch.path("huge.json")); },
              ThrowsMessage<BadInput>(HasSubstr("limit of 256 MiB")));
}

TEST_F(ScenarioFile, ReadsBackExactlyWhatItWrote) {
  v1::Scenario scenario = read(kRoom);
  scenario.mutable_observers(0)->set_id("\"Zoë\"\n\\");
  scenario.mutable_observers(0)->mutable_position()->set_x(1e6 + 1.0 / 3);

  write_scenario(scratch.path("b.json"), scenario);

  EXPECT_EQ(read_scenario(scratch.path("b.json")).DebugString(), scenario.DebugString());
}

TEST_F(ScenarioFile, WritesThroughALink) {
  std::filesystem::create_symlink(scratch.write("real.json", "old"), scratch.path("link.json"));

  write_scenario(scratch.path("link.json"), read(kRoom));

  EXPECT_EQ(read_scenario(scratch.path("real.json")).environment().id(), "room");
}

TEST_F(ScenarioFile, KeepsTheOldFileWhenAWriteFailsHalfway) {
  const v1::Scenario scenario = read(kRoom);
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{100, before.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);

  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THROW(write_scenario(scratch.path("a.json"), scenario), std::system_error);
  setrlimit(RLIMIT_FSIZE, &before);

  EXPECT_EQ(read_file(scratch.path("a.json")), kRoom);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.path()), {}), 1);
}

TEST(ParseJson, RefusesTwoQuestionsInOneProbe) {
  EXPECT_THAT([] { from_json<v1::Scenario>(R"({"probes": [{"clearance": {}, "watchers": {}}]})"); },
              testing::ThrowsMessage<BadJson>(testing::StrEq(
                  "probes[0].watchers: only one question may be given, and clearance is")));
}

}  // namespace
}  // namespace skulk::test
