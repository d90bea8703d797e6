#include <chrono>
#include <thread>
#include <utility>

#include "tests/service/frames.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::Property;
using testing::StartsWith;

using Tick = ServiceTest;

const std::string kYard = R"(environment_id: "yard" )";
const std::string kNoGuard = R"(observer_changes {remove: "guard"} )";

v1::TickRequest frame_deferring(int count) {
  auto frame = parse<v1::TickRequest>(kYard);
  const auto query = parse<v1::PathQuery>(kCrossing + R"(id: "later")");
  for (int i = 0; i < count; ++i) *frame.add_deferrable_queries() = query;
  return frame;
}

TEST_F(Tick, AnswersEachFrameAfterItsChanges) {
  const std::string asks = "queries {" + kCrossing + "} visibility_points {x: 40 y: 90} ";
  Frames frames(*stub);

  const auto before = frames.exchange(kYard + asks + "frame: 7");
  const auto after = frames.exchange(kNoGuard + asks + "frame: 8");

  EXPECT_EQ(before.frame(), 7U);
  EXPECT_EQ(before.revision().change(), 1U);
  EXPECT_GT(before.paths(0).exposure(), 0);
  EXPECT_EQ(before.visibility(0).visibility(), 1);
  EXPECT_EQ(after.frame(), 8U);
  EXPECT_EQ(after.revision().change(), 2U);
  ASSERT_EQ(after.paths_size(), 1);
  EXPECT_EQ(after.paths(0).status(), v1::PATH_STATUS_FOUND);
  EXPECT_EQ(after.paths(0).exposure(), 0);
  EXPECT_THAT(after.visibility(), ElementsAre(is_message("")));
  expect_ok(frames.finish());
  EXPECT_THAT(frames.rest, IsEmpty());
}

