#include "client/sdk/internal/channel.hpp"

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include <algorithm>
#include <cctype>

#include "client/sdk/error.hpp"
#include "client/sdk/internal/prepare_to_connect.hpp"

namespace skulk::sdk {
namespace {

void require_pem(const std::string& text, const std::string& field) {
  if (text.empty() || text.find("-----BEGIN ") != std::string::npos) return;
  throw Error(grpc::INVALID_ARGUMENT, "tls." + field + ": must be PEM text");
}

std::shared_ptr<grpc::ChannelCredentials> credentials_of(const std::optional<TlsOptions>& tls) {
  if (!tls) return grpc::InsecureChannelCredentials();
  if (tls->certificate.empty() != tls->key.empty()) {
    throw Error(grpc::INVALID_ARGUMENT, "tls: give both a certificate and its key, or neither");
  }
  require_pem(tls->ca, "ca");
  require_pem(tls->certificate, "certificate");
  require_pem(tls->key, "key");
  return grpc::SslCredentials(
      {.pem_root_certs = tls->ca, .pem_private_key = tls->key, .pem_cert_chain = tls->certificate});
}

void set_keepalive(Seconds keepalive, grpc::ChannelArguments& arguments) {
  if (!(keepalive >= Seconds(1))) {
    throw Error(grpc::INVALID_ARGUMENT, "keepalive: must be at least 1 s");
  }
  if (keepalive > std::chrono::days(1)) return;
  const auto milliseconds = static_cast<int>(1000 * keepalive.count());
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, milliseconds);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, milliseconds);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);  // No limit.
}

}  // namespace

bool is_loopback(std::string_view target) {
  for (const std::string_view scheme : {"dns:///", "dns:", "ipv4:", "ipv6:"}) {
    if (target.starts_with(scheme)) target.remove_prefix(scheme.size());
  }
  if (target.starts_with("[::1]")) return true;
  const std::string_view host = target.substr(0, target.find(':'));
  if (host.starts_with("127.")) return host.find_first_not_of("0123456789.") == host.npos;
  const auto lower = [](unsigned char c) { return std::tolower(c); };
  return std::ranges::equal(host, std::string_view("localhost"), {}, lower);
}

std::shared_ptr<grpc::Channel> channel_to(const std::string& address,
                                          const ClientOptions& options) {
  prepare_to_connect();
  grpc::ChannelArguments arguments;
  arguments.SetMaxReceiveMessageSize(kMaxMessageBytes);
  arguments.SetMaxSendMessageSize(kMaxMessageBytes);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 500);
  // Despite its name, this is the timeout of one attempt to connect.
  arguments.SetInt(GRPC_ARG_MIN_RECONNECT_BACKOFF_MS, 5000);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // The SDK retries calls itself. gRPC's retry filter aborts the process if a call ends without a
  // status, as it can when HAProxy cuts off a replica.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  if (is_loopback(address)) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  set_keepalive(options.keepalive, arguments);
  return grpc::CreateCustomChannel(address, credentials_of(options.tls), arguments);
}

}  // namespace skulk::sdk
