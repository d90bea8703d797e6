#include <cmath>

#include "skulk/v1/path.pb.h"
#include "tests/e2e/outcomes.hpp"

namespace skulk::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using Plan = WithRoom;

const std::string kAcross = R"({"id": "a", "start": {"x": 1, "y": 1}, "goal": {"x": 4, "y": 1}})";

class PlanOnBackend : public WithRoom, public testing::WithParamInterface<std::string> {};

TEST_P(PlanOnBackend, AnswersAScenariosQueriesInOrder) {
  const auto response =
      reply<v1::PlanPathsResponse>(skulk({"plan", room, "--json", "--backend", GetParam()}));

  ASSERT_EQ(response.paths_size(), 2);
  EXPECT_EQ(response.paths(0).id(), "south");
  EXPECT_NEAR(response.paths(0).length(), 8, 1e-3);
  EXPECT_NEAR(response.paths(0).exposure(), 8, 1e-3);
  EXPECT_NEAR(response.paths(1).length(), 2, 1e-3);
  EXPECT_EQ(response.paths(1).exposure(), 0);
}

TEST_P(PlanOnBackend, PrintsTheSameThroughAServerAndOnOneThread) {
  const std::string paper = SCENARIOS "paper.json";
  const Outcome local = skulk({"plan", paper, "--json", "--backend", GetParam(), "--threads", "1"});

  const auto response = reply<v1::PlanPathsResponse>(local);
  ASSERT_EQ(response.paths_size(), 30);
  for (const v1::Path& path : response.paths()) EXPECT_EQ(path.status(), v1::PATH_STATUS_FOUND);
  EXPECT_TRUE(Daemon(GetParam()).skulk({"plan", paper, "--json"}).out == local.out);
}

TEST_P(PlanOnBackend, SendsTheHeistsThiefALongerAndDarkerWay) {
  const std::string heist = SCENARIOS "heist.json";
  const auto response =
      reply<v1::PlanPathsResponse>(skulk({"plan", heist, "--json", "--backend", GetParam()}));

  ASSERT_EQ(response.paths_size(), 2);
  const v1::Path& thief = response.paths(0);
  const v1::Path& tourist = response.paths(1);
  EXPECT_GT(thief.length(), tourist.length());
  EXPECT_LT(thief.exposure(), tourist.exposure() / 4);
}

INSTANTIATE_TEST_SUITE_P(, PlanOnBackend, testing::Values("cpu", "gl"),
                         [](const auto& test) { return test.param; });

TEST_F(Plan, PrintsATableByDefault) {
  const Outcome outcome = skulk({"plan", room});

  EXPECT_THAT(outcome.out, testing::StartsWith("QUERY "));
  EXPECT_THAT(outcome.out, ContainsRegex("south +found +8.00 +8.00 +8.00 +1.00 +guard\n"));
  EXPECT_THAT(outcome.out, ContainsRegex("shadow +found +2.00 +0.00 +2.00 +1.00 +no one\n"));
}

TEST_F(Plan, WritesProtoFieldNamesAndZeros) {
  EXPECT_THAT(skulk({"plan", room, "--json"}),
              AllOf(prints(R"({"paths":[{)"), prints("least_clearance"), prints("\"exposure\":0")));
}

TEST_F(Plan, CountsNoWayThereAsAnAnswer) {
  EXPECT_THAT(skulk({"plan", room, "--from", "1,1", "--to", "5,5"}), prints("goal blocked"));
  EXPECT_THAT(skulk({"plan", room, "--from", "-3,-4", "--to", "1,1"}), prints("start blocked"));
}

TEST_F(Plan, TakesAQueryFromFlags) {
  const auto path = [&](Words flags) {
    flags.insert(flags.begin(), {"plan", room, "--json", "--from", "2,5"});
    return reply<v1::PlanPathsResponse>(skulk(flags)).paths().at(0);
  };

  EXPECT_NEAR(path({"--to", "8,5", "--stealth-weight", "0"}).cost(), 2 + 2 * std::sqrt(5.0), 1e-3);
  EXPECT_GT(path({"--to", "8,5", "--radius", "0.5"}).least_clearance(), 0.49);
  EXPECT_GT(path({"--to", "8,5", "--preferred-clearance", "1", "--stealth-weight", "0"})
                .least_clearance(),
            0.5);
  EXPECT_TRUE(path({"--to", "4.5,5", "--snap", "1"}).goal_snapped());
  EXPECT_EQ(path({"--to", "4.5,5", "--partial"}).status(), v1::PATH_STATUS_PARTIAL);
}

TEST_F(Plan, EscapesDirectionCharactersAndNulInTablesAndErrors) {
  const std::string level =
      R"({"environment": {"id": "a", "bounds": {"min": {}, "max": {"x": 9, "y": 9}}},
    "queries": [{"id": "x\u202Ey", "start": {"x": 1, "y": 1}, "goal": {"x": 2, "y": 2}}],
    "observers": [])";
  EXPECT_THAT(skulk({"plan", scratch.write("a.json", level + "}")}), prints(R"("x\u202ey")"));
  const std::string twice =
      R"([{"id": "a\u0000\u202Eb", "position": {}}, {"id": "a\u0000\u202Eb", "position": {}}]})";
  EXPECT_THAT(skulk({"plan", scratch.write("b.json", replaced(level, "[]", twice))}),
              fails(2, R"(a\x00\u202eb)"));
}