TEST_F(Tick, ReportsBadItemsByTheirOwnIndicesAndAppliesTheRest) {
  Frames frames(*stub);

  const auto reply = frames.exchange(kYard + R"(
    observer_changes {
      set {id: "nowhere"}
      set {id: "blind" position {} range: -1}
      set {id: "walled" position {x: 46 y: 30}}
      move {id: "ghost"}
    }
    budget {max_seconds: nan}
    queries {id: "bad"}
    queries {)" + kCrossing + R"(}
    visibility_points: [{x: nan}, {x: 60 y: 90}])");

  EXPECT_THAT(reply.errors(),
              ElementsAre(item_error("nowhere", "observer_changes.set[0].position: is required"),
                          item_error("blind", "observer_changes.set[1].range:"),
                          item_error("ghost", "observer_changes.move[0].id:"),
                          item_error("", "budget.max_seconds:"),
                          item_error("", "visibility_points[0].x:")));
  EXPECT_THAT(reply.moved_eyes(), ElementsAre(Property(&v1::MovedEye::observer_id, "walled")));
  ASSERT_EQ(reply.paths_size(), 2);
  EXPECT_THAT(reply.paths(0), is_message(R"(status: PATH_STATUS_INVALID_QUERY id: "bad"
                                            error: "queries[0].start: is required"
                                            error_field: "queries[0].start")"));
  EXPECT_EQ(reply.paths(1).status(), v1::PATH_STATUS_FOUND);
  EXPECT_EQ(reply.visibility(1).visibility(), 1);
  EXPECT_EQ(call(&Stub::ListObservers).observers_size(), 2);
  EXPECT_THAT(frames.exchange("").errors(), IsEmpty());
}

TEST_F(Tick, LimitsAFramesQueriesByItsBudget) {
  const auto reply =
      Frames(*stub).exchange(kYard + "queries {" + kCrossing + "} budget {max_expansions: 1}");

  EXPECT_EQ(reply.paths(0).status(), v1::PATH_STATUS_OUT_OF_BUDGET);
}

TEST_F(Tick, AnswersADeferrableQueryLaterAtItsOwnRevision) {
  Frames frames(*stub);
  frames.send(frame_deferring(1));
  EXPECT_THAT(frames.receive().deferred_paths(), IsEmpty());

  auto reply = frames.exchange(kNoGuard);
  while (reply.deferred_paths().empty() && !HasFailure()) reply = frames.exchange("");

  EXPECT_EQ(reply.revision().change(), 2U);
  ASSERT_EQ(reply.deferred_paths_size(), 1);
  EXPECT_EQ(reply.deferred_paths(0).revision().change(), 1U);
  EXPECT_EQ(reply.deferred_paths(0).path().id(), "later");
  EXPECT_GT(reply.deferred_paths(0).path().exposure(), 0);
  expect_ok(frames.finish());
  EXPECT_THAT(frames.rest, IsEmpty());
}

TEST_F(Tick, FlushesDeferrableQueriesWhenTheClientIsDone) {
  Frames frames(*stub);

  expect_ok(frames.finish_with(kYard + R"(frame: 3
    deferrable_queries {start {} goal {}}
    deferrable_queries {id: "bad" start {} goal {} radius: -1}
    deferrable_queries {id: "good" )" +
                               kCrossing + "}"));

  ASSERT_EQ(frames.rest.size(), 2U);
  const v1::TickResponse& last = frames.rest[1];
  EXPECT_EQ(last.frame(), 3U);
  ASSERT_EQ(last.deferred_paths_size(), 3);
  EXPECT_EQ(last.deferred_paths(0).path().error(), "deferrable_queries[0].id: is required");
  EXPECT_THAT(last.deferred_paths(1).path().error(), StartsWith("deferrable_queries[1].radius:"));
  EXPECT_EQ(last.deferred_paths(2).path().status(), v1::PATH_STATUS_FOUND);
}

TEST_F(Tick, RefusesDeferrableQueriesPastTheLimit) {
  Frames frames(*v1::Skulk::NewStub(server->in_process_channel()));
  frames.send(frame_deferring(1'024 + 6));

  expect_ok(frames.finish());

  ASSERT_EQ(frames.rest.size(), 2U);
  int found = 0;
  for (const v1::DeferredPath& deferred : frames.rest[1].deferred_paths()) {
    found += deferred.path().status() == v1::PATH_STATUS_FOUND ? 1 : 0;
  }
  EXPECT_EQ(found, 1'024);
  EXPECT_EQ(frames.rest[1].deferred_paths_size(), 1'024 + 6);
}

TEST_F(Tick, EndsWithoutChangesOnAFrameThatCannotBeAnswered) {
  const auto second_frame = [&](const std::string& frame) {
    Frames frames(*stub);
    frames.exchange(kYard);
    return frames.finish_with(kNoGuard + frame);
  };
  const std::string wrong_epoch = "epoch: " + std::to_string(epoch + 1);
  std::string too_many;
  for (int i = 0; i <= 10'000; ++i) too_many += "queries {} ";

  EXPECT_THAT(Frames(*stub).finish_with(kNoGuard), fails(grpc::INVALID_ARGUMENT, "environment_id"));
  EXPECT_THAT(Frames(*stub).finish_with(kYard + wrong_epoch), fails(grpc::FAILED_PRECONDITION));
  EXPECT_THAT(second_frame(R"(environment_id: "other")"), fails(grpc::INVALID_ARGUMENT));
  EXPECT_THAT(second_frame(wrong_epoch), fails(grpc::FAILED_PRECONDITION));
  EXPECT_THAT(second_frame(too_many), fails(grpc::RESOURCE_EXHAUSTED, "queries:"));
  EXPECT_EQ(call(&Stub::ListObservers).revision().change(), 1U);
}

TEST_F(Tick, EndsWhenItsEnvironmentIsDeletedOrCreatedAnew) {
  Frames first(*stub);
  Frames second(*stub);
  first.exchange(kYard);
  second.exchange(kYard);

  call(&Stub::DeleteEnvironment);
  EXPECT_THAT(first.finish_with(""), fails(grpc::NOT_FOUND));
  call(&Stub::CreateEnvironment, yard());
  EXPECT_THAT(second.finish_with(""), fails(grpc::FAILED_PRECONDITION));
}

TEST_F(Tick, DoesNotStallShutdown) {
  Frames idle(*stub);
  Frames busy(*v1::Skulk::NewStub(server->in_process_channel()));
  idle.exchange(kYard);
  busy.send(frame_deferring(1'000));
  busy.receive();

  server->shutdown();

  EXPECT_FALSE(idle.finish().ok());
  EXPECT_FALSE(busy.finish().ok());
}

TEST_F(Tick, StopsTakingFramesFromAClientThatDoesNotRead) {
  // A long id makes each reply about 1 MB, far more in all than a connection buffers.
  constexpr std::uint64_t kFrames = 100;
  auto frame = parse<v1::TickRequest>(kYard + "observer_changes {set {position {x: 9 y: 9} id: '" +
                                      std::string(128, 'x') + "' range: 2}}");
  const auto point = parse<v1::Point>("x: 10 y: 9");
  for (int i = 0; i < 6'000; ++i) *frame.add_visibility_points() = point;
  Frames frames(*v1::Skulk::NewStub(connect()));
  const std::jthread writer([&] {
    for (std::uint64_t i = 1; i <= kFrames; ++i) {
      frame.set_frame(i);
      frame.mutable_observer_changes()->mutable_set(0)->set_heading_degrees(i);
      frames.send(frame);
    }
  });

  std::uint64_t change = 1;
  for (std::uint64_t earlier = 0; change == 1 || change != earlier;) {
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
    earlier = std::exchange(change, call(&Stub::ListObservers).revision().change());
  }

  EXPECT_LT(change, kFrames / 2);
  for (std::uint64_t i = 1; i <= kFrames; ++i) EXPECT_EQ(frames.receive().frame(), i);
}

}  // namespace
}  // namespace skulk::test
