#include <netinet/in.h>
#include <poll.h>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>
#include <sys/socket.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "server/gate/logging.hpp"
#include "tests/gate/gated.hpp"

namespace skulk::test {
namespace {

using Monitoring = Gated;

std::string log_line(gate::LogFormat format, const std::string& message) {
  std::ostringstream out;
  spdlog::logger logger("test", std::make_shared<spdlog::sinks::ostream_sink_st>(out));
  logger.set_formatter(gate::log_formatter(format));
  logger.warn("{}", message);
  return out.str();
}

TEST_F(Monitoring, CountsCallsByMethodAndCodeAndNamesNoEnvironment) {
  start_with_yard();
  call(&Stub::UpdateObservers, kMoveGuard);
  for (const char* id : {"environment_id: 'attic'", "environment_id: 'cellar'"}) {
    EXPECT_THAT(status_of(&Stub::GetEnvironment, id), fails(grpc::NOT_FOUND));
  }
  Frames frames(*stub);
  for (int i = 0; i < 3; ++i) frames.exchange(kYardFrame);
  EXPECT_EQ(metric("skulk_streams"), 1);
  expect_ok(frames.finish());

  EXPECT_EQ(metric(R"(skulk_calls_total{code="NOT_FOUND",method="GetEnvironment"})"), 2);
  EXPECT_EQ(metric(R"(skulk_calls_total{code="OK",method="GetEnvironment"})"), 0);
  EXPECT_EQ(metric(R"(skulk_calls_total{code="OK",method="Tick"})"), 1);
  EXPECT_EQ(metric(R"(skulk_call_seconds_count{method="GetEnvironment"})"), 2);
  EXPECT_GT(metric(R"(skulk_call_seconds_sum{method="CreateEnvironment"})"), 0);
  EXPECT_EQ(metric("skulk_queue_wait_seconds_count"), 4 + 3);
  EXPECT_EQ(metric("skulk_tick_seconds_count"), 3);
  EXPECT_EQ(metric("skulk_render_seconds_count"), 2);
  EXPECT_EQ(metric("skulk_environments"), 1);
  EXPECT_EQ(metric("skulk_store_failing"), 0);
  EXPECT_EQ(metric("skulk_ready"), 1);
  EXPECT_GT(metric("skulk_memory_bytes"), 1 << 20);
  EXPECT_THAT(get("/metrics").body, AllOf(HasSubstr(R"(skulk_info{backend="cpu)"),
                                          Not(HasSubstr("yard")), Not(HasSubstr("attic"))));
}

TEST_F(Monitoring, HasItsErrorCountersBeforeTheFirstError) {
  start();
  EXPECT_EQ(metric(R"(skulk_calls_total{code="RESOURCE_EXHAUSTED",method="Tick"})"), 0);
  EXPECT_EQ(metric(R"(skulk_calls_total{code="INTERNAL",method="PlanPath"})"), 0);
}

TEST_F(Monitoring, AnswersWithoutWaitingForIdleConnectionsToBeDropped) {
  start();
  const sockaddr_in port{.sin_family = AF_INET,
                         .sin_port = htons(server->http_port()),
                         .sin_addr = {htonl(INADDR_LOOPBACK)}};
  // A busy machine may need several tries to do all this before an idle connection times out.
  EXPECT_TRUE(eventually([&] {
    std::vector<pollfd> idle(100, {.events = POLLIN});
    for (pollfd& client : idle) {
      client.fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
      EXPECT_EQ(::connect(client.fd, reinterpret_cast<const sockaddr*>(&port), sizeof port), 0);
    }
    const bool ready = get("/readyz").status == 200;
    const int dropped = poll(idle.data(), idle.size(), 0);
    for (const pollfd& client : idle) close(client.fd);
    return ready && dropped == 0;
  }));
}

TEST_F(Monitoring, DescribesItselfAndItsLimits) {
  options.limits = {4096, 1001, 1'000'002, 1003, 1004, 1005, std::size_t{1} << 40,
                    1007, 1008, 1009,      1010, 1011, 1012, 1013};
  start_with_yard();

  const v1::GetStatusResponse status = call(&Stub::GetStatus);

  EXPECT_THAT(status.version(), testing::MatchesRegex("[0-9]+\\.[0-9]+\\.[0-9]+"));
  EXPECT_THAT(status.backend(), StartsWith("cpu"));
  EXPECT_TRUE(status.ready());
  EXPECT_GT(status.uptime_seconds(), 0);
  EXPECT_EQ(status.environments(), 1);
  EXPECT_THAT(status.limits(), is_message(R"(
      message_bytes: 4096 vertices: 1001 map_cells: 1000002 observers: 1003 batch: 1004
      environments: 1005 memory_bytes: 1099511627776 running_calls: 1007 queued_calls: 1008
      streams: 1009 agents: 1010 checkpointed: 1011 environment_calls: 1012
      environment_queued: 1013)"));
}

TEST_F(Monitoring, ServesThreePagesAndSharesNoPort) {
  start();
  EXPECT_THAT(get("/healthz"), testing::FieldsAre(200, "ok\n"));
  EXPECT_THAT(get("/readyz"), testing::FieldsAre(200, "ready\n"));
  EXPECT_EQ(get("/").status, 404);

  options.http = "127.0.0.1:" + std::to_string(server->http_port());
  EXPECT_THAT([&] { Server{options}; }, ThrowsMessage<Error>(HasSubstr(options.http)));
  options.http = "50516";
  EXPECT_THAT([&] { Server{options}; }, ThrowsMessage<InvalidInput>(StartsWith("http: ")));
}

TEST(LogLine, IsOneLineOfJsonWhateverItsBytes) {
  const std::string odd = "\"a\\\"\n{}%v\x1b[2J Zoë";
  const auto line = nlohmann::json::parse(log_line(gate::LogFormat::kJson, odd));
  EXPECT_EQ(line.at("message"), odd);
  EXPECT_EQ(line.at("level"), "warning");

  for (int byte = 0; byte < 256; ++byte) {
    const std::string text = log_line(gate::LogFormat::kJson, {'a', static_cast<char>(byte)});
    EXPECT_TRUE(nlohmann::json::accept(text)) << text;
    EXPECT_EQ(text.find('\n'), text.size() - 1);
  }
}

TEST(LogLine, IsOneLineOfTextWithoutControls) {
  EXPECT_THAT(log_line(gate::LogFormat::kText, "\"a\\\"\"\n\x1b[2J Zoë \xFF"),
              testing::EndsWith(R"(Z] [warning] "a\""\n\u001b[2J Zoë )"
                                "\uFFFD\n"));
}

}  // namespace
}  // namespace skulk::test
