#include <functional>
#include <thread>

#include "client/sdk/client.hpp"
#include "client/sdk/requests.hpp"
#include "tests/e2e/outcomes.hpp"

namespace skulk::test {
namespace {

/// A game that talks to a skulkd through the SDK. Its level is 20 x 10, and two doorways join
/// the halves: "south" from y = 1 to 3 and "north" from y = 7 to 9, both at x = 10.
class Game : public testing::Test {
 protected:
  struct Answers {
    v1::Path path;
    v1::ProbeResult look;
  };
  using Round = std::function<Answers(const v1::LevelChanges&, const v1::PathQuery&, v1::Probe)>;

  /// The y at which a path first crosses x = 10, read from its points alone.
  static double crossing(const v1::Path& path) {
    for (int i = 1; i < path.points_size(); ++i) {
      const v1::Point& a = path.points(i - 1);
      const v1::Point& b = path.points(i);
      if ((a.x() < 10) != (b.x() < 10)) {
        return a.y() + (b.y() - a.y()) * (10 - a.x()) / (b.x() - a.x());
      }
    }
    return -1;
  }

  /// Each round shuts the door that the last path took, opens the other, and asks for a way that
  /// leads straight through the shut one. Meanwhile another client keeps the server busy.
  void play_door_rounds(const Round& round) {
    const std::jthread bystander([&](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        EXPECT_EQ(level.plan_path(along(5)).path().status(), v1::PATH_STATUS_FOUND);
      }
    });
    for (int i = 0; i < 1'000 && !HasFailure(); ++i) {
      SCOPED_TRACE("round " + std::to_string(i));
      const bool south = i % 2 == 0;
      auto changes = from_json<v1::LevelChanges>(R"({"switch_doors": [
        {"state": "DOOR_STATE_SHUT"}, {"state": "DOOR_STATE_OPEN"}]})");
      changes.mutable_switch_doors(0)->set_id(south ? "south" : "north");
      changes.mutable_switch_doors(1)->set_id(south ? "north" : "south");
      const v1::PathQuery query = along(south ? 2 : 8);
      v1::Probe look;
      *look.mutable_sight_ray()->mutable_from() = query.start();
      *look.mutable_sight_ray()->mutable_to() = query.goal();

      const Answers answers = round(changes, query, look);

      EXPECT_NEAR(crossing(answers.path), south ? 8 : 2, 1);
      EXPECT_NEAR(answers.look.ray().point().x(), 10, 1e-3);
    }
  }

  static v1::PathQuery along(double y) {
    auto query = from_json<v1::PathQuery>(R"({"start": {"x": 6}, "goal": {"x": 14}})");
    query.set_radius(0.3);
    query.mutable_start()->set_y(y);
    query.mutable_goal()->set_y(y);
    return query;
  }

  Daemon daemon;
  const sdk::Environment level =
      sdk::Client(daemon.address())
          .create_environment(from_json<v1::CreateEnvironmentRequest>(R"({
    "environment": {
      "id": "halves", "bounds": {"max": {"x": 20, "y": 10}}, "cell_size": 0.1, "graph_spacing": 1,
      "obstacles": [{"box": {"min": {"x": 9, "y": 0}, "max": {"x": 11, "y": 1}}},
                    {"box": {"min": {"x": 9, "y": 3}, "max": {"x": 11, "y": 7}}},
                    {"box": {"min": {"x": 9, "y": 9}, "max": {"x": 11, "y": 10}}}],
      "doors": [{"id": "south", "from": {"x": 10, "y": 1}, "to": {"x": 10, "y": 3}},
                {"id": "north", "from": {"x": 10, "y": 7}, "to": {"x": 10, "y": 9}}]},
    "observers": [{"id": "sentry", "team": "red", "position": {"x": 10.5, "y": 2}, "range": 2},
                  {"id": "scout", "team": "blue", "position": {"x": 10.5, "y": 8}, "range": 2}]})"))
          .environment;
};

