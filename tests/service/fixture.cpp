#include "tests/service/fixture.hpp"

#include <google/protobuf/text_format.h>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include <random>

#include "client/sdk/internal/prepare_to_connect.hpp"

std::ostream& grpc::operator<<(std::ostream& out, const Status& status) {
  return out << "code " << status.error_code() << ", \"" << status.error_message() << '"';
}

namespace skulk::test {
namespace {

MATCHER_P(IsMessage, text, "") {
  const std::unique_ptr<google::protobuf::Message> expected(arg.New());
  merge_text(text, expected.get());
  *result_listener << "which is " << arg.ShortDebugString();
  return arg.SerializeAsString() == expected->SerializeAsString();
}

}  // namespace

void merge_text(const std::string& text, google::protobuf::Message* message) {
  ASSERT_TRUE(google::protobuf::TextFormat::MergeFromString(text, message)) << text;
}

v1::CreateEnvironmentRequest yard() {
  return parse<v1::CreateEnvironmentRequest>(R"(
    environment {
      id: "yard"
      bounds {min {} max {x: 100 y: 100}}
      cell_size: 0.25
      obstacles {
        outline: [{x: 45 y: 0}, {x: 55 y: 0}, {x: 55 y: 70}, {x: 45 y: 70}]
        kind: OBSTACLE_KIND_WALL
      }
      obstacles {
        outline: [{x: 80 y: 50}, {x: 90 y: 50}, {x: 90 y: 60}, {x: 80 y: 60}]
        holes {points: [{x: 82 y: 52}, {x: 88 y: 52}, {x: 88 y: 58}, {x: 82 y: 58}]}
        kind: OBSTACLE_KIND_WALL
      }
    }
    observers {id: "guard" position {x: 50 y: 90} range: 30})");
}

void add_varied_queries(int count, google::protobuf::RepeatedPtrField<v1::PathQuery>* out) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> place(0, 100);
  for (int i = 0; i < count; ++i) {
    v1::PathQuery* query = out->Add();
    query->set_id(std::to_string(i));
    query->set_radius(0.5 * (i % 3));
    query->set_include_corridor(i % 4 == 0);
    for (v1::Point* end : {query->mutable_start(), query->mutable_goal()}) {
      end->set_x(place(random));
      end->set_y(place(random));
    }
  }
}

testing::Matcher<grpc::Status> fails(grpc::StatusCode code, const std::string& start) {
  return AllOf(testing::Property("code", &grpc::Status::error_code, code),
               Property("message", &grpc::Status::error_message, testing::StartsWith(start)));
}

testing::Matcher<const google::protobuf::Message&> is_message(const std::string& text) {
  return IsMessage(text);
}

void ServiceTest::TearDown() {
  server.reset();
  spdlog::default_logger()->sinks().clear();
}

void ServiceTest::start() {
  server.reset();
  spdlog::default_logger()->sinks() = {std::make_shared<spdlog::sinks::ostream_sink_mt>(log_)};
  spdlog::set_level(spdlog::level::debug);
  server = std::make_unique<Server>(options);
  stub = v1::Skulk::NewStub(connect());
}

void ServiceTest::restart(std::size_t threads) {
  options.threads = threads;
  start();
  epoch = call(&Stub::CreateEnvironment, yard()).summary().revision().epoch();
}

std::string ServiceTest::final_log() {
  server->shutdown();
  return log_.str();
}

std::shared_ptr<grpc::Channel> ServiceTest::connect() const {
  sdk::prepare_to_connect();
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  return grpc::CreateCustomChannel("127.0.0.1:" + std::to_string(server->port()),
                                   grpc::InsecureChannelCredentials(), arguments);
}

void ServiceTest::expect_ok(const grpc::Status& status) { EXPECT_TRUE(status.ok()) << status; }

}  // namespace skulk::test