TEST_F(Plan, KeepsControlCharactersOutOfTheTable) {
  const std::string file = scratch.write("odd.json", replaced(kRoom, "guard", R"({}\u001b\n%s)"));
  EXPECT_THAT(skulk({"plan", file}), prints(R"("{}\x1b\n%s")"));
}

TEST_F(Plan, AnswersEachPipedLineBeforeTheNextArrives) {
  Process process({SKULK, "plan", room, "--queries", "-"});

  for (const std::string id : {"\"first\"", "\"second\""}) {
    process.write(replaced(kAcross, "\"a\"", id) + "\n");
    const auto path = from_json<v1::Path>(process.read_line());
    EXPECT_EQ('"' + path.id() + '"', id);
    EXPECT_NEAR(path.length(), 3, 0.1);
  }
  EXPECT_EQ(process.finish().status, 0);
}

TEST_F(Plan, AnswersTheWholeLinesBeforeOneThatHasPartlyArrived) {
  Process process({SKULK, "plan", room, "--queries", "-"});

  process.write(kAcross + "\n" + kAcross + "\n" + kAcross + "\n" + kAcross.substr(0, 9));
  for (int line = 0; line < 3; ++line)
    EXPECT_EQ(from_json<v1::Path>(process.read_line()).id(), "a");
  process.write(kAcross.substr(9) + "\n");

  EXPECT_EQ(from_json<v1::Path>(process.read_line()).id(), "a");
  EXPECT_EQ(process.finish().status, 0);
}

TEST_F(Plan, AnswersManyLinesAsItDoesOneAtATime) {
  Process one_by_one({SKULK, "plan", room, "--queries", "-"});
  std::string lines;
  std::string replies;
  for (int i = 0; i < 150; ++i) {
    const std::string radius = i % 23 == 7 ? "-1" : i % 31 == 9 ? "" : std::to_string(i / 400.0);
    const std::string line = replaced(kAcross, "}}", "}, \"radius\": " + radius + "}") + "\n";
    one_by_one.write(line);
    lines += line;
    replies += to_json(from_json<v1::Path>(one_by_one.read_line())) + "\n";
  }

  EXPECT_THAT(skulk({"plan", room, "--queries", "-"}, lines),
              testing::FieldsAre(2, replies, HasSubstr("refused 12 lines")));
}

TEST_F(Plan, ReadsLinesTheSameHoweverTheyWereSaved) {
  const Outcome clean = skulk({"plan", room, "--queries", "-"}, kAcross + "\n" + kAcross + "\n");
  const std::string untidy =
      kByteOrderMark + "\r\n// two\r\n" + kAcross + " \r\n\r\n\t" + kAcross + " // last";

  ASSERT_THAT(clean, prints("PATH_STATUS_FOUND"));
  EXPECT_THAT(skulk({"plan", room, "--queries", scratch.write("q.jsonl", untidy)}),
              testing::FieldsAre(0, clean.out, testing::_));
}

TEST_F(Plan, AnswersABadLineWithItsErrorAndGoesOn) {
  Process process({SKULK, "plan", room, "--queries", "-"});
  process.write("\n{\"start\"\n{\"gaol\": {}}\n" + replaced(kAcross, "}}", "}, \"radius\": -1}") +
                "\n" + kAcross + "\n");

  EXPECT_THAT(from_json<v1::Path>(process.read_line()).error(),
              HasSubstr("input: line 2: not valid JSON"));
  EXPECT_THAT(from_json<v1::Path>(process.read_line()).error(),
              HasSubstr("line 3: unknown field \"gaol\""));
  const auto negative = from_json<v1::Path>(process.read_line());
  EXPECT_EQ(negative.status(), v1::PATH_STATUS_INVALID_QUERY);
  EXPECT_EQ(negative.id(), "a");
  EXPECT_THAT(negative.error(), ContainsRegex("line 4: .*radius"));
  EXPECT_EQ(from_json<v1::Path>(process.read_line()).status(), v1::PATH_STATUS_FOUND);
  EXPECT_THAT(process.finish(), fails(2, "refused 3 lines"));
}

TEST_F(Plan, NeverFallsBackFromTheGlThatWasAskedFor) {
  const std::string no_driver = "__EGL_VENDOR_LIBRARY_FILENAMES=" + scratch.path("none.json");

  EXPECT_THAT(Process({no_driver, SKULK, "plan", room, "--backend", "gl"}).finish(),
              fails(1, "GL"));
  EXPECT_THAT(Process({no_driver, SKULK, "plan", room}).finish(), prints("found"));
}

}  // namespace
}  // namespace skulk::test
