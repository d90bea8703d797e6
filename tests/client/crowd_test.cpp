// The SDK's crowd calls whose replies come in several messages.

#include <gmock/gmock.h>

#include <chrono>

#include "tests/client/sdk_crowd.hpp"

namespace skulk::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST_F(SdkCrowd, IsSavedInPartsAndLoadedOrRefusedWhole) {
  const sdk::Client client = client_of(daemon.address());
  room.update_crowd(crowd_changes(kWalkers));
  room.update_crowd(
      crowd_changes(R"({"set_teams": [{"id": "red", "probability_map": {"cell_size": 0.05}}]})"));
  room.step_crowd(0.5);
  const std::string saved = room.save().data();
  ASSERT_GT(saved.size(), 1 << 20);

  EXPECT_THAT([&] { return client.load_environment("copy", saved.substr(0, 100'000)); },
              ThrowsMessage<sdk::Error>(HasSubstr("data: is cut off")));
  const sdk::Environment copy = client.load_environment("copy", saved).environment;
  daemon.crash_and_start();

  EXPECT_EQ(copy.step_crowd(1).state().DebugString(), room.step_crowd(1).state().DebugString());
}

TEST_F(SdkCrowd, GetsAWholeFieldFromItsParts) {
  room.update_crowd(crowd_changes(R"({"set_fields": [
      {"id": "exit", "goals": [{"x": 1, "y": 1}], "cell_size": 0.02}]})"));

  const v1::GetFieldResponse field = room.get_field("exit");

  const v1::MapGrid& grid = field.grid();
  const auto cost_at = [&](double x, double y) {
    const int column = static_cast<int>((x - grid.origin().x()) / grid.cell_size());
    const int row = static_cast<int>((y - grid.origin().y()) / grid.cell_size());
    return field.costs(row * grid.columns() + column);
  };
  EXPECT_EQ(field.row(), 0);
  EXPECT_NEAR(cost_at(1, 9), 8, 0.2);
  EXPECT_EQ(cost_at(5, 5), -1);
  EXPECT_THAT([&] { return room.get_field("door"); }, ThrowsMessage<sdk::Error>(HasSubstr("door")));
}

TEST_F(SdkCrowd, EndsAWatchOnAStopRequestOrAtItsTimeout) {
  std::stop_source stop;
  const auto code_of_watch = [&](const sdk::CallOptions& options) {
    try {
      room.watch_crowd([&](const auto&) { return stop.request_stop(), true; }, {}, options);
      return grpc::OK;
    } catch (const sdk::Error& error) {
      return error.code();
    }
  };
  EXPECT_EQ(code_of_watch({.stop = stop.get_token()}), grpc::CANCELLED);
  EXPECT_EQ(code_of_watch({.timeout = 50ms}), grpc::DEADLINE_EXCEEDED);
}

}  // namespace
}  // namespace skulk::test
