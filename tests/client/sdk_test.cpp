#include <gmock/gmock.h>

#include <cmath>
#include <random>
#include <thread>
#include <vector>

#include "tests/client/dead_port.hpp"
#include "tests/client/served_room.hpp"

namespace skulk::test {
namespace {

using namespace std::chrono_literals;
using Sdk = ServedRoom;

TEST_F(Sdk, CreatesListsOpensAndDeletesEnvironments) {
  ASSERT_EQ(client.list_environments().summaries_size(), 1);
  EXPECT_EQ(room.id(), "room");
  EXPECT_EQ(room.epoch(), client.list_environments().summaries(0).revision().epoch());
  EXPECT_EQ(client.open_environment("room").epoch(), room.epoch());
  EXPECT_NEAR(room.get().summary().free_area(), 96, 1e-4);
  EXPECT_EQ(code_of([&] { return client.create_environment(creation()); }), grpc::ALREADY_EXISTS);

  room.destroy();

  EXPECT_EQ(code_of([&] { return client.open_environment("room"); }), grpc::NOT_FOUND);
}

TEST_F(Sdk, PlansAgainstTheObserversThatItSet) {
  EXPECT_NEAR(room.plan_path(scenario.queries(0)).path().exposure(), 8, 1e-3);

  const auto update = room.update_observers(from_json<v1::ObserverChanges>(R"({"clear": true})"));
  const v1::PlanPathResponse after = room.plan_path(scenario.queries(0));

  EXPECT_EQ(after.path().exposure(), 0);
  EXPECT_EQ(after.revision().change(), update.revision().change());
  EXPECT_EQ(room.list_observers().observers_size(), 0);
}

TEST_F(Sdk, ThrowsForOneBadQueryAndMarksItInABatch) {
  v1::PlanPathsRequest batch;
  *batch.mutable_queries() = scenario.queries();
  batch.mutable_queries(0)->set_radius(-1);

  EXPECT_THAT([&] { return room.plan_path(batch.queries(0)); },
              testing::ThrowsMessage<sdk::Error>(testing::HasSubstr("radius")));
  const v1::PlanPathsResponse response = room.plan_paths(batch);
  EXPECT_EQ(response.paths(0).status(), v1::PATH_STATUS_INVALID_QUERY);
  EXPECT_EQ(response.paths(1).status(), v1::PATH_STATUS_FOUND);
}

TEST_F(Sdk, FailsEveryCallOfAHandleToAnEarlierLife) {
  room.destroy();
  const sdk::Environment anew = client.create_environment(creation()).environment;

  EXPECT_THAT((std::vector{
                  code_of([&] { return room.get(); }),
                  code_of([&] { return room.destroy(); }),
                  code_of([&] { return room.update_observers(v1::ObserverChanges()); }),
                  code_of([&] { return room.list_observers(); }),
                  code_of([&] { return room.plan_path(scenario.queries(0)); }),
                  code_of([&] { return room.plan_paths({}); }),
                  code_of([&] { return room.open_ticks().tick({}); }),
                  code_of([&] { return room.get_visibility({}); }),
                  code_of([&] { return room.get_visibility_polygons(); }),
                  code_of([&] { return room.get_visibility_map(); }),
                  code_of([&] { return room.get_corridor_map(); }),
                  code_of([&] { return room.get_graph(); }),
              }),
              testing::Each(grpc::FAILED_PRECONDITION));
  EXPECT_EQ(client.environment("room", 0).get().summary().revision().epoch(), anew.epoch());
}

TEST_F(Sdk, PutsEachTileOfTheMapInItsPlace) {
  room.update_observers(from_json<v1::ObserverChanges>(R"({"set": [
      {"id": "guard", "position": {"x": 1, "y": 2}, "range": 20, "falloff": "FALLOFF_LINEAR"}]})"));

  const sdk::VisibilityMap map = room.get_visibility_map();