TEST_F(Game, NeverPassesADoorThatACallHasJustShut) {
  play_door_rounds([&](const auto& changes, const auto& query, const v1::Probe& look) {
    level.update_level(changes);
    v1::Path path = level.plan_path(query).path();
    return Answers{std::move(path), level.run_probe(look)};
  });
}

TEST_F(Game, NeverPassesADoorThatTheSameFrameShuts) {
  sdk::TickStream ticks = level.open_ticks();
  play_door_rounds([&](const auto& changes, const auto& query, const v1::Probe& look) {
    v1::TickRequest frame;
    *frame.mutable_level_changes() = changes;
    *frame.add_queries() = query;
    *frame.add_probes() = look;
    const v1::TickResponse reply = ticks.tick(frame);
    return Answers{reply.paths().at(0), reply.probe_results().at(0)};
  });
}

TEST_F(Game, LetsTwoTeamsSneakPastEachOther) {
  sdk::TickStream ticks = level.open_ticks();
  for (int turn = 0; turn < 6; ++turn) {
    // The watchers swap doorways each turn. Each thief passes right by its own team's.
    const double red_y = turn % 2 == 0 ? 2 : 8;
    v1::TickRequest frame;
    for (const auto& [watcher, enemy, y] :
         {std::tuple{"sentry", "blue", red_y}, {"scout", "red", 10 - red_y}}) {
      v1::ObserverMove& move = *frame.mutable_observer_changes()->add_move();
      move.set_id(watcher);
      move.mutable_position()->set_x(10.5);
      move.mutable_position()->set_y(y);
      (*frame.add_queries() = along(5)).mutable_hide_from()->add_teams(enemy);
    }
    *frame.add_queries() = along(5);

    const v1::TickResponse reply = ticks.tick(frame);

    ASSERT_EQ(reply.paths_size(), 3);
    EXPECT_NEAR(crossing(reply.paths(0)), red_y, 1);
    EXPECT_NEAR(crossing(reply.paths(1)), 10 - red_y, 1);
    EXPECT_EQ(reply.paths(0).exposure(), 0);
    EXPECT_EQ(reply.paths(1).exposure(), 0);
    EXPECT_GT(reply.paths(2).exposure(), 1) << "no way is hidden from both teams";
  }
}

TEST_F(Game, ChecksAndKeepsAPathAsItsOwnAgentMeetsTheWorld) {
  level.update_level(from_json<v1::LevelChanges>(R"({
    "set_doors": [{"id": "south", "from": {"x": 10, "y": 1}, "to": {"x": 10, "y": 3},
                   "state": "DOOR_STATE_LOCKED", "keys": ["brass"], "tags": ["main"]}],
    "set_links": [{"id": "vent", "from": {"x": 12, "y": 2}, "to": {"x": 14, "y": 2}, "cost": 0}]})"));
  v1::PathQuery query = along(2);
  query.MergeFrom(from_json<v1::PathQuery>(R"({"keys": ["brass"], "stealth_weight": 0.5,
    "filter": {"prices": [{"tag": "main", "extra": 1}]}})"));
  const v1::Path path = level.plan_path(query).path();
  ASSERT_EQ(path.links_size(), 1);

  const v1::PathCheckAnswer check = level.run_probe(sdk::check_of(query, path)).path_check();
  EXPECT_FALSE(check.blocked());
  EXPECT_NEAR(check.path().cost(), path.cost(), 1e-6);
  *query.mutable_previous() = sdk::as_previous(path);
  EXPECT_TRUE(level.plan_path(query).path().kept_previous());

  query.clear_keys();
  EXPECT_EQ(level.run_probe(sdk::check_of(query, path)).path_check().block().door_id(), "south");
  EXPECT_FALSE(level.plan_path(query).path().kept_previous());
  EXPECT_THROW((void)level.run_probe({}), sdk::Error);
}

}  // namespace
}  // namespace skulk::test
