#include <list>

#include "tests/operations/cluster.hpp"

namespace skulk::test {
namespace {

TEST_F(Cluster, OneConnectionThroughTheProxyCarriesHundredsOfStreams) {
  const Caller caller(proxy, "hall");
  caller.call(&Stub::CreateEnvironment, kHall);
  std::list<grpc::ClientContext> contexts;
  std::list<decltype(caller.stub().Tick(nullptr))> streams;
  for (int i = 0; i < 300; ++i) {
    grpc::ClientContext& context = contexts.emplace_back();
    context.AddMetadata("skulk-environment", "hall");
    context.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(1));
    auto& stream = *streams.emplace_back(caller.stub().Tick(&context));
    v1::TickResponse reply;
    ASSERT_TRUE(stream.Write(parse<v1::TickRequest>("environment_id: 'hall'")) &&
                stream.Read(&reply))
        << "stream " << i;
  }
  EXPECT_EQ(caller.call(&Stub::GetStatus).streams(), 300);
}

}  // namespace
}  // namespace skulk::test
