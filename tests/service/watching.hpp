#pragma once

#include "tests/service/fixture.hpp"

namespace skulk::test {

/// A client's end of a WatchCrowd stream, which has had its first message.
class Watching {
 public:
  Watching(Stub& stub, const std::string& text) {
    const auto request = parse<v1::WatchCrowdRequest>(text);
    context_.AddMetadata("skulk-environment", request.environment_id());
    context_.set_deadline(std::chrono::system_clock::now() + std::chrono::minutes(2));
    reader_ = stub.WatchCrowd(&context_, request);
    first = receive();
  }

  v1::WatchCrowdResponse receive() {
    v1::WatchCrowdResponse message;
    EXPECT_TRUE(reader_->Read(&message)) << "the stream has ended";
    return message;
  }

  /// Reads until the stream ends.
  grpc::Status finish() {
    for (v1::WatchCrowdResponse message; reader_->Read(&message);) {
    }
    return reader_->Finish();
  }

  void cancel() { context_.TryCancel(); }

  v1::WatchCrowdResponse first;

 private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReader<v1::WatchCrowdResponse>> reader_;
};

/// CrowdChanges that set an agent of radius 0.25, which goes 2 units a second.
inline std::string setting_agent(const std::string& id, double x, double y,
                                 const std::string& fields = "") {
  return "set_agents {id: '" + id + "' position {x: " + std::to_string(x) +
         " y: " + std::to_string(y) + "} radius: 0.25 max_speed: 2 " + fields + "} ";
}

}  // namespace skulk::test
