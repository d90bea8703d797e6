#pragma once

#include <utility>

#include "tests/service/fixture.hpp"

namespace skulk::test {

/// A client's end of a Tick stream.
class Frames {
 public:
  explicit Frames(Stub& stub) : stream_(stub.Tick(&context_)) {}

  void send(const v1::TickRequest& frame) { stream_->Write(frame); }

  v1::TickResponse receive() {
    v1::TickResponse reply;
    EXPECT_TRUE(stream_->Read(&reply)) << "the stream has ended";
    return reply;
  }

  v1::TickResponse exchange(const std::string& frame) {
    send(parse<v1::TickRequest>(frame));
    return receive();
  }

  void half_close() {
    if (!std::exchange(half_closed_, true)) stream_->WritesDone();
  }

  /// Half-closes, and puts the replies that are still to come in `rest`.
  grpc::Status finish() {
    half_close();
    for (v1::TickResponse reply; stream_->Read(&reply);) rest.push_back(reply);
    return stream_->Finish();
  }

  grpc::Status finish_with(const std::string& frame) {
    send(parse<v1::TickRequest>(frame));
    return finish();
  }

  std::vector<v1::TickResponse> rest;

 private:
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::TickRequest, v1::TickResponse>> stream_;
  bool half_closed_ = false;
};

inline auto item_error(const std::string& id, const std::string& start) {
  return AllOf(testing::Property(&v1::ItemError::id, id),
               testing::Property(&v1::ItemError::message, testing::StartsWith(start)));
}

}  // namespace skulk::test
