#include <deque>
#include <filesystem>
#include <map>
#include <thread>

#include "client/sdk/client.hpp"
#include "server/gate/admission.hpp"
#include "server/gate/memory.hpp"
#include "tests/gate/gated.hpp"

namespace skulk::test {
namespace {

/// A server with one turn, and room for two to wait.
class Overload : public Stalled {
 protected:
  Overload() {
    options.limits.running_calls = 1;
    options.limits.queued_calls = 2;
    options.limits.streams = 2;
  }

  [[nodiscard]] bool queue_reaches(int length) const {
    return eventually([&] { return metric("skulk_queued_calls") == length; });
  }

  static std::ptrdiff_t threads() {
    return std::distance(std::filesystem::directory_iterator("/proc/self/task"), {});
  }

  static testing::Matcher<grpc::Status> is_past(const std::string& limit) {
    return AllOf(fails(grpc::RESOURCE_EXHAUSTED),
                 testing::Property(&grpc::Status::error_message, HasSubstr(limit)));
  }
};

TEST_F(Overload, QueuesWhatItCanShedsTheRestAndStaysHealthy) {
  start_with_yard();
  stall_a_call();
  for (int i = 0; i < 2; ++i) waiting_calls.push_back(in_background(&Stub::ListObservers, ""));
  ASSERT_TRUE(queue_reaches(2));

  EXPECT_THAT(status_of(&Stub::ListObservers, ""), is_past("max-queued-calls"));
  EXPECT_THAT(status_of(&Stub::GetGraph, ""), is_past("max-queued-calls"));
  EXPECT_THAT(Frames(*stub).finish_with(kYardFrame), is_past("max-queued-calls"));
  const v1::GetStatusResponse status = call(&Stub::GetStatus);
  EXPECT_EQ(status.running_calls(), 1);
  EXPECT_EQ(status.queued_calls(), 2);
  EXPECT_EQ(status.streams(), 0);
  EXPECT_EQ(health_of(connect()), "SERVING");
  EXPECT_EQ(get("/readyz").status, 200);

  release();
  expect_ok(stalled_call.get());
  for (auto& waiting : waiting_calls) expect_ok(waiting.get());
  EXPECT_EQ(call(&Stub::GetStatus).running_calls(), 0);
  EXPECT_GT(metric("skulk_queue_wait_seconds_sum"), 0);
}

TEST_F(Overload, IsToldApartFromARequestThatIsTooLarge) {
  options.limits.queued_calls = 0;
  options.limits.batch = 1;
  start_with_yard();
  const sdk::Environment handle = sdk::Client(address()).open_environment("yard");
  const auto is_refused = [](bool overloaded) {
    return testing::Throws<sdk::Error>(
        AllOf(testing::Property(&sdk::Error::code, grpc::RESOURCE_EXHAUSTED),
              testing::Property(&sdk::Error::overloaded, overloaded)));
  };
  const auto plan_two = [&] {
    return handle.plan_paths(request_from<v1::PlanPathsRequest>("queries {} queries {}"));
  };
  EXPECT_THAT(plan_two, is_refused(false));

  stall_a_call();

  EXPECT_THAT(plan_two, is_refused(true));
  EXPECT_THAT([&] { return handle.open_ticks().tick({}); }, is_refused(true));
  EXPECT_THAT([&] { handle.watch_crowd([](const auto& /*state*/) { return false; }); },
              is_refused(true));
}

TEST_F(Overload, GivesTurnsInOrderOfArrival) {
  start_with_yard();
  stall_a_call();
  waiting_calls.push_back(in_background(&Stub::DeleteEnvironment, ""));
  ASSERT_TRUE(queue_reaches(1));
  waiting_calls.push_back(in_background(&Stub::ListObservers, ""));
  ASSERT_TRUE(queue_reaches(2));

  release();

  expect_ok(waiting_calls[0].get());
  EXPECT_THAT(waiting_calls[1].get(), fails(grpc::NOT_FOUND));
}

TEST_F(Overload, DropsAQueuedCallThatIsCancelledOrLate) {
  start_with_yard();
  stall_a_call();
  for (const bool late : {false, true}) {
    grpc::ClientContext context;
    if (late) context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(2));
    auto queued = std::async(std::launch::async, [&] {
      v1::DeleteEnvironmentResponse reply;
      return stub->DeleteEnvironment(&context, request_from<v1::DeleteEnvironmentRequest>(""),
                                     &reply);
    });
    EXPECT_TRUE(queue_reaches(1));
    if (!late) context.TryCancel();

    EXPECT_THAT(queued.get(), fails(late ? grpc::DEADLINE_EXCEEDED : grpc::CANCELLED));
    EXPECT_TRUE(queue_reaches(0));
  }

