#include "server/daemon/flags.hpp"

#include "server/gate/memory.hpp"
#include "tests/gate/gated.hpp"
#include "tests/support/process.hpp"

namespace skulk::test {
namespace {

/// Reads flags in a process whose only variables are `variables`.
Flags flags_of(Words words, Words variables = {"HOME=/home/game"}) {
  const auto pointers_to = [](Words& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
    return pointers;
  };
  words.insert(words.begin(), "skulkd");
  std::vector<char*> own = pointers_to(variables);
  const std::unique_ptr<char*, void (*)(char**)> restore(std::exchange(environ, own.data()),
                                                         [](char** usual) { environ = usual; });
  return read_flags(static_cast<int>(words.size()), pointers_to(words).data()).value();
}

TEST(DaemonFlags, DefaultToLoopbackSqliteAndMostOfTheMemory) {
  const ServerOptions server = flags_of({}).server;

  EXPECT_EQ(server.listen, "127.0.0.1:50515");
  EXPECT_EQ(server.http, "");
  EXPECT_EQ(server.store.data_dir, "/home/game/.local/state/skulk");
  EXPECT_NEAR(server.limits.memory_bytes, 0.8 * gate::usable_bytes(), 8);
  EXPECT_EQ(flags_of({}, {"HOME=/home/game", "XDG_STATE_HOME=/state"}).server.store.data_dir,
            "/state/skulk");
  EXPECT_THAT([] { flags_of({}, {"XDG_STATE_HOME="}); },
              ThrowsMessage<InvalidInput>(StartsWith("--data-dir")));
}

TEST(DaemonFlags, ComeFromVariablesUnlessGiven) {
  const Flags flags =
      flags_of({"--max-batch", "4", "--backend", "CPU"}, {"SKULKD_MAX_MESSAGE_BYTES=8kB",
                                                          "SKULKD_MAX_VERTICES=1",
                                                          "SKULKD_MAX_MAP_CELLS=2",
                                                          "SKULKD_MAX_OBSERVERS=3",
                                                          "SKULKD_MAX_BATCH=99",
                                                          "SKULKD_MAX_ENVIRONMENTS=5",
                                                          "SKULKD_MAX_MEMORY=512MB",
                                                          "SKULKD_MAX_RUNNING_CALLS=6",
                                                          "SKULKD_MAX_QUEUED_CALLS=7",
                                                          "SKULKD_MAX_STREAMS=8",
                                                          "SKULKD_MAX_AGENTS=9",
                                                          "SKULKD_MAX_CHECKPOINTED=10",
                                                          "SKULKD_DATA_DIR=/my data",
                                                          "SKULKD_LEASE_SECONDS=1.5",
                                                          "SKULKD_UNLOAD_SECONDS=0",
                                                          "SKULKD_TLS_CERT=c",
                                                          "SKULKD_TLS_KEY=k",
                                                          "SKULKD_TLS_CLIENT_CA=a",
                                                          "SKULKD_TOKEN_FILE=t",
                                                          "SKULKD_MAX_ENVIRONMENT_CALLS=11",
                                                          "SKULKD_MAX_ENVIRONMENT_QUEUED=12",
                                                          "SKULKD_INSECURE=true",
                                                          "SKULKD_BACKEND=gl",
                                                          "SKULKD_LOG_FORMAT=Json",
                                                          "SKULKD_LOG_LEVEL=warn",
                                                          "SKULKD_DRAIN_SECONDS=0.5",
                                                          "SKULKD_VERSION=1"});

  EXPECT_THAT(flags.server.limits,
              testing::FieldsAre(8192, 1, 2, 3, 4, 5, 512 << 20, 6, 7, 8, 9, 10, 11, 12));
  EXPECT_EQ(flags.server.store.data_dir, "/my data");
  EXPECT_EQ(flags.server.store.lease_seconds, 1.5);
  EXPECT_EQ(flags.server.store.unload_seconds, 0);
  EXPECT_THAT(flags.server.security, testing::FieldsAre("c", "k", "a", "t", true));
  EXPECT_EQ(flags.server.backend, Backend::kCpu);
  EXPECT_EQ(flags.log_format, gate::LogFormat::kJson);
  EXPECT_EQ(flags.log_level, spdlog::level::warn);
  EXPECT_EQ(flags.drain_seconds, 0.5);
}

TEST(DaemonFlags, AreInsecureOnlyWhenTheySaySo) {
  for (const std::string value : {"", "0", "false", "No", "off"}) {
    EXPECT_FALSE(flags_of({}, {"HOME=/h", "SKULKD_INSECURE=" + value}).server.security.insecure);
  }
  EXPECT_THROW(flags_of({}, {"HOME=/h", "SKULKD_INSECURE=never"}), InvalidInput);
}

TEST(DaemonFlags, ChooseOneStore) {
  const std::string url = "postgresql://game:p%40ss@db:5432/skulk?sslmode=require";
  const StoreOptions shared = flags_of({"--store", url, "--data-dir", "/d"}).server.store;
  const StoreOptions none = flags_of({"--store", "memory"}, {"SKULKD_DATA_DIR=/d"}).server.store;

  EXPECT_EQ(shared.postgresql, url);
  EXPECT_EQ(shared.data_dir, "");
  EXPECT_EQ(none.postgresql, "");
  EXPECT_EQ(none.data_dir, "");
}

TEST(DaemonFlags, NameTheOneThatIsOutOfRange) {
  for (const Words& words : std::vector<Words>{{"--max-vertices", "2000001"},
                                               {"--max-map-cells", "16777217"},
                                               {"--max-observers", "65537"},
                                               {"--max-agents", "1000001"},
                                               {"--max-message-bytes", "1GB"},
                                               {"--max-memory", "-1"},
                                               {"--max-memory", "5 pecks"},
                                               {"--max-streams", "0"},
                                               {"--max-batch", "1.5"},
                                               {"--drain-seconds", "nan"},
                                               {"--lease-seconds", "0"},
                                               {"--token-file", ""},
                                               {"--store", "mysql://db"},
                                               {"--log-format", "xml"}}) {
    EXPECT_THAT([&] { flags_of(words); }, ThrowsMessage<InvalidInput>(HasSubstr(words[0])));
  }
  EXPECT_THROW(flags_of({}, {"HOME=/h", "SKULKD_MAX_OBSERVERS=65537"}), InvalidInput);
}

}  // namespace
}  // namespace skulk::test
