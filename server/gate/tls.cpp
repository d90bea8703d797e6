#include "server/gate/tls.hpp"

#include <grpcpp/security/server_credentials.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <spdlog/spdlog.h>

#include <string>
#include <vector>

#include "server/engine/core/error.hpp"
#include "server/gate/file.hpp"

namespace skulk::gate {
namespace {

template <typename Object>
using Owned = std::unique_ptr<Object, void (*)(Object*)>;

/// A PEM file, checked here because gRPC would only say that it cannot listen.
class PemFile {
 public:
  PemFile(std::string_view field, const std::filesystem::path& path)
      : place_(fmt::format("{}: {:?}", field, path.string())), text_(read_secrets(field, path)) {}

  [[nodiscard]] const std::string& text() const { return text_; }

  [[noreturn]] void refuse(std::string_view cause) const {
    ERR_clear_error();
    throw InvalidInput(fmt::format("{} {}", place_, cause));
  }

  /// Throws unless there is at least one.
  [[nodiscard]] std::vector<Owned<X509>> certificates() const {
    const Owned<BIO> in = open();
    std::vector<Owned<X509>> all;
    while (X509* next = PEM_read_bio_X509(in.get(), nullptr, no_passphrase, nullptr)) {
      all.emplace_back(next, X509_free);
    }
    if (ERR_GET_REASON(ERR_peek_last_error()) != PEM_R_NO_START_LINE) {
      refuse(fmt::format("is damaged in certificate {}", all.size() + 1));
    }
    if (all.empty()) refuse("holds no PEM certificate");
    ERR_clear_error();
    return all;
  }

  [[nodiscard]] Owned<EVP_PKEY> key() const {
    Owned<EVP_PKEY> key(PEM_read_bio_PrivateKey(open().get(), nullptr, no_passphrase, nullptr),
                        EVP_PKEY_free);
    if (!key) refuse("holds no PEM private key, or one that needs a passphrase");
    return key;
  }

 private:
  /// Without this callback, OpenSSL would prompt for a passphrase at the terminal.
  static int no_passphrase(char* /*out*/, int /*size*/, int /*writing*/, void* /*data*/) {
    return -1;
  }

  [[nodiscard]] Owned<BIO> open() const {
    return {BIO_new_mem_buf(text_.data(), static_cast<int>(text_.size())), BIO_free_all};
  }

  std::string place_;
  std::string text_;
};

void check_pair(const PemFile& chain, const PemFile& key) {
  const Owned<X509> leaf = std::move(chain.certificates().front());
  if (X509_check_private_key(leaf.get(), key.key().get()) != 1) {
    key.refuse("is not the key of the first certificate of tls-cert");
  }
  if (X509_cmp_current_time(X509_get0_notAfter(leaf.get())) < 0) chain.refuse("has expired");
  const Owned<SSL_CTX> trial(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  if (SSL_CTX_use_certificate(trial.get(), leaf.get()) != 1) {
    const char* const reason = ERR_reason_error_string(ERR_peek_last_error());
    chain.refuse(fmt::format("is refused by OpenSSL: {}", reason ? reason : "it gives no reason"));
  }
}

void check_exposure(const Address& address, const SecurityOptions& options) {
  const bool encrypts = !options.tls_cert.empty();
  const bool identifies = !options.token_file.empty() || !options.tls_client_ca.empty();
  if (address.is_loopback() || (encrypts && identifies)) return;
  if (!options.insecure) {
    throw InvalidInput(fmt::format(
        "listen: {:?} is beyond loopback, which takes --tls-cert and --tls-key with --token-file "
        "or --tls-client-ca; or give --insecure",
        address.host));
  }
  spdlog::warn("insecure: {}", identifies ? "calls and their tokens cross the network in plain text"
                                          : "whoever reaches the port can change everything");
}

}  // namespace

std::shared_ptr<grpc::ServerCredentials> credentials_for(const Address& address,
                                                         const SecurityOptions& options) {
  const bool mutual = !options.tls_client_ca.empty();
  const bool tls = mutual || !options.tls_cert.empty() || !options.tls_key.empty();
  if (tls && (options.tls_cert.empty() || options.tls_key.empty())) {
    throw InvalidInput("TLS takes both --tls-cert and --tls-key");
  }
  check_exposure(address, options);
  if (!tls) return grpc::InsecureServerCredentials();

  const PemFile chain("tls-cert", options.tls_cert);
  const PemFile key("tls-key", options.tls_key);
  check_pair(chain, key);
  grpc::SslServerCredentialsOptions ssl(
      mutual ? GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY
             : GRPC_SSL_DONT_REQUEST_CLIENT_CERTIFICATE);
  ssl.pem_key_cert_pairs.push_back({key.text(), chain.text()});
  if (mutual) {
    const PemFile authorities("tls-client-ca", options.tls_client_ca);
    spdlog::info("clients need a certificate (authorities: {})", authorities.certificates().size());
    ssl.pem_root_certs = authorities.text();
  }
  return grpc::SslServerCredentials(ssl);
}

}  // namespace skulk::gate
