#include "tests/e2e/outcomes.hpp"

namespace skulk::test {
namespace {

/// One edit that spoils kRoom, and what the message must name.
struct Fault {
  const char* from;
  const char* to;
  const char* named;
};

class Refusal : public WithRoom {
 protected:
  /// Both in-process and through a server, which must be left with nothing.
  void expect_refused(const std::vector<Fault>& faults) {
    const Daemon daemon;
    for (const auto& [from, to, named] : faults) {
      SCOPED_TRACE(to);
      const std::string file = scratch.write("bad.json", replaced(kRoom, from, to));
      const auto refusal = AllOf(fails(2, file + ": "), fails(2, named));
      EXPECT_THAT(skulk({"plan", file, "--json", "--backend", "cpu"}), refusal);
      EXPECT_THAT(daemon.skulk({"plan", file}), refusal);
    }
    EXPECT_THAT(daemon.skulk({"env", "list", "--json"}), prints(R"({"summaries":[]})"));
  }
};

TEST_F(Refusal, NamesTheFieldOfABadQuery) {
  expect_refused({
      {"0.5", "-1", "queries[1].radius"},
      {"0.5", R"("NaN")", "queries[1].radius"},
      {"0.5", R"("Infinity")", "queries[1].radius"},
      {"0.5", R"(0.5, "snap_distance": -1)", "queries[1].snap_distance"},
      {"0.5", R"(0.5, "preferred_clearance": -1)", "queries[1].preferred_clearance"},
      {"0.5", R"(0.5, "budget": {"max_seconds": 0})", "queries[1].budget.max_seconds"},
      {R"(_weight": 0)", R"(_weight": -1)", "queries[0].stealth_weight"},
      {R"("x": 7)", R"("x": "NaN")", "queries[1].start"},
      {R"("goal": {"x": 9, "y": 5}, )", "", "queries[1].goal"},
  });
}

TEST_F(Refusal, NamesTheFieldOfABadObserver) {
  constexpr const char* kLast = R"("falloff": "FALLOFF_NONE")";
  expect_refused({
      {kLast, R"("fov_degrees": 400)", "observers[0].fov_degrees"},
      {kLast, R"("fov_degrees": 0)", "observers[0].fov_degrees"},
      {kLast, R"("fov_degrees": "NaN")", "observers[0].fov_degrees"},
      {kLast, R"("range": -1)", "observers[0].range"},
      {kLast, R"("intensity": -1)", "observers[0].intensity"},
      {kLast, R"("heading_degrees": "Infinity")", "observers[0].heading_degrees"},
      {kLast, R"("falloff": 9)", "observers[0].falloff"},
      {kLast, R"("range": 1}, {"id": "guard", "position": {})", "observers[1].id"},
      {R"("id": "guard", )", "", "observers[0].id"},
      {R"("position": {"x": 1, "y": 5}, )", "", "observers[0].position"},
  });
}

TEST_F(Refusal, NamesTheFieldOfABadLevel) {
  constexpr const char* kEnd = R"("y": 6}]})";
  expect_refused({
      {kEnd, R"("y": 6}]}, {"outline": [{"x": 1}, {"x": 2}]})", "obstacles[1].outline"},
      {kEnd, R"("y": 6}]}, {})", "obstacles[1].outline"},
      {kEnd, R"("y": 6}], "holes": [{"points": [{}]}]})", "obstacles[0].holes[0]"},
      {kEnd, R"("y": "-Infinity"}]})", "obstacles[0].outline[3]"},
      {kEnd, R"("y": 6}], "kind": 99})", "obstacles[0].kind"},
      {R"("x": 10)", R"("x": -10)", "bounds"},
      {R"("room")", R"("room", "cell_size": 0)", "cell_size"},
      {R"("room")", R"("room", "cell_size": 1e-6)", "cell_size"},
      {R"("room")", R"("The Room")", "id: "},
      {R"("id": "room",)", "", "id: "},
  });
}

TEST_F(Refusal, NamesAMisspeltOrRepeatedField) {
  expect_refused({
      {"stealth_weight", "stelth_weight", "stelth_weight"},
      {"obstacles", "obstacels", "obstacels"},
      {"queries", "Queries", "Queries"},
      {"FALLOFF_NONE", "FALLOFF_NON", "FALLOFF_NON"},
      {"0.5", R"(0.5, "radius": 1)", "queries[1].radius: is given twice"},
  });
}

TEST_F(Refusal, NamesTheLineOfBadSyntax) {
  expect_refused({
      {R"("room",)", R"("room")", "line 4"},
      {R"("room",)", R"("room",,)", "line 3"},
      {R"("observers")", "observers", "line 9"},
      {"0.5", "0,5", "line 12"},
      {"  ]\n}", "  ]", "line 13"},
  });
}

TEST_F(Refusal, NamesWhatIsWrongWithTheCommandLine) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{}, "a command is required"},
      {{"env"}, "a command is required"},
      {{"sneak"}, "sneak"},
      {{"plan"}, "SCENARIO"},
      {{"plan", scratch.path("gone.json")}, "gone.json: No such file"},
      {{"plan", room, "--fast"}, "--fast"},
      {{"plan", room, "--env", "room"}, "--env"},
      {{"plan", room, "--from", "1,1"}, "--to"},
      {{"plan", room, "--radius", "1"}, "--from"},
      {{"plan", room, "--from", "1", "--to", "2,2"}, "--from"},
      {{"plan", room, "--from", "1,5,2,5", "--to", "2,2"}, "--from"},
      {{"plan", room, "--from", "1,1", "--to", "2,nan"}, "--to"},
      {{"plan", room, "--from", "1,1", "--to", "2,2", "--radius", "-1"}, "radius"},
      {{"plan", room, "--queries", scratch.path("gone.jsonl")}, "gone.jsonl"},
      {{"plan", room, "--backend", "vulkan"}, "vulkan"},
      {{"plan", room, "--threads", "-1"}, "--threads"},
      {{"plan", room, "--axis"}, "--image"},
      {{"import", room}, "--out"},
      {{"env", "list"}, "--server"},
      {{"observers", "list"}, "--env"},
      {{"observers", "set", "--env", "room", "dog"}, "--at"},
      {{"observers", "remove", "--env", "room"}, "give an ID"},
  };
  for (const auto& [arguments, named] : cases) {
    EXPECT_THAT(skulk(arguments), fails(2, named)) << testing::PrintToString(arguments);
  }
}

}  // namespace
}  // namespace skulk::test
