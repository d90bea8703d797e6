#include "tests/service/frames.hpp"
#include "tests/service/kept.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;

testing::Matcher<v1::ItemError> left_out(const std::string& item, grpc::StatusCode code) {
  return AllOf(testing::Property("item", &v1::ItemError::item, item),
               testing::Property("code", &v1::ItemError::code, code));
}

using ConditionalEdits = Kept;

TEST_F(ConditionalEdits, AreAbortedWhenStaleWhateverObserversDo) {
  call(&Stub::UpdateObservers, "changes {move {id: 'guard' heading_degrees: 90}}");
  change("expected_level_change: 1 remove_doors: 'north'");
  EXPECT_THAT(
      status_of(&Stub::UpdateLevel, "changes {expected_level_change: 1 remove_doors: 'south'}"),
      fails(grpc::ABORTED, "changes.expected_level_change: is 1, but the level is at 2"));
  EXPECT_EQ(summary().door_count(), 1);
}

TEST_F(ConditionalEdits, LetOneOfManyRacersWin) {
  std::atomic<int> wins = 0;
  {
    std::vector<std::jthread> racers(8);
    for (std::size_t i = 0; i < racers.size(); ++i) {
      racers[i] = std::jthread([&, i] {
        const std::string link = "set_links {id: 'l" + std::to_string(i) + "' from {} to {x: 1}}";
        wins +=
            status_of(&Stub::UpdateLevel, "changes {expected_level_change: 1 " + link + "}").ok();
      });
    }
  }
  EXPECT_EQ(wins, 1);
  EXPECT_EQ(summary().link_count(), 1);
}

TEST_F(ConditionalEdits, AreLeftOutOfAFrameThatGoesOn) {
  Frames frames(*stub);
  const v1::TickResponse reply = frames.exchange(R"(environment_id: 'house'
    level_changes {expected_level_change: 9 remove_doors: 'south'}
    observer_changes {remove: 'ghost' remove: 'guard'} visibility_points {x: nan})");
  EXPECT_THAT(reply.errors(),
              ElementsAre(left_out("level_changes", grpc::ABORTED),
                          left_out("observer_changes.remove[0]", grpc::NOT_FOUND),
                          left_out("visibility_points[0]", grpc::INVALID_ARGUMENT)));
  EXPECT_TRUE(frames.finish().ok());
  EXPECT_EQ(summary().door_count(), 2);
  EXPECT_EQ(summary().observer_count(), 0);
}

using Retries = Kept;

TEST_F(Retries, OfACreateFindWhatTheFirstMade) {
  const std::string create = room("a") + "request_id: 'r1' level_change: 40";
  const v1::EnvironmentSummary first = call(&Stub::CreateEnvironment, create).summary();
  EXPECT_EQ(first.creation_id(), "r1");
  EXPECT_EQ(first.revision().level_change(), 40);
  EXPECT_EQ(call(&Stub::CreateEnvironment, create).summary().DebugString(), first.DebugString());
  EXPECT_THAT(status_of(&Stub::CreateEnvironment, room("a") + "request_id: 'r2'"),
              fails(grpc::ALREADY_EXISTS));

  call(&Stub::UpdateLevel, "environment_id: 'a' changes {set_links {id: 'l' from {} to {x: 1}}}");
  start();
  EXPECT_EQ(call(&Stub::CreateEnvironment, create).summary().link_count(), 1);
}

TEST_F(Retries, OfACloneDoNotUndoItsChangesOrNeedItsSource) {
  const std::string clone = "environment_id: 'match' source_id: 'house' request_id: 'r'";
  call(&Stub::CloneEnvironment, clone);
  call(&Stub::UpdateLevel, "environment_id: 'match' changes {remove_doors: 'north'}");
  call(&Stub::DeleteEnvironment);
  EXPECT_EQ(call(&Stub::CloneEnvironment, clone).summary().door_count(), 1);
}

TEST_F(Retries, OfALevelChangeNeverActAgainEvenAfterRestarts) {
  const auto lock = [&](const std::string& request_id) {
    return call(&Stub::UpdateLevel,
                "request_id: '" + request_id +
                    "' changes {switch_doors {id: 'south' state: DOOR_STATE_LOCKED}}");
  };
  const std::string open = "switch_doors {id: 'south' state: DOOR_STATE_OPEN}";
  for (const std::string request_id : {"first", "second", "third"}) {
    lock(request_id);
    const std::uint64_t opened = change(open).revision().level_change();
    EXPECT_EQ(lock(request_id).revision().level_change(), opened);
    start();
    EXPECT_EQ(lock(request_id).revision().level_change(), opened);
    EXPECT_EQ(lock("first").revision().level_change(), opened);
  }
  EXPECT_THAT(across(), passes("south"));
}

TEST_F(Retries, OfAChangeThatFailedDoAct) {
  const std::string remove = "request_id: 'r' changes {remove: 'late'}";
  EXPECT_THAT(status_of(&Stub::UpdateObservers, remove), fails(grpc::NOT_FOUND));
  call(&Stub::UpdateObservers, "changes {set {id: 'late' position {x: 1 y: 1}}}");
  call(&Stub::UpdateObservers, remove);
  call(&Stub::UpdateObservers, remove);
  EXPECT_EQ(summary().observer_count(), 1);
}

TEST_F(Retries, OfAFrameGetItsErrorsAndFreshAnswers) {
  const std::string frame =
      R"(environment_id: 'house' request_id: 'f1' visibility_points {x: 3 y: 2}
    level_changes {remove_doors: 'north' remove_links: 'none'}
    observer_changes {set {id: 'spy' position {x: 2 y: 3}}})";
  const auto tick = [&] { return Frames(*stub).exchange(frame); };
  EXPECT_EQ(tick().visibility(0).visibility(), 2);
  call(&Stub::UpdateObservers, "changes {remove: 'spy'}");
  const v1::TickResponse again = tick();
  EXPECT_EQ(again.visibility(0).visibility(), 1);
  EXPECT_THAT(again.errors(),
              ElementsAre(left_out("level_changes.remove_links[0]", grpc::NOT_FOUND)));

  // Another epoch may have lost the observers' part, and never the level's.
  start();
  const v1::TickResponse later = tick();
  EXPECT_EQ(later.visibility(0).visibility(), 2);
  EXPECT_THAT(later.errors(),
              ElementsAre(left_out("level_changes.remove_links[0]", grpc::NOT_FOUND)));
}

TEST_F(Retries, OfFramesThatAlteredNothingDoNotUndoLaterOnes) {
  const auto play = [&] {
    Frames frames(*stub);
    const auto send = [&](const std::string& request_id, const std::string& changes) {
      return frames.exchange("environment_id: 'house' request_id: '" + request_id +
                             "' level_changes {" + changes + "}");
    };
    send("open already", "switch_doors {id: 'south' state: DOOR_STATE_OPEN}");
    EXPECT_THAT(send("too early", "expected_level_change: 2 remove_doors: 'south'").errors(),
                ElementsAre(left_out("level_changes", grpc::ABORTED)));
    EXPECT_EQ(send("lock", "switch_doors {id: 'south' state: DOOR_STATE_LOCKED}")
                  .revision()
                  .level_change(),
              2);
  };
  play();
  start();
  play();
  EXPECT_THAT(across(), passes("north"));
}

}  // namespace
}  // namespace skulk::test
