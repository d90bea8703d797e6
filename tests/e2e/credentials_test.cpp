#include "tests/e2e/outcomes.hpp"
#include "tests/e2e/restartable.hpp"
#include "tests/support/certificates.hpp"

namespace skulk::test {
namespace {

const std::string kToken = "0123456789abcdef0123456789abcdef";

/// Runs `skulk env list` with NAME=VALUE words in its environment.
Outcome list_with(const RestartableDaemon& daemon, Words variables) {
  variables.insert(variables.end(), {SKULK, "env", "list", "--server", daemon.address()});
  return Process(variables).finish();
}

using Credentials = WithRoom;

TEST_F(Credentials, TakesTheTokenFromAFileOrAVariableAndNeverPrintsIt) {
  const std::string servers_file = scratch.write("tokens", kToken + " write room\n");
  const RestartableDaemon daemon({"--token-file", servers_file});
  const std::string file = scratch.write("token", kByteOrderMark + kToken + "\r\n\r\n");

  EXPECT_THAT(daemon.skulk({"env", "list"}), fails(1, "--token-file"));
  EXPECT_THAT(daemon.skulk({"plan", room, "--token-file", file}), prints("south"));
  EXPECT_THAT(
      daemon.skulk({"load", room, "--seconds", "0.1", "--matches", "1", "--token-file", file}),
      prints("3 frames"));
  EXPECT_THAT(list_with(daemon, {"SKULK_TOKEN=" + kToken}), prints("ID"));
  EXPECT_THAT(list_with(daemon, {"SKULK_TOKEN=wrong", "SKULK_TOKEN_FILE=" + file}), prints("ID"));
  EXPECT_EQ(daemon.skulk({"env", "create", room, "--id", "attic", "--token-file", file}).status, 1);

  const Outcome mistaken = daemon.skulk({"env", "list", "--token-file", servers_file});
  EXPECT_THAT(mistaken, fails(2, servers_file));
  EXPECT_THAT(mistaken.err, testing::Not(testing::HasSubstr(kToken)));
  EXPECT_THAT(daemon.skulk({"env", "list", "--token-file", scratch.write("empty", "\n")}),
              fails(2, "empty"));
}

TEST_F(Credentials, TrustsOnlyTheAuthorityThatItWasGiven) {
  const Authority authority;
  const Authority::Identity server = authority.issue("server");
  const RestartableDaemon daemon({"--tls-cert", server.cert, "--tls-key", server.key});

  EXPECT_THAT(daemon.skulk({"plan", room, "--tls-ca", authority.cert()}), prints("south"));
  EXPECT_THAT(daemon.skulk({"status"}), fails(1, daemon.address()));
  EXPECT_THAT(list_with(daemon, {"SKULK_TLS=1"}), fails(1, "handshake"));
  EXPECT_THAT(daemon.skulk({"status", "--tls-ca", Authority().cert()}), fails(1, "handshake"));
  EXPECT_THAT(daemon.skulk({"status", "--tls-ca", room}), fails(2, "holds no certificate"));
}

TEST_F(Credentials, ShowsItsOwnCertificateForMutualTls) {
  const Authority authority;
  const Authority::Identity server = authority.issue("server");
  const Authority::Identity client = authority.issue("client");
  const RestartableDaemon daemon(
      {"--tls-cert", server.cert, "--tls-key", server.key, "--tls-client-ca", authority.cert()});
  const std::string trust = "SKULK_TLS_CA=" + authority.cert();
  const std::string cert = "SKULK_TLS_CERT=" + client.cert;

  EXPECT_THAT(list_with(daemon, {trust, cert, "SKULK_TLS_KEY=" + client.key}), prints("ID"));
  EXPECT_THAT(list_with(daemon, {trust}), fails(1, daemon.address()));
  EXPECT_THAT(list_with(daemon, {trust, cert}), fails(2, "--tls-key"));
  EXPECT_THAT(list_with(daemon, {trust, cert, "SKULK_TLS_KEY=" + server.key}),
              fails(1, daemon.address()));
}

}  // namespace
}  // namespace skulk::test
