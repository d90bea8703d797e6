#include "server/gate/tls.hpp"

#include "server/engine/core/error.hpp"
#include "tests/gate/gated.hpp"
#include "tests/support/certificates.hpp"

namespace skulk::test {
namespace {

class Tls : public Gated {
 protected:
  Tls() { options.security = {.tls_cert = own.cert, .tls_key = own.key}; }

  /// Of a call by a client that trusts `trusted`, and shows `shown` if that has files.
  grpc::Status status_with(const Authority& trusted, const Authority::Identity& shown = {},
                           const std::string& authorization = "") {
    const auto credentials = grpc::SslCredentials(
        {text_of_file(trusted.cert()), text_of_file(shown.key), text_of_file(shown.cert)});
    stub = v1::Skulk::NewStub(channel_to(address(), authorization, credentials));
    return status_of(&Stub::ListEnvironments, "");
  }

  /// Why a server would not listen on `host`. It binds no port.
  static std::string refusal(const std::string& host, const SecurityOptions& security) try {
    std::ignore = gate::credentials_for(gate::Address::parse("listen", host + ":0"), security);
    return "";
  } catch (const InvalidInput& error) {
    return error.what();
  }

  const Authority authority;
  const Authority stranger;
  const Authority::Identity own = authority.issue("server");
};

TEST_F(Tls, ServesOnlyClientsThatSpeakItAndTrustIt) {
  start();

  EXPECT_THAT(status_of(&Stub::ListEnvironments, ""), fails(grpc::UNAVAILABLE));
  EXPECT_THAT(status_with(stranger), fails(grpc::UNAVAILABLE));
  expect_ok(status_with(authority));
}

TEST_F(Tls, ServesOnlyClientsWithACertificateOfItsAuthority) {
  options.security.tls_client_ca = authority.cert();
  start();

  EXPECT_THAT(status_with(authority), fails(grpc::UNAVAILABLE));
  EXPECT_THAT(status_with(authority, stranger.issue("game")), fails(grpc::UNAVAILABLE));
  expect_ok(status_with(authority, authority.issue("game")));
}

TEST_F(Tls, AsksForBothACertificateAndATokenWhenItHasBoth) {
  options.security.tls_client_ca = authority.cert();
  options.security.token_file = scratch.write("tokens", "secret-of-the-game read *");
  start();
  const Authority::Identity game = authority.issue("game");

  EXPECT_THAT(status_with(authority, game), fails(grpc::UNAUTHENTICATED));
  EXPECT_THAT(status_with(authority, {}, "Bearer secret-of-the-game"), fails(grpc::UNAVAILABLE));
  expect_ok(status_with(authority, game, "Bearer secret-of-the-game"));
}

TEST_F(Tls, ReadsFilesThatWindowsSaved) {
  const auto resaved = [&](const std::string& name, const std::string& text) {
    return scratch.write(name, kByteOrderMark + replaced(text, "\n", "\r\n"));
  };
  options.security = {
      resaved("cert", text_of_file(own.cert) + text_of_file(authority.cert())),
      resaved("key", text_of_file(own.key)),
      resaved("ca", text_of_file(stranger.cert()) + text_of_file(authority.cert()))};
  start();

  expect_ok(status_with(authority, authority.issue("game")));
}

TEST_F(Tls, NamesABadFileAndItsFault) {
  const std::string locked = scratch.path("locked");
  authority.openssl({"pkey", "-in", own.key, "-aes128", "-passout", "pass:word", "-out", locked});
  const std::string old = scratch.path("old");
  authority.openssl({"x509", "-in", own.cert, "-key", own.key, "-days", "-1", "-out", old});
  const std::string cut = scratch.write("cut", text_of_file(own.cert).substr(0, 200));
  const std::string missing = scratch.path("missing");
  const auto fault = [](const SecurityOptions& security) { return refusal("localhost", security); };
  const auto says = [](const std::string& field, const std::string& file,
                       const std::string& cause) {
    return AllOf(StartsWith(field), HasSubstr(file), HasSubstr(cause));
  };

  EXPECT_THAT(fault({own.cert}), HasSubstr("both --tls-cert and --tls-key"));
  EXPECT_THAT(fault({.tls_client_ca = own.cert}), HasSubstr("both --tls-cert and --tls-key"));
  EXPECT_THAT(fault({missing, own.key}), says("tls-cert", missing, "No such file"));
  EXPECT_THAT(fault({own.key, own.cert}), says("tls-cert", own.key, "no PEM certificate"));
  EXPECT_THAT(fault({cut, own.key}), says("tls-cert", cut, "damaged"));
  EXPECT_THAT(fault({old, own.key}), says("tls-cert", old, "expired"));
  EXPECT_THAT(fault({own.cert, locked}), says("tls-key", locked, "passphrase"));
  EXPECT_THAT(fault({stranger.cert(), own.key}), says("tls-key", own.key, "is not the key"));
  EXPECT_THAT(fault({own.cert, own.key, own.key}), says("tls-client-ca", own.key, "no PEM"));
}

TEST_F(Tls, BeyondLoopbackTakesItWithAWayToTellWhoCallsOrElseInsecure) {
  for (const char* host : {"127.0.0.1", "127.8.9.10", "[::1]", "localhost", "LocalHost"}) {
    EXPECT_EQ(refusal(host, {}), "") << host;
  }
  for (const char* host :
       {"0.0.0.0", "[::]", "192.0.2.1", "127.0.0.1.example", "localhost.example"}) {
    SCOPED_TRACE(host);
    EXPECT_THAT(refusal(host, {}), HasSubstr("--insecure"));
    EXPECT_THAT(refusal(host, {own.cert, own.key}), HasSubstr("--insecure"));
    EXPECT_THAT(refusal(host, {.token_file = "tokens"}), HasSubstr("--insecure"));
    EXPECT_EQ(refusal(host, {own.cert, own.key, authority.cert()}), "");
    EXPECT_EQ(refusal(host, {own.cert, own.key, {}, "tokens"}), "");
    EXPECT_EQ(refusal(host, {.insecure = true}), "");
  }
  EXPECT_THAT(log(), HasSubstr("insecure: whoever reaches the port"));
}

}  // namespace
}  // namespace skulk::test
