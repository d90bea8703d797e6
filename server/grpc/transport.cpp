#include "server/grpc/transport.hpp"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/grpcpp.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/resource_quota.h>
#include <grpcpp/support/server_interceptor.h>

#include <algorithm>
#include <mutex>
#include <string_view>

#include "grpc/health/v1/health.pb.h"

namespace skulk::service {
namespace {

/// gRPC's own threads serve only reflection. When these run out, gRPC refuses further calls of it.
constexpr int kMostReflectionThreads = 64;

/// gRPC's buffers hold this many of the largest requests, and at least `kLeastBufferBytes`.
constexpr std::size_t kBufferedMessages = 8;
constexpr std::size_t kLeastBufferBytes = 128 << 20;

constexpr int kPingAfterMilliseconds = 60'000;
constexpr int kLeastClientPingMilliseconds = 500;

/// Checks the token of reflection calls only, since an interceptor slows every read and write.
class ReflectionGuard final : public grpc::experimental::ServerInterceptorFactoryInterface {
 public:
  explicit ReflectionGuard(const gate::Tokens& tokens) : tokens_(tokens) {}

  grpc::experimental::Interceptor* CreateServerInterceptor(
      grpc::experimental::ServerRpcInfo* info) override {
    if (!std::string_view(info->method()).starts_with("/grpc.reflection.")) return nullptr;
    return new Check(tokens_, *info->server_context());
  }

 private:
  class Check final : public grpc::experimental::Interceptor {
   public:
    Check(const gate::Tokens& tokens, grpc::ServerContextBase& context)
        : tokens_(tokens), context_(context) {}

    void Intercept(grpc::experimental::InterceptorBatchMethods* batch) override {
      using enum grpc::experimental::InterceptionHookPoints;
      try {
        if (batch->QueryInterceptionHookPoint(POST_RECV_INITIAL_METADATA)) {
          std::ignore = tokens_.rights_of(header_of(context_, "authorization"));
        }
      } catch (const Error& error) {
        grpc_call_cancel_with_status(context_.c_call(), GRPC_STATUS_UNAUTHENTICATED, error.what(),
                                     nullptr);
      }
      batch->Proceed();
    }

   private:
    const gate::Tokens& tokens_;
    grpc::ServerContextBase& context_;
  };

  const gate::Tokens& tokens_;
};

}  // namespace

void enable_health_and_reflection() {
  static std::once_flag once;
  std::call_once(once, [] {
    google::protobuf::LinkMessageReflection<grpc::health::v1::HealthCheckRequest>();
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
  });
}

void set_bounds(grpc::ServerBuilder& builder, const Limits& limits) {
  builder.SetMaxReceiveMessageSize(static_cast<int>(limits.message_bytes));
  builder.SetMaxSendMessageSize(limits::kMessageBytes);
  // gRPC 1.51 inflates a whole message before it looks at the size, outside any quota.
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_DEFLATE, false);
  builder.SetCompressionAlgorithmSupportStatus(GRPC_COMPRESS_GZIP, false);

  grpc::ResourceQuota quota;
  quota.SetMaxThreads(kMostReflectionThreads);
  quota.Resize(std::max(kBufferedMessages * limits.message_bytes, kLeastBufferBytes));
  builder.SetResourceQuota(quota);

  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingAfterMilliseconds);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_PERMIT_WITHOUT_CALLS, 1);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                             kLeastClientPingMilliseconds);
}

void guard_reflection(grpc::ServerBuilder& builder, const gate::Tokens& tokens) {
  std::vector<std::unique_ptr<grpc::experimental::ServerInterceptorFactoryInterface>> guards;
  guards.push_back(std::make_unique<ReflectionGuard>(tokens));
  builder.experimental().SetInterceptorCreators(std::move(guards));
}

std::string_view header_of(const grpc::ServerContextBase& context, std::string_view name) {
  const auto& headers = context.client_metadata();
  const auto found = headers.find({name.data(), name.size()});
  if (found == headers.end()) return {};
  return {found->second.data(), found->second.size()};
}

}  // namespace skulk::service
