#include "tests/service/fixture.hpp"

namespace skulk::test {
namespace {

class Load : public ServiceTest {
 protected:
  [[nodiscard]] std::string saved_yard() {
    grpc::ClientContext context;
    const auto parts =
        stub->SaveEnvironment(&context, request_from<v1::SaveEnvironmentRequest>(""));
    std::string saved;
    for (v1::SaveEnvironmentResponse part; parts->Read(&part);) saved += part.data();
    expect_ok(parts->Finish());
    return saved;
  }

  /// Loads the environment "copy" from these parts.
  [[nodiscard]] grpc::Status load(std::size_t size, const std::vector<std::string>& parts) {
    grpc::ClientContext context;
    v1::LoadEnvironmentResponse reply;
    const auto stream = stub->LoadEnvironment(&context, &reply);
    auto request = parse<v1::LoadEnvironmentRequest>("environment_id: 'copy'");
    request.set_size(size);
    for (const std::string& part : parts) {
      request.set_data(part);
      stream->Write(request);
      request.Clear();
    }
    stream->WritesDone();
    return stream->Finish();
  }

  [[nodiscard]] bool has_copy() {
    return status_of(&Stub::GetEnvironment, "environment_id: 'copy'").ok();
  }
};

TEST_F(Load, JoinsPartsOfAnySize) {
  const std::string saved = saved_yard();

  expect_ok(load(saved.size(), {"", saved.substr(0, 9), saved.substr(9), ""}));

  EXPECT_TRUE(has_copy());
}

TEST_F(Load, MakesNothingFromTooFewOrTooManyBytes) {
  const std::string saved = saved_yard();
  const std::size_t size = saved.size();
  const auto has_wrong_size = [](std::size_t said, std::size_t sent) {
    return fails(grpc::INVALID_ARGUMENT,
                 fmt::format("size: is {}, but the parts have {} bytes", said, sent));
  };

  EXPECT_THAT(load(size, {saved, "more"}), has_wrong_size(size, size + 4));
  EXPECT_THAT(load(size - 1, {saved}), has_wrong_size(size - 1, size));
  EXPECT_THAT(load(size + 1, {saved}), has_wrong_size(size + 1, size));
  EXPECT_THAT(load(0, {}), fails(grpc::INVALID_ARGUMENT, "environment_id: is required"));

  EXPECT_FALSE(has_copy());
}

}  // namespace
}  // namespace skulk::test
