#include <future>

#include "tests/operations/cluster.hpp"
#include "tests/service/watching.hpp"
#include "tests/support/eventually.hpp"

namespace skulk::test {
namespace {

const std::string kSteppedCrowd = "settings {steps_per_second: 30} " + setting_agent("a", 5, 5);

std::string in_epoch_of(const Caller& caller) {
  return "epoch: " + std::to_string(caller.summary().revision().epoch()) + " ";
}

TEST_F(Cluster, AnEnvironmentMovesWholeAndItsOldOwnerFallsSilent) {
  for (const char* retention : {"", "retention {durability: DURABILITY_EPHEMERAL}"}) {
    SCOPED_TRACE(retention);
    const Caller first = at(1);
    const Caller second = at(2);
    const std::string create = kHall + retention;
    first.call(&Stub::CreateEnvironment, create);
    EXPECT_THAT(second.attempt(&Stub::CreateEnvironment, create), fails(grpc::ALREADY_EXISTS));
    const std::string add_door =
        "request_id: 'r' changes {expected_level_change: 1 " + adding_door(1) + "}";
    first.call(&Stub::UpdateLevel, add_door);
    for (const int x : {2, 3}) first.call(&Stub::UpdateObservers, as_changes(moving_guard(x)));

    grpc::ClientContext context;
    context.AddMetadata("skulk-environment", "hall");
    const auto stream = first.stub().Tick(&context);
    const auto frame = parse<v1::TickRequest>("environment_id: 'hall'");
    v1::TickResponse reply;
    ASSERT_TRUE(stream->Write(frame) && stream->Read(&reply));
    const std::string old_epoch = in_epoch_of(first);
    first.call(&Stub::StepCrowd, "seconds: 7");
    first.call(&Stub::UpdateCrowd, as_changes(kSteppedCrowd));
    Watching watch(first.stub(), "environment_id: 'hall'");

    EXPECT_EQ(second.guard_x(), 3);
    EXPECT_EQ(second.call(&Stub::UpdateLevel, add_door).revision().level_change(), 2);
    EXPECT_FALSE(second.summary().revision().observers_in_doubt());
    const std::string new_epoch = in_epoch_of(second);
    stream->Write(frame);
    EXPECT_FALSE(stream->Read(&reply));
    EXPECT_THAT(stream->Finish(), fails(grpc::FAILED_PRECONDITION));
    EXPECT_THAT(watch.finish(), fails(grpc::FAILED_PRECONDITION));
    const v1::CrowdState state = second.call(&Stub::GetCrowd).state();
    EXPECT_GE(state.time(), 7);
    EXPECT_THAT(state.positions(), testing::ElementsAre(5, 5));
    EXPECT_TRUE(eventually([&] {
      return second.call(&Stub::StepCrowd).state().step() > state.step();
    })) << "the new owner steps the crowd";
    EXPECT_THAT(first.attempt(&Stub::UpdateLevel, old_epoch + as_changes(adding_door(2))),
                fails(grpc::FAILED_PRECONDITION));
    second.call(&Stub::UpdateLevel, new_epoch + as_changes(adding_door(3)));

    EXPECT_EQ(first.summary().door_count(), 2);
    at(3).call(&Stub::DeleteEnvironment);
    EXPECT_THAT(first.attempt(&Stub::GetEnvironment), fails(grpc::NOT_FOUND));
  }
}

TEST_F(Cluster, AReplicaThatWakesUpNeverAnswersFromItsOldCopy) {
  const Caller sleeper = at(1);
  const Caller match = at(1, "match");
  sleeper.call(&Stub::CreateEnvironment, kHall);
  // With checkpoints, the match would survive whenever its first one came before the freeze.
  match.call(&Stub::CloneEnvironment,
             "source_id: 'hall' retention {durability: DURABILITY_EPHEMERAL}");
  sleeper.call(&Stub::UpdateObservers, as_changes(moving_guard(2)));
  const std::string old_epoch = in_epoch_of(sleeper);
  const std::string match_epoch = in_epoch_of(match);
  order("freeze 1");

  const Caller heir = at(2);
  EXPECT_TRUE(
      heir.call(&Stub::UpdateLevel, as_changes(adding_door(1))).revision().observers_in_doubt());
  EXPECT_THAT(at(2, "match").attempt(&Stub::GetEnvironment, match_epoch),
              fails(grpc::FAILED_PRECONDITION));
  EXPECT_THAT(at(2, "match").attempt(&Stub::GetEnvironment), fails(grpc::NOT_FOUND));
  at(2, "match")
      .call(&Stub::CreateEnvironment, kHall + "retention {durability: DURABILITY_EPHEMERAL}");

  // These wait in its socket, and are the first things that it meets.
  auto read = std::async([&] { return sleeper.attempt(&Stub::GetVisibility, old_epoch); });
  auto write = std::async(
      [&] { return sleeper.attempt(&Stub::UpdateLevel, old_epoch + as_changes(adding_door(2))); });
  auto play = std::async([&] { return match.attempt(&Stub::GetVisibility, match_epoch); });
  EXPECT_EQ(read.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  order("thaw 1");
  for (auto* call : {&read, &write, &play}) {
    EXPECT_THAT(call->get(), AnyOf(fails(grpc::UNAVAILABLE), fails(grpc::FAILED_PRECONDITION)));
  }
  EXPECT_TRUE(eventually([&] { return sleeper.attempt(&Stub::GetEnvironment).ok(); }));
  EXPECT_EQ(sleeper.summary().door_count(), 1);
}

TEST_F(Cluster, ReplicasWithoutTheirStoreStopAnsweringAndThenGoOn) {
  const Caller caller = at(1);
  caller.call(&Stub::CreateEnvironment, kHall);
  caller.call(&Stub::UpdateLevel, as_changes(adding_door(1)));
  const std::string epoch = in_epoch_of(caller);
  caller.call(&Stub::UpdateCrowd, as_changes(kSteppedCrowd));
  Watching watch(caller.stub(), "environment_id: 'hall'");
  const Caller match = at(1, "match");
  match.call(&Stub::CloneEnvironment, "source_id: 'hall'");  // Too late to be on the disk.
  order("stop store");
  EXPECT_THAT(caller.attempt(&Stub::UpdateLevel, as_changes(adding_door(2))),
              fails(grpc::UNAVAILABLE));
  EXPECT_TRUE(eventually([&] { return !caller.call(&Stub::GetStatus).ready(); }));
  EXPECT_THAT(caller.attempt(&Stub::GetVisibility),
              fails(grpc::UNAVAILABLE, "this replica has lost"));
  EXPECT_THAT(watch.finish(), fails(grpc::UNAVAILABLE, "this replica has lost"));

  order("start store");
  EXPECT_TRUE(eventually(
      [&] { return caller.attempt(&Stub::UpdateLevel, epoch + as_changes(adding_door(3))).ok(); }));
  const std::uint64_t resumed = caller.call(&Stub::StepCrowd).state().step();
  EXPECT_TRUE(eventually([&] { return caller.call(&Stub::StepCrowd).state().step() > resumed; }));
  EXPECT_TRUE(eventually([&] { return at(2, "match").attempt(&Stub::GetEnvironment).ok(); }));
  order("stop 1");
  EXPECT_EQ(at(2).summary().door_count(), 2);
}

TEST_F(Cluster, ACloneLeavesItsSourceWhereItIsAndCallsNeedTheHeader) {
  const Caller source = at(1);
  source.call(&Stub::CreateEnvironment, kHall);
  const std::string epoch = in_epoch_of(source);
  for (const int doors : {1, 2}) {
    source.call(&Stub::UpdateLevel, epoch + as_changes(adding_door(doors)));
    const Caller match = at(2, "match-" + std::to_string(doors));
    EXPECT_EQ(match.call(&Stub::CloneEnvironment, "source_id: 'hall'").summary().door_count(),
              doors);
  }
  at(2, "brief")
      .call(&Stub::CloneEnvironment,
            "source_id: 'hall' retention {durability: DURABILITY_EPHEMERAL}");
  EXPECT_THAT(
      at(3, "copy").attempt(&Stub::CloneEnvironment, "source_id: 'brief'"),
      fails(grpc::INVALID_ARGUMENT, "source_id: 'brief' is only in the memory of another replica"));
  EXPECT_EQ(at(3).call(&Stub::ListEnvironments).summaries_size(), 4);
  ASSERT_TRUE(eventually(
      [&] { return at(3, "copy").attempt(&Stub::CloneEnvironment, "source_id: 'match-2'").ok(); }));
  EXPECT_EQ(at(3, "copy").summary().door_count(), 2);

  grpc::ClientContext context;
  v1::GetEnvironmentResponse reply;
  EXPECT_THAT(at(3).stub().GetEnvironment(
                  &context, parse<v1::GetEnvironmentRequest>("environment_id: 'hall'"), &reply),
              fails(grpc::INVALID_ARGUMENT, "skulk-environment: a cluster routes by this header"));
  source.call(&Stub::GetEnvironment, epoch);
}

}  // namespace
}  // namespace skulk::test
