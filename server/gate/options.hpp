#pragma once

#include <filesystem>

namespace skulk {

/// Who may call, and how calls are encrypted. An empty path turns its feature off.
struct SecurityOptions {
  std::filesystem::path tls_cert;  ///< PEM: the server's certificate, then its chain.
  std::filesystem::path tls_key;   ///< PEM: its private key, without a passphrase.
  /// PEM: the authorities, one of which must sign each client's certificate.
  std::filesystem::path tls_client_ca;
  std::filesystem::path token_file;  ///< Every call needs a token from this file.
  /// Allows listening beyond loopback without TLS, or without tokens or client certificates.
  bool insecure = false;
};

}  // namespace skulk
