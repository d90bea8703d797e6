#include "client/session/connect.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "client/levels/bad_input.hpp"
#include "client/levels/file.hpp"
#include "client/levels/text.hpp"
#include "client/session/warnings.hpp"

namespace skulk {
namespace {

std::string read_text(const std::string& file) {
  return in_file(file, [&] { return std::string(trimmed(as_utf8(read_file(file)))); });
}

/// No error message quotes the token.
std::string read_token(const std::string& file) {
  const char* const variable = std::getenv("SKULK_TOKEN");
  std::string token =
      !file.empty() ? read_text(file) : std::string(trimmed(variable != nullptr ? variable : ""));
  const bool one_word = std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; });
  if (one_word && (file.empty() || !token.empty())) return token;
  throw BadInput(file.empty() ? "SKULK_TOKEN" : file,
                 "must hold one token of printable ASCII, and nothing else");
}

std::string read_pem(const std::string& file, std::string_view label) {
  if (file.empty()) return "";
  const std::string text = read_text(file);
  if (text.find(std::string(label) + "-----") == std::string::npos) {
    throw BadInput(file, "holds no " + lower_case(label) + " in PEM form");
  }
  return text + '\n';
}

}  // namespace

sdk::ClientOptions client_options(const SessionOptions& options) {
  if (options.server.empty()) {
    throw BadInput("this needs a running skulkd: give --server HOST:PORT or set SKULK_SERVER");
  }
  if (options.tls_cert.empty() != options.tls_key.empty()) {
    throw BadInput("--tls-cert and --tls-key go together (see --help)");
  }
  sdk::ClientOptions client{.timeout = sdk::Seconds(options.timeout),
                            .retry_for = sdk::Seconds(options.retry_for)};
  client.token = read_token(options.token_file);
  if (options.tls || !options.tls_ca.empty() || !options.tls_cert.empty()) {
    sdk::TlsOptions& tls = client.tls.emplace();
    tls.ca = read_pem(options.tls_ca, "CERTIFICATE");
    tls.certificate = read_pem(options.tls_cert, "CERTIFICATE");
    tls.key = read_pem(options.tls_key, "PRIVATE KEY");
  }
  return client;
}

sdk::Client connect(const SessionOptions& options) {
  return sdk::Client(options.server, client_options(options));
}

sdk::CreatedEnvironment create(const sdk::Client& client, const v1::Scenario& scenario,
                               const std::string& id, const v1::Retention& retention, double time) {
  v1::CreateEnvironmentRequest request;
  *request.mutable_environment() = scenario.environment();
  *request.mutable_observers() = scenario.observers();
  *request.mutable_retention() = retention;
  request.set_time(time);
  request.mutable_environment()->set_id(id);
  sdk::CreatedEnvironment created = client.create_environment(std::move(request));
  warn_of(created.response.moved_eyes());
  return created;
}

}  // namespace skulk
