#include "client/sdk/internal/connection.hpp"

#include <grpcpp/channel.h>

#include <algorithm>
#include <array>
#include <random>
#include <string_view>
#include <utility>

namespace skulk::sdk {
namespace {

/// gRPC aborts on a header with a byte that is not printable ASCII, and proxies trim spaces.
bool unfit_for_header(char c) { return c <= ' ' || c > '~'; }

/// An id as a safe header value. Only an invalid id changes, and the server rejects that anyway.
std::string as_header(const std::string& id) {
  constexpr std::size_t kMaxBytes = 128;
  std::string value = id.substr(0, kMaxBytes);
  std::replace_if(value.begin(), value.end(), unfit_for_header, '?');
  return value;
}

/// 96 random bits.
std::string random_prefix() {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::random_device random;
  std::string prefix;
  for (int word = 0; word < 3; ++word) {
    const std::uint32_t bits = random();
    for (int shift = 0; shift < 32; shift += 4) prefix += kDigits[(bits >> shift) & 15];
  }
  return prefix + '-';
}

/// Whether a status has gRPC's wording for a stream that a proxy or a dying server has cut.
bool was_cut(const grpc::Status& status) {
  constexpr std::array kWordings{"RST_STREAM", "http2 header with status", "Stream removed",
                                 "No status received"};
  const std::string message = status.error_message();
  return (status.error_code() == grpc::INTERNAL || status.error_code() == grpc::UNKNOWN) &&
         std::any_of(kWordings.begin(), kWordings.end(),
                     [&](const char* words) { return message.find(words) != std::string::npos; });
}

}  // namespace

Context::Context(const std::string& environment_id, const std::string& token, Deadline deadline,
                 const std::stop_token& stop)
    : on_stop_(stop, [this] { TryCancel(); }) {
  set_deadline(deadline);
  if (!environment_id.empty()) AddMetadata("skulk-environment", as_header(environment_id));
  if (!token.empty()) AddMetadata("authorization", "Bearer " + token);
}

Connection::Connection(std::shared_ptr<grpc::Channel> channel, ClientOptions options)
    : channel_(std::move(channel)),
      stub_(v1::Skulk::NewStub(channel_)),
      options_(std::move(options)),
      id_prefix_(random_prefix()) {
  if (std::any_of(options_.token.begin(), options_.token.end(), unfit_for_header)) {
    throw Error(grpc::INVALID_ARGUMENT, "token: must be printable ASCII without spaces");
  }
}

Error Connection::error_of(const grpc::Status& status, const Context& context,
                           const std::stop_token& stop) const {
  const grpc::StatusCode code = status.error_code();
  if ((code == grpc::CANCELLED && !stop.stop_requested()) || was_cut(status)) {
    return {grpc::UNAVAILABLE, "the call was cut off: " + status.error_message()};
  }
  if (code != grpc::UNAVAILABLE && code != grpc::CANCELLED && code != grpc::DEADLINE_EXCEEDED) {
    note_answer();
  }
  // This is how gRPC reports a request that the server could not parse: of a stream, and unary.
  if (code == grpc::INTERNAL &&
      (status.error_message().empty() || status.error_message() == "Unable to parse request")) {
    return {grpc::INVALID_ARGUMENT, "the request could not be read; all its text must be UTF-8"};
  }
  // gRPC refuses an oversized request before the server sees it, so the server cannot name its
  // flag.
  if (code == grpc::RESOURCE_EXHAUSTED &&
      status.error_message().find("Received message larger than max") != std::string::npos) {
    return {code, status.error_message() + "; skulkd's --max-message-bytes limits each request"};
  }
  const auto& trailers = context.GetServerTrailingMetadata();
  const auto text_of = [&](const char* name) {
    const auto found = trailers.find(name);
    return found == trailers.end() ? std::string()
                                   : std::string(found->second.begin(), found->second.end());
  };
  if (trailers.contains("skulk-field"))
    return Error::at(text_of("skulk-field"), text_of("skulk-reason-bin"), code);
  return {code, status.error_message(), trailers.contains("skulk-overloaded")};
}

bool Connection::is_retryable(const Error& error) const {
  // An in-process channel counts as shut down. Its server never comes back, and gRPC crashes on a
  // call to an in-process server that has gone.
  return error.code() == grpc::UNAVAILABLE && answered_ && options_.retry_for > Seconds::zero() &&
         channel_->GetState(false) != GRPC_CHANNEL_SHUTDOWN;
}

v1::LoadEnvironmentResponse Connection::attempt(decltype(&Stub::LoadEnvironment) method,
                                                Context& context,
                                                const v1::LoadEnvironmentRequest& request,
                                                grpc::Status& status) const {
  constexpr std::size_t kPartBytes = 64 << 10;
  v1::LoadEnvironmentResponse response;
  const auto writer = (stub().*method)(&context, &response);
  const std::string& data = request.data();
  v1::LoadEnvironmentRequest part = request;
  part.set_size(data.size());
  part.clear_data();
  for (std::size_t sent = 0; writer->Write(part) && sent < data.size(); sent += kPartBytes) {
    part = {};
    part.set_data(data.substr(sent, kPartBytes));
  }
  writer->WritesDone();
  status = writer->Finish();
  return response;
}

v1::SaveEnvironmentResponse joined(std::vector<v1::SaveEnvironmentResponse> parts) {
  v1::SaveEnvironmentResponse whole = std::move(parts.at(0));
  for (std::size_t i = 1; i < parts.size(); ++i) whole.mutable_data()->append(parts[i].data());
  return whole;
}

}  // namespace skulk::sdk
