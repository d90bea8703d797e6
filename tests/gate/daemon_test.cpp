#include "server/daemon/daemon.hpp"

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <array>
#include <csignal>
#include <nlohmann/json.hpp>
#include <thread>

#include "client/sdk/client.hpp"
#include "client/sdk/internal/channel.hpp"
#include "tests/client/dead_port.hpp"
#include "tests/gate/gated.hpp"
#include "tests/support/certificates.hpp"
#include "tests/support/process.hpp"

namespace skulk::test {
namespace {

/// Tests of the program, or of all that it runs.
class Skulkd : public Gated {
 protected:
  static void await_line(Daemon& daemon, const std::string& text) {
    for (std::string line; line.find(text) == std::string::npos;) {
      line = daemon.process().read_error_line();
      ASSERT_NE(line, "") << "it ended without logging " << text;
    }
  }

  /// For a process of its own: serves, and gets SIGTERM while a call hangs in the driver.
  void stop_with_a_stuck_call() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, nullptr);  // Before the driver starts its threads.
    spdlog::default_logger()->sinks().push_back(std::make_shared<spdlog::sinks::stderr_sink_mt>());
    DriverFault driver;
    driver.in_next_draw(DriverFault::Moment::kBeforeDrawing, [] {
      kill(getpid(), SIGTERM);
      pause();
    });
    const std::jthread client([this] {
      const std::string lead = "listening on ";
      std::ignore = eventually([&] { return log().find(lead) != std::string::npos; });
      std::string address;
      std::istringstream(log().substr(log().find(lead) + lead.size())) >> address;
      stub = v1::Skulk::NewStub(channel_to(address));
      status_of(&Stub::CreateEnvironment, yard());
    });
    options.backend = Backend::kGl;
    std::filesystem::remove(scratch.path());  // No destructor will run.
    serve_until_stopped({.server = options, .drain_seconds = 0.1});
  }
};

TEST_F(Skulkd, TellsItsStreamsToReconnectAndExitsOnSigterm) {
  Daemon daemon("cpu", {"--drain-seconds", "3600"}, {"SKULKD_HTTP=127.0.0.1:0"});
  stub = v1::Skulk::NewStub(channel_to(daemon.address()));
  call(&Stub::CreateEnvironment, yard());
  Frames frames(*stub);
  frames.exchange(kYardFrame);
  EXPECT_EQ(http_get(daemon.http_address(), "/readyz").status, 200);

  daemon.process().signal(SIGTERM);

  EXPECT_THAT(daemon.process().wait(), testing::FieldsAre(0, "", testing::EndsWith("stopped\n")));
  EXPECT_THAT(frames.finish(), fails(grpc::UNAVAILABLE, "the server is stopping"));
}

TEST_F(Skulkd, TellsSystemdThatItIsReadyOnlyIfItListens) {
  const std::string path = scratch.path("notify");
  sockaddr_un place{.sun_family = AF_UNIX};
  path.copy(place.sun_path, sizeof place.sun_path - 1);
  const int inbox = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  ASSERT_EQ(bind(inbox, reinterpret_cast<const sockaddr*>(&place), sizeof place), 0);
  const auto next_message = [&] {
    std::array<char, 64> text{};
    recv(inbox, text.data(), text.size() - 1, 0);
    return std::string(text.data());
  };
  const Words variables{"NOTIFY_SOCKET=" + path};

  const Daemon first("cpu", {}, variables);
  EXPECT_TRUE(eventually([&] { return next_message() == "READY=1"; }));

  EXPECT_THROW(Daemon("cpu", {"--listen", first.address()}, variables), std::runtime_error);
  EXPECT_EQ(next_message(), "");
  close(inbox);
}

TEST_F(Skulkd, ExitsCleanlyThoughACallIsStuck) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");

  EXPECT_EXIT(stop_with_a_stuck_call(), testing::ExitedWithCode(0), "cannot be cancelled");
}

TEST_F(Skulkd, ReadsItsTokensAgainOnSighup) {
  Daemon daemon("cpu", {"--token-file", scratch.write("tokens", "secret-of-monday read *")});
  const auto status_for = [&](const std::string& day) {
    stub = v1::Skulk::NewStub(channel_to(daemon.address(), "Bearer secret-of-" + day));
    return status_of(&Stub::GetStatus, "");
  };

  scratch.write("tokens", "secret-of-tuesday");
  daemon.process().signal(SIGHUP);
  await_line(daemon, "keeping the tokens as they were");
  expect_ok(status_for("monday"));

  scratch.write("tokens", "secret-of-tuesday read *");
  daemon.process().signal(SIGHUP);
  await_line(daemon, "read the tokens");
  expect_ok(status_for("tuesday"));
  EXPECT_THAT(status_for("monday"), fails(grpc::UNAUTHENTICATED));
}

