#include <google/protobuf/empty.pb.h>
#include <grpcpp/generic/generic_stub.h>

#include <atomic>
#include <future>
#include <thread>

#include "server/engine/core/error.hpp"
#include "tests/service/fixture.hpp"

namespace skulk::test {
namespace {

using google::protobuf::Empty;
using testing::HasSubstr;
using testing::Not;

using Serving = ServiceTest;

/// Calls a method whose request is one string field, and returns the reply's fields by number.
/// It needs no generated code, so only what the server links is in the program.
Empty call_by_name(const std::shared_ptr<grpc::Channel>& channel, const std::string& method,
                   int field, const std::string& value) {
  Empty request;
  Empty::GetReflection()->MutableUnknownFields(&request)->AddLengthDelimited(field, value);
  Empty reply;
  grpc::ClientContext context;
  std::promise<grpc::Status> done;
  grpc::TemplatedGenericStub<Empty, Empty>(channel).UnaryCall(
      &context, method, {}, &request, &reply,
      [&](const grpc::Status& status) { done.set_value(status); });
  const grpc::Status status = done.get_future().get();
  EXPECT_TRUE(status.ok()) << status;
  return reply;
}

TEST_F(Serving, IsReportedHealthy) {
  for (const char* service : {"", "skulk.v1.Skulk"}) {
    const Empty reply = call_by_name(connect(), "/grpc.health.v1.Health/Check", 1, service);
    EXPECT_EQ(reply.ShortDebugString(), "1: 1") << "status: SERVING";
  }
}

TEST_F(Serving, DescribesItsServicesByReflection) {
  const auto file_containing = [&](const std::string& symbol) {
    return call_by_name(connect(), "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
                        4, symbol)
        .SerializeAsString();
  };
  EXPECT_THAT(file_containing("skulk.v1.Skulk"), HasSubstr("skulk/v1/service.proto"));
  EXPECT_THAT(file_containing("grpc.health.v1.Health"), HasSubstr("grpc/health/v1/health.proto"));
}

TEST_F(Serving, LogsWhereItListens) {
  EXPECT_THAT(final_log(), HasSubstr("listening on 127.0.0.1:" + std::to_string(server->port())));
}

TEST_F(Serving, FailsOnATakenPort) {
  const ServerOptions same{"127.0.0.1:" + std::to_string(server->port()), Backend::kCpu};

  EXPECT_THAT([&] { Server{same}; }, testing::ThrowsMessage<Error>(HasSubstr("cannot listen")));
}

TEST_F(Serving, RefusesAMalformedAddress) {
  for (const char* address : {"127.0.0.1", "127.0.0.1:", ":0", "127.0.0.1:65536", "127.0.0.1:-1",
                              "127.0.0.1:0x", "::1", "http://127.0.0.1:0"}) {
    EXPECT_THROW(Server({address, Backend::kCpu}), InvalidInput) << address;
  }
}

TEST_F(Serving, NeedsNoPortInProcess) {
  Server inner({.backend = Backend::kCpu});
  stub = v1::Skulk::NewStub(inner.in_process_channel());

  EXPECT_EQ(inner.port(), 0);
  EXPECT_EQ(call(&Stub::CreateEnvironment, yard()).summary().id(), "yard");
}

TEST_F(Serving, CarriesMessagesPastGrpcsDefaultLimit) {
  stub = v1::Skulk::NewStub(server->in_process_channel());
  auto request = request_from<v1::PlanPathsRequest>("");
  for (int i = 0; i < 5'000; ++i) request.add_queries()->set_id(std::string(1'000, 'x'));

  EXPECT_GT(call(&Stub::PlanPaths, request).ByteSizeLong(), 4U << 20);
}

TEST_F(Serving, KeepsAUsersTextOutOfHeadersAndLogLines) {
  auto request = request_from<v1::GetVisibilityPolygonsRequest>("");
  std::string* id = request.add_observer_ids();
  *id = "x\nforged {}\x1b[2J";
  for (int i = 0; i < 20'000; ++i) *id += "é";

  EXPECT_THAT(status_of(&Stub::GetVisibilityPolygons, request), fails(grpc::NOT_FOUND));
  EXPECT_THAT(final_log(),
              AllOf(HasSubstr("forged {}"), Not(HasSubstr("\nforged")), Not(HasSubstr("\x1b"))));
}

TEST_F(Serving, AnswersManyClientsAtOneRevisionEachWhileObserversMove) {
  // The guard watches the crossing in odd revisions, and is out of sight in even ones.
  const std::jthread mover([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      call(&Stub::UpdateObservers, R"(changes {move {id: "guard" position {x: 85 y: 55}}})");
      call(&Stub::UpdateObservers, R"(changes {move {id: "guard" position {x: 50 y: 90}}})");
    }
  });
  const auto request = request_from<v1::PlanPathRequest>("query {" + kCrossing + "}");
  std::atomic<int> right = 0;

  std::vector<std::jthread> clients(256);
  for (std::jthread& client : clients) {
    client = std::jthread([&] {
      const auto own = v1::Skulk::NewStub(connect());
      for (int i = 0; i < 8; ++i) {
        grpc::ClientContext context;
        v1::PlanPathResponse reply;
        expect_ok(own->PlanPath(&context, request, &reply));
        const bool watched = reply.revision().change() % 2 == 1;
        right += watched == (reply.path().exposure() > 0) ? 1 : 0;
      }
    });
  }
  clients.clear();

  EXPECT_EQ(right, 256 * 8);
}

}  // namespace
}  // namespace skulk::test