  release();
  EXPECT_EQ(call(&Stub::ListObservers).observers_size(), 1);
}

TEST_F(Overload, LetsQueriesPassLongWorkByDefault) {
  options.limits = {};
  start_with_yard();
  call(&Stub::PlanPath, "query {" + kCrossing + "}");  // It draws the map for that radius.
  stall_a_call();
  for (int i = 0; i < 31; ++i) {
    waiting_calls.push_back(in_background(&Stub::UpdateObservers, kMoveGuard));
  }
  ASSERT_TRUE(eventually(
      [&] { return metric("skulk_running_calls") + metric("skulk_queued_calls") == 32; }));

  EXPECT_EQ(call(&Stub::PlanPath, "query {" + kCrossing + "}").path().status(),
            v1::PATH_STATUS_FOUND);
}

TEST_F(Overload, CostsNoThreadForAWaitingCallAndIsLimitedForEachQueue) {
  constexpr int kWaiting = 100;
  options.limits = {.environment_queued = kWaiting};
  start_with_yard();
  stall_a_call();
  const auto before = threads();

  grpc::CompletionQueue replies;
  std::array<grpc::ClientContext, kWaiting> contexts;
  std::array<grpc::Status, kWaiting> statuses;
  std::array<v1::UpdateObserversResponse, kWaiting> messages;
  for (int i = 0; i < kWaiting; ++i) {
    stub->AsyncUpdateObservers(&contexts[i], request_from<v1::UpdateObserversRequest>(kMoveGuard),
                               &replies)
        ->Finish(&messages[i], &statuses[i], &statuses[i]);
  }
  EXPECT_TRUE(queue_reaches(kWaiting));
  EXPECT_LT(threads(), before + kWaiting / 5);
  EXPECT_EQ(metric("skulk_running_calls"), 1);
  EXPECT_THAT(status_of(&Stub::UpdateObservers, kMoveGuard), is_past("max-environment-queued"));
  EXPECT_EQ(call(&Stub::ListObservers).observers_size(), 1);

  release();
  replies.Shutdown();
  void* tag = nullptr;
  for (bool ok = false; replies.Next(&tag, &ok);) expect_ok(*static_cast<grpc::Status*>(tag));
}

TEST_F(Overload, CostsNoThreadForAStreamThatIsIdleOrWaitsForATurn) {
  constexpr int kEach = 40;
  options.limits = {.running_calls = 1};
  start_with_yard();
  std::deque<Frames> streams;
  const auto before = threads();
  for (int i = 0; i < 2 * kEach; ++i) streams.emplace_back(*stub).exchange(kYardFrame);
  stall_a_call();
  for (int i = 0; i < kEach; ++i) streams[i].send(parse<v1::TickRequest>(kYardFrame));
  std::array<grpc::ClientContext, kEach> contexts;
  std::array<std::unique_ptr<grpc::ClientReader<v1::GetGraphResponse>>, kEach> downloads;
  for (int i = 0; i < kEach; ++i)
    downloads[i] = stub->GetGraph(&contexts[i], request_from<v1::GetGraphRequest>(""));

  EXPECT_TRUE(queue_reaches(2 * kEach));
  EXPECT_LT(threads(), before + kEach / 2);

  release();
  for (const auto& download : downloads) {
    for (v1::GetGraphResponse part; download->Read(&part);) continue;
    expect_ok(download->Finish());
  }
  for (Frames& stream : streams) expect_ok(stream.finish());
}

TEST_F(Overload, OfOneEnvironmentHoldsFewTurnsAndIsShedForTheOthers) {
  options.limits = {.running_calls = 2, .queued_calls = 3, .environment_calls = 1};
  start_with_yard();
  const std::string match = "environment_id: 'match' ";
  call(&Stub::CloneEnvironment, match + "source_id: 'yard'");
  stall_a_call();
  for (int queued = 1; queued <= 3; ++queued) {
    waiting_calls.push_back(in_background(&Stub::UpdateObservers, kMoveGuard));
    ASSERT_TRUE(queue_reaches(queued));
  }
  EXPECT_THAT(status_of(&Stub::UpdateObservers, kMoveGuard), is_past("max-environment-calls"));
  EXPECT_EQ(call(&Stub::ListObservers, match).observers_size(), 1);
  EXPECT_EQ(call(&Stub::StepCrowd, match + "seconds: 1").state().step(), 1);

  // The match's change takes the last turn, and hangs in the same driver. Its query must wait.
  auto change = in_background(&Stub::UpdateObservers, match + kMoveGuard);
  EXPECT_TRUE(eventually([&] { return metric("skulk_running_calls") == 2; }));
  auto query = in_background(&Stub::ListObservers, match);
  EXPECT_THAT(waiting_calls[2].get(), is_past("max-queued-calls"));

  release();
  expect_ok(change.get());
  expect_ok(query.get());
  expect_ok(waiting_calls[0].get());
  expect_ok(waiting_calls[1].get());
}

TEST_F(Overload, LimitsOpenStreamsWhichHoldNoTurnWhileIdle) {
  start_with_yard();
  Frames first(*stub);
  Frames second(*stub);
  first.exchange(kYardFrame);
  second.exchange(kYardFrame);

  EXPECT_THAT(Frames(*stub).finish_with(kYardFrame), is_past("max-streams"));
  EXPECT_EQ(call(&Stub::ListObservers).observers_size(), 1);

  expect_ok(first.finish());
  expect_ok(Frames(*stub).finish_with(kYardFrame));
  expect_ok(second.finish());
}

TEST_F(Overload, GivesNoTurnToAClientThatDoesNotRead) {
  start_with_yard();
  grpc::ClientContext context;
  const auto reader =
      stub->GetVisibilityMap(&context, request_from<v1::GetVisibilityMapRequest>(""));
  reader->WaitForInitialMetadata();

  EXPECT_EQ(call(&Stub::ListObservers).observers_size(), 1);
  EXPECT_EQ(call(&Stub::GetStatus).streams(), 1) << "the map is still on its way";

  for (v1::GetVisibilityMapResponse part; reader->Read(&part);) {
  }
  expect_ok(reader->Finish());
}

TEST_F(Overload, AnswersOrRefusesEveryCallOfAFloodAndLosesNoTurn) {
  start_with_yard();
  std::atomic<int> answered = 0;
  std::atomic<int> refused = 0;
  std::vector<std::jthread> clients(32);
  for (std::jthread& client : clients) {
    client = std::jthread([&] {
      for (int i = 0; i < 20; ++i) {
        const grpc::Status status = status_of(&Stub::PlanPath, "query {" + kCrossing + "}");
        answered += status.ok() ? 1 : 0;
        refused += status.error_code() == grpc::RESOURCE_EXHAUSTED ? 1 : 0;
      }
    });
  }
  clients.clear();

  EXPECT_EQ(answered + refused, 32 * 20);
  EXPECT_EQ(metric(R"(skulk_calls_total{code="OK",method="PlanPath"})"), answered);
  EXPECT_EQ(metric("skulk_running_calls"), 0);
  EXPECT_EQ(metric("skulk_queued_calls"), 0);
}

TEST_F(Overload, RefusesALargeMessageUnlessItHasNoPort) {
  options.limits.message_bytes = 4096;
  start_with_yard();
  const std::string queries = "queries {id: \"" + std::string(5000, 'x') + "\"}";

  EXPECT_THAT(status_of(&Stub::PlanPaths, queries), is_past("4096"));
  EXPECT_THAT(Frames(*stub).finish_with(kYardFrame + queries), is_past("4096"));

  options.listen = "";
  server = std::make_unique<Server>(options);
  stub = v1::Skulk::NewStub(server->in_process_channel());
  call(&Stub::CreateEnvironment, yard());
  expect_ok(status_of(&Stub::PlanPaths, queries));
}

TEST_F(Overload, RefusesACompressedRequest) {
  start_with_yard();
  auto request = request_from<v1::PlanPathsRequest>("");
  request.add_queries()->set_id(std::string(100'000, 'x'));
  grpc::ClientContext context;
  context.set_compression_algorithm(GRPC_COMPRESS_GZIP);
  v1::PlanPathsResponse reply;

  EXPECT_THAT(stub->PlanPaths(&context, request, &reply), fails(grpc::UNIMPLEMENTED));
}

TEST(Admission, LetsNothingWaitPastTheLimitOnMemory) {
  gate::Admission admission({.most = {.running = 1, .queued = 10}, .memory_bytes = 1});
  const auto take = [&] { admission.take_turn({}, std::chrono::system_clock::now(), {}); };
  take();

  EXPECT_THAT(take, ThrowsMessage<LimitExceeded>(HasSubstr("max-memory")));
}

TEST(Admission, ServesItsQueuesRoundRobin) {
  using gate::Admission;
  Admission admission({.most = {.running = 1, .queued = 10}});
  const auto take = [&](const std::string& queue) {
    admission.take_turn({queue}, Admission::Deadline::max(), {});
  };
  take("a");
  std::string order;
  {
    std::vector<std::jthread> waiters;
    waiters.reserve(6);
    for (const char* queue : {"a", "a", "a", "b", "b", "c"}) {
      waiters.emplace_back([&, queue] {
        take(queue);
        order += queue;
        admission.give_turn_back(queue);
      });
      EXPECT_TRUE(eventually([&] { return admission.load().queued == waiters.size(); }));
    }
    admission.give_turn_back("a");
  }
  EXPECT_EQ(order, "abcaba");
}

TEST(UsableMemory, IsTheLeastLimitOfTheControlGroupsOfEitherVersion) {
  const auto usable = [](const std::map<std::string, std::string>& files) {
    const Scratch root;
    for (const auto& [name, text] : files) {
      std::filesystem::create_directories(std::filesystem::path(root.path(name)).parent_path());
      root.write(name, text);
    }
    return gate::usable_bytes(root.path());
  };

  EXPECT_EQ(usable({{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/memory.max", "4096\n"}}), 4096);
  EXPECT_EQ(usable({{"proc/self/cgroup", "0::/a/b/c\n"},
                    {"sys/fs/cgroup/a/memory.max", "5000\n"},
                    {"sys/fs/cgroup/a/b/memory.max", "9000\n"},
                    {"sys/fs/cgroup/a/b/c/memory.max", "max\n"}}),
            5000);
  EXPECT_EQ(usable({{"proc/self/cgroup", "5:cpu:/x\n4:memory:/a\n"},
                    {"sys/fs/cgroup/memory/a/memory.limit_in_bytes", "7000\n"}}),
            7000);
  EXPECT_EQ(usable({}), sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

}  // namespace
}  // namespace skulk::test