  EXPECT_EQ(map.revision().change(), 2);
  EXPECT_EQ(map.cells().values_size(), 1000 * 1000);
  std::mt19937 random(1);
  std::uniform_real_distribution<double> along(0.1, 9.9);
  std::uniform_real_distribution<double> before_the_pillar(0.1, 3.9);
  for (int i = 0; i < 1000; ++i) {
    double x = along(random);
    double y = before_the_pillar(random);
    if (i % 2 == 0) std::swap(x, y);
    ASSERT_NEAR(map.at(x, y).value_or(-1), 1 - std::hypot(x - 1, y - 2) / 20, 1e-3);
  }
  EXPECT_EQ(map.at(8, 8), 0);
}

TEST_F(Sdk, KnowsNothingOutsideTheRegionOfAMap) {
  const auto region = [&](const std::string& box) {
    return room.get_visibility_map(
        from_json<v1::GetVisibilityMapRequest>(R"({"region": )" + box + "}"));
  };
  const sdk::VisibilityMap map = region(R"({"min": {"x": 7, "y": 1}, "max": {"x": 9.5, "y": 6}})");

  EXPECT_EQ(map.at(7.1, 1.1), 1);
  EXPECT_EQ(map.at(9, 5), 0);
  EXPECT_EQ(map.at(6.9, 1.1), std::nullopt);
  EXPECT_EQ(map.at(9, 6.1), std::nullopt);
  EXPECT_EQ(map.at(NAN, 2), std::nullopt);
  EXPECT_EQ(region(R"({"min": {"x": 20, "y": 20}, "max": {"x": 30, "y": 30}})").at(1, 1),
            std::nullopt);
}

TEST(SdkVisibilityMap, RefusesTilesThatLeaveAGap) {
  const std::string grid = R"({"grid": {"cell_size": 1, "columns": 3, "rows": 1}, "tile": )";
  const auto part = [&](int column) {
    return from_json<v1::GetVisibilityMapResponse>(
        grid + R"({"columns": 1, "rows": 1, "values": [1], "column": )" + std::to_string(column) +
        "}}");
  };
  const auto code_with = [&](int column) {
    return code_of([&] { return sdk::VisibilityMap(std::vector{part(2), part(column)}); });
  };

  EXPECT_EQ(code_with(1), grpc::OK);
  EXPECT_EQ(code_with(0), grpc::DATA_LOSS);
  EXPECT_EQ(code_with(3), grpc::DATA_LOSS);
}

TEST_F(Sdk, SaysWhoSeesWhat) {
  const v1::GetVisibilityResponse seen = room.get_visibility(
      from_json<v1::GetVisibilityRequest>(R"({"points": [{"x": 2, "y": 5}, {"x": 9, "y": 5}]})"));

  EXPECT_EQ(seen.points(0).visibility(), 1);
  EXPECT_EQ(seen.points(1).visibility(), 0);
  EXPECT_EQ(room.get_visibility_polygons().polygons(0).observer_id(), "guard");
}

TEST_F(Sdk, MergesEveryPartOfTheGraphAndTheCorridorMap) {
  v1::CreateEnvironmentRequest request = creation();
  request.mutable_environment()->set_id("fine");
  request.mutable_environment()->set_graph_spacing(0.1);
  const auto [fine, created] = client.create_environment(request);

  EXPECT_EQ(fine.get_graph().edges_size(), created.summary().graph_edge_count());
  EXPECT_GE(fine.get_corridor_map().edges_size(), 12);
}

TEST_F(Sdk, CarriesMessagesAboveFourMebibytesOverAPort) {
  v1::GetVisibilityRequest request;
  for (int i = 0; i < 100'000; ++i) {
    *request.add_points() = scenario.queries(0).start();
  }
  v1::ObserverChanges changes;
  *changes.add_set() = scenario.observers(0);
  changes.mutable_set(0)->set_id(std::string(100, 'x'));
  const sdk::Environment remote = sdk::Client(address()).open_environment("room");
  remote.update_observers(changes);

  EXPECT_GT(remote.get_visibility(request).ByteSizeLong(), 4 << 20);
}

TEST_F(Sdk, LeavesAnIdThatNoHeaderCouldHoldForTheServerToRefuse) {
  const sdk::Client remote(address());
  for (const std::string& id : {std::string("Zoë"), std::string("a\r\nb: c"), std::string(" a "),
                                std::string(20'000, 'a')}) {
    v1::CreateEnvironmentRequest request = creation();
    request.mutable_environment()->set_id(id);

    EXPECT_THAT([&] { return remote.create_environment(request); },
                testing::ThrowsMessage<sdk::Error>(testing::StartsWith("id: needs 1 to 63")));
    EXPECT_THAT(code_of([&] { return remote.environment(id, 0).open_ticks().tick({}); }),
                testing::AnyOf(grpc::NOT_FOUND, grpc::INVALID_ARGUMENT));
  }
}

TEST(SdkFailure, RefusesOptionsThatCannotWork) {
  const DeadPort port(DeadPort::Kind::kRefuses);
  const auto code_with = [&](const sdk::ClientOptions& options) {
    return code_of([&] { return sdk::Client(port.address(), options); });
  };
  const sdk::TlsOptions file_name{.ca = "ca.pem"};
  const sdk::TlsOptions no_key{.certificate = "-----BEGIN CERTIFICATE-----"};

  EXPECT_EQ(code_with({.token = "secret\n"}), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(code_with({.tls = file_name}), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(code_with({.tls = no_key}), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(code_with({.keepalive = 10ms}), grpc::INVALID_ARGUMENT);
  EXPECT_EQ(code_with({.keepalive = sdk::kNoTimeout}), grpc::OK);
}

TEST(SdkFailure, GivesUnavailableWithoutRetryingWhereNothingHasEverListened) {
  const DeadPort port(DeadPort::Kind::kRefuses);
  const sdk::Client client(port.address(), {.retry_for = sdk::kNoTimeout});

  EXPECT_EQ(code_of([&] { return client.list_environments(); }), grpc::UNAVAILABLE);
  EXPECT_EQ(code_of([&] { return client.environment("room", 0).open_ticks().tick({}); }),
            grpc::UNAVAILABLE);
}

TEST(SdkFailure, GivesUpOnASilentServerAtTheTimeout) {
  const DeadPort port(DeadPort::Kind::kStaysSilent);
  const auto hasty = sdk::Client(port.address(), {.timeout = 20ms}).environment("room", 0);
  const sdk::Client patient(port.address(), {.timeout = sdk::kNoTimeout});

  EXPECT_EQ(code_of([&] { return hasty.get(); }), grpc::DEADLINE_EXCEEDED);
  EXPECT_EQ(code_of([&] { return hasty.get_graph(); }), grpc::DEADLINE_EXCEEDED);
  EXPECT_EQ(code_of([&] { return hasty.open_ticks().tick({}); }), grpc::DEADLINE_EXCEEDED);
  EXPECT_EQ(code_of([&] { return patient.list_environments({}, {.timeout = 20ms}); }),
            grpc::DEADLINE_EXCEEDED);
}

TEST(SdkFailure, CancelsACallAtAnotherThreadsRequest) {
  const DeadPort port(DeadPort::Kind::kStaysSilent);
  const sdk::Client client(port.address(), {.timeout = sdk::kNoTimeout});
  grpc::StatusCode code = grpc::OK;

  std::jthread caller([&](const std::stop_token& stop) {
    code = code_of([&] { return client.list_environments({}, {.stop = stop}); });
  });
  caller.request_stop();
  caller.join();

  EXPECT_EQ(code, grpc::CANCELLED);
}

TEST_F(Sdk, SaysThatACheckpointIsNotLoadedAsASave) {
  const std::string data =
      room.save(from_json<v1::SaveEnvironmentRequest>(R"({"checkpoint": true})")).data();

  EXPECT_THAT([&] { return client.load_environment("copy", data); },
              testing::ThrowsMessage<sdk::Error>(testing::StartsWith("data: is a checkpoint")));
}

TEST_F(Sdk, GivesTheFieldAndTheReasonOfAnErrorApart) {
  using testing::Property;
  const auto is_error = [](const char* field, const char* reason) {
    return testing::Throws<sdk::Error>(
        AllOf(Property(&sdk::Error::field, field), Property(&sdk::Error::reason, reason)));
  };
  v1::TickRequest frame;
  frame.mutable_observer_changes()->add_remove("guard");
  frame.mutable_observer_changes()->add_remove("a.b: é[3]");
  const auto probe = from_json<v1::Probe>(R"({"radius": -1, "nearest_free": {"point": {}}})");

  EXPECT_THAT([&] { room.update_observers(frame.observer_changes()); },
              is_error("changes.remove[1]", "no observer 'a.b: é[3]'"));
  EXPECT_THAT([&] { return room.run_probe(probe); },
              is_error("probes[0].radius", "must be from 0 to 1e+12, is -1"));
  const v1::ItemError error = room.open_ticks().tick(frame).errors().at(0);
  EXPECT_EQ(error.field(), "observer_changes.remove[1]");
  EXPECT_EQ(error.reason(), "no observer 'a.b: é[3]'");
}

}  // namespace
}  // namespace skulk::test
