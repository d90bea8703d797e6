#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>

#include "skulk/v1/service.pb.h"
#include "tests/e2e/outcomes.hpp"
#include "tests/e2e/restartable.hpp"

namespace skulk::test {
namespace {

/// The number at a path of keys in a line of JSON; -1 if there is none.
double number_at(const std::string& json, const Words& path) {
  google::protobuf::Value root;
  if (!google::protobuf::util::JsonStringToMessage(json, &root).ok()) return -1;
  const google::protobuf::Value* value = &root;
  for (const std::string& key : path) {
    if (!value->struct_value().fields().contains(key)) return -1;
    value = &value->struct_value().fields().at(key);
  }
  return value->number_value();
}

class Load : public testing::Test {
 protected:
  [[nodiscard]] Words command(const Words& flags) const {
    Words words{SKULK, "load",   level,         "--matches", "2",        "--fps",
                "10",  "--json", "--retry-for", "60",        "--server", daemon.address()};
    words.insert(words.end(), flags.begin(), flags.end());
    return words;
  }

  /// Waits until a progress line counts frames of both matches.
  static void await_frames(const Process& load) {
    for (int lines = 0; lines < 2;) {
      const std::string line = load.read_error_line();
      ASSERT_NE(line, "");
      if (line.find(" frames, p99") != std::string::npos &&
          line.find(": 0 ") == std::string::npos) {
        ++lines;
      }
    }
  }

  [[nodiscard]] Outcome environments() const { return daemon.skulk({"env", "list", "--json"}); }

  Scratch scratch;
  const std::string level = scratch.write("room.json", replaced(kRoom, R"("obstacles")", R"(
      "cell_size": 0.25, "graph_spacing": 1,
      "doors": [{"id": "gate", "from": {"x": 5, "y": 0}, "to": {"x": 5, "y": 4}}], "obstacles")"));
  RestartableDaemon daemon{{"--max-batch", "40"}};
};

TEST_F(Load, PlaysBesideANoisyNeighbourAndDeletesItsClonesToo) {
  const Outcome outcome = Process(command({"--seconds", "0.5", "--neighbour", "Queries"})).finish();

  EXPECT_EQ(number_at(outcome.out, {"frames"}), 10) << outcome.err;
  EXPECT_EQ(number_at(outcome.out, {"errors"}), 0);
  EXPECT_THAT(environments().out, Not(testing::HasSubstr("room")));
}

TEST_F(Load, PlaysEveryFrameOfEveryMatchAndLeavesNothing) {
  const Outcome run = Process(command({"--seconds", "1", "--change-seconds", "0.25"})).finish();

  ASSERT_EQ(run.status, 0) << run;
  for (const auto& [operation, count] : {std::pair{"create", 1},
                                         {"clone", 2},
                                         {"tick", 13},
                                         {"tick+door", 4},
                                         {"tick+obstacle", 3},
                                         {"delete", 2}}) {
    EXPECT_EQ(number_at(run.out, {"operations", operation, "count"}), count) << operation;
    EXPECT_GT(number_at(run.out, {"operations", operation, "p50_ms"}), 0);
    EXPECT_GE(number_at(run.out, {"operations", operation, "max_ms"}),
              number_at(run.out, {"operations", operation, "p50_ms"}));
  }
  EXPECT_THAT(environments(), prints(R"("summaries":[])"));
}

TEST_F(Load, StepsTheAgentsOfEachMatch) {
  Process load(command({"--seconds", "600", "--agents", "3", "--change-seconds", "0"}));
  await_frames(load);

  const auto all = reply<v1::ListEnvironmentsResponse>(environments());
  const auto& match = *all.summaries().rbegin();
  EXPECT_GT(match.revision().time(), 0);
  EXPECT_THAT(daemon.skulk({"crowd", "get", "--env", match.id()}), prints("load-agent-2"));
  load.signal(SIGINT);
  EXPECT_EQ(number_at(load.finish().out, {"errors"}), 0);
}

TEST_F(Load, CountsErrorsByCodeAndFails) {
  const Outcome run =
      Process(command({"--seconds", "0.5", "--queries-per-frame", "41", "--change-seconds", "0"}))
          .finish();

  EXPECT_EQ(run.status, 1);
  EXPECT_EQ(number_at(run.out, {"operations", "tick", "errors", "RESOURCE_EXHAUSTED"}), 10) << run;
  EXPECT_THAT(environments(), prints(R"("summaries":[])"));
}

TEST_F(Load, ShowsACrashAsAGapAndTidiesUpWhenInterrupted) {
  Process load(command({"--seconds", "1000"}));
  await_frames(load);
  daemon.crash();
  await_frames(load);  // So the server is away for more than a second.
  daemon.start();
  for (std::string line; line.find("2 restores") == std::string::npos;) {
    ASSERT_NE(line = load.read_error_line(), "");
  }

  load.signal(SIGINT);

  const Outcome run = load.wait();
  EXPECT_EQ(run.status, 128 + SIGINT);
  EXPECT_EQ(number_at(run.out, {"errors"}), 0) << run;
  EXPECT_GT(number_at(run.out, {"longest_gap_ms"}), 500);
  EXPECT_GT(number_at(run.out, {"operations", "tick", "max_ms"}), 500);
  EXPECT_THAT(environments(), prints(R"("summaries":[])"));
}

TEST_F(Load, PrintsATableAndRefusesBadUsage) {
  EXPECT_THAT(daemon.skulk({"load", level, "--seconds", "0.1", "--matches", "1"}).out,
              testing::ContainsRegex("\ntick +3 .* none\n.*3 frames in .* 0 restores\n$"));
  EXPECT_THAT(daemon.skulk({"load", level, "--fps", "0"}), fails(2, "--fps"));
  EXPECT_THAT(skulk({"load", level}), fails(2, "--server"));
}

}  // namespace
}  // namespace skulk::test
