#pragma once

#include <filesystem>

namespace skulk {

/// Who may call, and how calls are protected on their way. An empty path turns its part off.
struct SecurityOptions {
  std::filesystem::path tls_cert;       ///< PEM: the server's certificate, then its chain.
  std::filesystem::path tls_key;        ///< PEM: its private key, without a passphrase.
  std::filesystem::path tls_client_ca;  ///< PEM: every client needs a certificate that one signed.
  std::filesystem::path token_file;     ///< Every call needs one of its tokens.
  /// Listen beyond loopback even without TLS, or without either way to tell who calls.
  bool insecure = false;
};

}  // namespace skulk
