#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "client/session/flags.hpp"
#include "client/session/options.hpp"

/// The flags that pick a server, or set up the service in this process.
namespace skulk {

inline void add_connection_flags(CLI::App& app, SessionOptions& options) {
  const auto file = [&](const char* flag, const char* variable, std::string& path,
                        const char* help) {
    return app.add_option(flag, path, help)->envname(variable)->type_name("FILE");
  };
  for (CLI::Option* flag : {
           file("--token-file", "SKULK_TOKEN_FILE", options.token_file,
                "File with only the bearer token; or put the token in SKULK_TOKEN"),
           app.add_flag("--tls", options.tls, "Use TLS, and trust the system's authorities")
               ->envname("SKULK_TLS"),
           file("--tls-ca", "SKULK_TLS_CA", options.tls_ca,
                "Use TLS, and trust the authorities in this file"),
           file("--tls-cert", "SKULK_TLS_CERT", options.tls_cert,
                "Client certificate, for mutual TLS"),
           file("--tls-key", "SKULK_TLS_KEY", options.tls_key, "The private key of --tls-cert"),
           app.add_option("--retry-for", options.retry_for,
                          fmt::format("Seconds to wait for a server that goes away (default {})",
                                      options.retry_for))
               ->envname("SKULK_RETRY_FOR")
               ->check(between(0, 1e6)),
       }) {
    flag->group("Reaching the server");
  }
}

inline void add_service_flags(CLI::App& app, SessionOptions& options) {
  auto* server = app.add_option("--server", options.server,
                                "The skulkd to use; without one, the service runs in-process")
                     ->envname("SKULK_SERVER")
                     ->type_name("HOST:PORT");
  one_of<Backend>(app.add_option("--backend", options.backend,
                                 "In-process visibility back end (default auto, which is cpu)"),
                  {{"auto", Backend::kAuto}, {"gl", Backend::kGl}, {"cpu", Backend::kCpu}})
      ->excludes(server);
  app.add_option("--threads", options.threads, "In-process threads (default 0: all cores)")
      ->check(CLI::Range(0, 1024))
      ->excludes(server);
  app.add_option("--timeout", options.timeout, "Seconds to wait for each call (default 600)")
      ->check(between(1e-3, 1e6));
  add_connection_flags(app, options);
}

}  // namespace skulk