TEST_F(Skulkd, LogsOnlyJsonAndNoTokenEvenWhenGrpcTraces) {
  const Authority authority;
  const Authority::Identity own = authority.issue("server");
  Daemon daemon(
      "cpu",
      {"--log-format", "json", "--log-level", "debug", "--tls-cert", own.cert, "--tls-key", own.key,
       "--token-file", scratch.write("tokens", "secret-of-the-game write *")},
      {"GRPC_TRACE=http,api", "GRPC_VERBOSITY=debug"});
  const auto tls = grpc::SslCredentials({text_of_file(authority.cert())});
  for (const Channel& channel :
       {channel_to(daemon.address()), channel_to(daemon.address(), "Bearer secret-guess", tls),
        channel_to(daemon.address(), "Bearer secret-of-the-game", tls)}) {
    stub = v1::Skulk::NewStub(channel);
    EXPECT_FALSE(status_of(&Stub::GetEnvironment, R"(environment_id: "odd\"\n\\")").ok());
  }
  daemon.process().signal(SIGTERM);

  const std::string all = daemon.first_log() + daemon.process().wait().err;

  EXPECT_THAT(all, AllOf(HasSubstr("grpc: "), HasSubstr("odd"), Not(HasSubstr("secret"))));
  std::istringstream lines(all);
  for (std::string line; std::getline(lines, line);) {
    EXPECT_TRUE(nlohmann::json::accept(line)) << line;
  }
}

TEST_F(Skulkd, NeverQuotesTheStoresPassword) {
  for (Words words : std::vector<Words>{{"--store", "postgresql://game:secret%zz@localhost/skulk"},
                                        {"--store", "postgresql://game:secret/1@localhost/skulk"},
                                        {"--store", "postgresql://game:1@secret@localhost/skulk"},
                                        {"--store", "host=localhost password=secret"},
                                        {"--stor", "postgresql://game:secret@localhost/skulk"},
                                        {"--stor", "PostgreSQL://game:secret@localhost/skulk"},
                                        {"--data-dir", "postgres://game:secret@localhost/skulk"},
                                        {"--listen", "postgresql://game:secret@localhost/skulk"}}) {
    words.insert(words.begin(), SKULKD);

    EXPECT_THAT(Process(words).finish(),
                testing::FieldsAre(2, "", AllOf(StartsWith("skulkd: "), Not(HasSubstr("secret")))))
        << words[2];
  }
}

TEST_F(Skulkd, IsReachedOnLoopbackWhateverProxyTheEnvironmentNames) {
  const Daemon daemon;
  const DeadPort proxy(DeadPort::Kind::kRefuses);
  const std::string port = daemon.address().substr(daemon.address().find(':'));
  for (const std::string variable : {"http_proxy", "https_proxy", "grpc_proxy"}) {
    for (const std::string host : {"127.0.0.1", "localhost"}) {
      const Outcome outcome =
          Process({variable + "=http://" + proxy.address(), "no_proxy=", "no_grpc_proxy=", SKULK,
                   "status", "--server", host + port})
              .finish();
      EXPECT_EQ(outcome.status, 0) << variable << ", " << host << ": " << outcome.err;
    }
  }
}

TEST(HttpProxy, IsBypassedOnlyForLoopback) {
  for (const char* target : {"LocalHost", "127.1.2.3:1", "[::1]:1", "dns:///localhost:1",
                             "ipv4:127.0.0.1:1", "ipv6:[::1]:1"}) {
    EXPECT_TRUE(sdk::is_loopback(target)) << target;
  }
  for (const char* target : {"", "localhost.example:1", "127.example:1", "192.0.2.1:1", "[::12]:1",
                             "dns://127.0.0.1/skulk.example:1"}) {
    EXPECT_FALSE(sdk::is_loopback(target)) << target;
  }
}

TEST_F(Skulkd, NamesTheFlagThatAnOversizedRequestIsPast) {
  const Daemon daemon("cpu", {"--max-message-bytes", "4096"});
  v1::CreateEnvironmentRequest request;
  request.mutable_environment()->add_obstacles()->set_id(std::string(5000, 'x'));

  EXPECT_THAT(
      [&] { std::ignore = sdk::Client(daemon.address()).create_environment(request); },
      ThrowsMessage<sdk::Error>(AllOf(HasSubstr("4096"), HasSubstr("--max-message-bytes"))));
}

TEST_F(Skulkd, PrintsTheVersionThatItReports) {
  const Daemon daemon;
  stub = v1::Skulk::NewStub(channel_to(daemon.address()));

  EXPECT_EQ(Process({SKULKD, "--version"}).finish().out,
            "skulkd " + call(&Stub::GetStatus).version() + "\n");
}

}  // namespace
}  // namespace skulk::test
