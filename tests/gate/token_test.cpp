#include <google/protobuf/empty.pb.h>

#include <set>

#include "server/gate/tokens.hpp"
#include "tests/gate/gated.hpp"
#include "tests/service/watching.hpp"

namespace skulk::test {
namespace {

const std::string kTokenFile =
    "# Who may call\n"
    "secret-of-the-admin  write *\n"
    "secret-of-the-reader read  ya\n"
    "\n"
    "secret-of-the-match  write match-*  # One game server\n"
    "secret-of-the-match  read  lobby\n";

class Bearer : public Gated {
 protected:
  void SetUp() override {
    Gated::SetUp();
    options.security.token_file = scratch.write("tokens", kTokenFile);
    start_with_yard("Bearer secret-of-the-admin");
  }

  void TearDown() override {
    server->shutdown();
    EXPECT_THAT(log(), Not(HasSubstr("secret")));
    Gated::TearDown();
  }

  [[nodiscard]] Channel channel_of(const std::string& bearer) const {
    return channel_to(address(), "Bearer secret-of-the-" + bearer);
  }

  void become(const std::string& bearer) { stub = v1::Skulk::NewStub(channel_of(bearer)); }

  grpc::Status create(const std::string& id) {
    v1::CreateEnvironmentRequest request = yard();
    request.mutable_environment()->set_id(id);
    return status_of(&Stub::CreateEnvironment, request);
  }

  /// Calls every method of the service about the yard, and names those that end with `code`.
  static std::set<std::string> methods_that_give(grpc::StatusCode code, const Channel& channel) {
    std::set<std::string> names;
    const auto* service =
        google::protobuf::DescriptorPool::generated_pool()->FindServiceByName("skulk.v1.Skulk");
    for (int i = 0; i < service->method_count(); ++i) {
      const auto* type = service->method(i)->input_type();
      const std::unique_ptr<google::protobuf::Message> request(
          google::protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
      if (type->FindFieldByName("environment")) merge_text("environment {id: 'yard'}", &*request);
      if (type->FindFieldByName("environment_id")) merge_text(kYardFrame, &*request);
      if (type->FindFieldByName("source_id")) merge_text("source_id: 'yard'", &*request);
      // So that a watch that is let in ends.
      if (type->name() == "WatchCrowdRequest") merge_text("epoch: 1", &*request);
      const std::string& name = service->method(i)->name();
      if (call_method(channel, "/skulk.v1.Skulk/" + name, *request).error_code() == code) {
        names.insert(name);
      }
    }
    return names;
  }
};

TEST_F(Bearer, HoldsATokenToItsNumberOfEnvironments) {
  scratch.write("tokens", kTokenFile + "secret-of-the-guest write guest- Max-Environments=2\n");
  server->reload_tokens();
  become("guest");
  expect_ok(create("guest-1"));
  expect_ok(create("guest-2"));

  const auto is_full = fails(grpc::RESOURCE_EXHAUSTED, "the token's limit for 'guest-*' is 2");
  EXPECT_THAT(create("guest-3"), is_full);
  EXPECT_THAT(status_of(&Stub::CloneEnvironment, "environment_id: 'guest-3' source_id: 'guest-1'"),
              is_full);
  call(&Stub::DeleteEnvironment, "environment_id: 'guest-1'");
  expect_ok(create("guest-3"));
  become("match");
  expect_ok(create("match-1"));
}

TEST_F(Bearer, HoldsATokenToItsMemory) {
  scratch.write("tokens", kTokenFile + "secret-of-the-guest write guest- max-memory=32MB\n");
  server->reload_tokens();
  become("guest");
  expect_ok(create("guest-0"));
  const auto is_full = AllOf(fails(grpc::RESOURCE_EXHAUSTED),
                             testing::Property(&grpc::Status::error_message,
                                               HasSubstr("the token's limit for 'guest-*'")));
  // Each field takes about 16 MB.
  const auto set_field = [&](const std::string& id) {
    return status_of(&Stub::UpdateCrowd, "environment_id: 'guest-0' changes {set_fields {id: '" +
                                             id + "' goals {x: 1 y: 1} cell_size: 0.3}}");
  };

  expect_ok(set_field("a"));
  expect_ok(set_field("a"));
  EXPECT_THAT(set_field("b"), is_full);
  grpc::Status status;
  for (int i = 1; i < 20 && status.ok(); ++i) status = create("guest-" + std::to_string(i));
  EXPECT_THAT(status, is_full);
  become("match");
  expect_ok(create("match-1"));
}

TEST_F(Bearer, CountsLoadedSavesOfALevelThatIsInMemory) {
  scratch.write("tokens", kTokenFile + "secret-of-the-guest write guest- max-memory=20MB\n");
  server->reload_tokens();
  become("guest");
  expect_ok(create("guest-0"));
  v1::LoadEnvironmentRequest request;
  grpc::ClientContext saving;
  const auto parts = stub->SaveEnvironment(
      &saving, request_from<v1::SaveEnvironmentRequest>("environment_id: 'guest-0'"));
  for (v1::SaveEnvironmentResponse part; parts->Read(&part);)
    *request.mutable_data() += part.data();
  expect_ok(parts->Finish());
  request.set_size(request.data().size());

  grpc::Status status;
  for (int i = 1; i < 20 && status.ok(); ++i) {
    request.set_environment_id("guest-" + std::to_string(i));
    status = call_method(channel_of("guest"), "/skulk.v1.Skulk/LoadEnvironment", request);
  }

  EXPECT_THAT(status.error_message(), HasSubstr("limit for 'guest-*' is 20 MiB"));
}

TEST_F(Bearer, CountsALevelThatAnotherTokenHasBuilt) {
  scratch.write("tokens", kTokenFile + "secret-of-the-guest write guest- max-memory=3MB\n");
  server->reload_tokens();
  become("match");
  expect_ok(create("match-1"));
  become("guest");
  EXPECT_THAT(create("guest-1").error_message(), HasSubstr("limit for 'guest-*' is 3 MiB"));
}

TEST_F(Bearer, EveryMethodNeedsAKnownToken) {
  const auto all = methods_that_give(grpc::UNAUTHENTICATED, channel_to(address()));
  EXPECT_EQ(all.size(), google::protobuf::DescriptorPool::generated_pool()
                            ->FindServiceByName("skulk.v1.Skulk")
                            ->method_count());

  for (const char* header :
       {"Bearer secret-of-the-admi", "Bearer secret-of-the-admin2", "Bearer",
        "Bearer SECRET-OF-THE-ADMIN", "secret-of-the-admin", "Basic secret-of-the-admin"}) {
    EXPECT_EQ(methods_that_give(grpc::UNAUTHENTICATED, channel_to(address(), header)), all)
        << header;
  }
  EXPECT_THAT(methods_that_give(grpc::UNAUTHENTICATED,
                                channel_to(address(), "bEARER  secret-of-the-reader")),
              testing::IsEmpty());
}

TEST_F(Bearer, AReaderIsDeniedJustTheMethodsThatChange) {
  EXPECT_THAT(
      methods_that_give(grpc::PERMISSION_DENIED, channel_of("reader")),
      testing::ElementsAre("CloneEnvironment", "CreateEnvironment", "DeleteEnvironment",
                           "LoadEnvironment", "UpdateCrowd", "UpdateLevel", "UpdateObservers"));
}

TEST_F(Bearer, AnotherPrefixIsDeniedEveryMethodThatNamesAnEnvironment) {
  auto expected = methods_that_give(grpc::UNAUTHENTICATED, channel_to(address()));
  expected.erase("GetStatus");
  expected.erase("ListEnvironments");

  EXPECT_EQ(methods_that_give(grpc::PERMISSION_DENIED, channel_of("match")), expected);
}

TEST_F(Bearer, SeesAndChangesOnlyWhatItsGrantsCover) {
  expect_ok(create("lobby-1"));
  become("match");

  expect_ok(create("match-1"));
  EXPECT_THAT(create("match"), fails(grpc::PERMISSION_DENIED));
  EXPECT_THAT(create("lobby-2"), fails(grpc::PERMISSION_DENIED));
  EXPECT_THAT(status_of(&Stub::GetEnvironment, "environment_id: 'attic'"),
              fails(grpc::PERMISSION_DENIED))
      << "NOT_FOUND would tell which ids exist";
  const v1::ListEnvironmentsResponse list = call(&Stub::ListEnvironments);
  ASSERT_EQ(list.summaries_size(), 2);
  EXPECT_EQ(list.summaries(0).id(), "lobby-1");
  EXPECT_EQ(list.summaries(1).id(), "match-1");
}

TEST_F(Bearer, ClonesWhatItMayReadIntoWhatItMayWrite) {
  expect_ok(create("lobby-1"));
  become("match");
  const auto clone = [&](const std::string& source, const std::string& id) {
    return status_of(&Stub::CloneEnvironment,
                     "source_id: '" + source + "' environment_id: '" + id + "'");
  };

  expect_ok(clone("lobby-1", "match-1"));
  EXPECT_THAT(clone("yard", "match-2"), fails(grpc::PERMISSION_DENIED));
  EXPECT_THAT(clone("lobby-1", "lobby-2"), fails(grpc::PERMISSION_DENIED));
}

TEST_F(Bearer, AReaderMayTickUntilAFrameHasChanges) {
  become("reader");
  const std::string asking = kYardFrame + "queries {" + kCrossing + "} step_seconds: 0";
  for (const std::string& changes :
       {"observer_" + kMoveGuard, std::string("level_changes {remove_doors: 'gate'}"),
        std::string("crowd_changes {clear: true}"), std::string("step_seconds: 1")}) {
    Frames frames(*stub);
    EXPECT_EQ(frames.exchange(asking).paths_size(), 1);

    EXPECT_THAT(frames.finish_with(changes), fails(grpc::PERMISSION_DENIED));
  }
  EXPECT_EQ(call(&Stub::ListObservers).revision().change(), 1);
}

TEST_F(Bearer, AReaderMayWatchACrowdUntilItsGrantGoesButMayNotStepIt) {
  become("reader");
  Watching watch(*stub, kYardFrame);
  EXPECT_THAT(status_of(&Stub::StepCrowd, "seconds: 1"), fails(grpc::PERMISSION_DENIED));
  call(&Stub::GetMinds);
  EXPECT_THAT(status_of(&Stub::GetProbabilityMap, ""), fails(grpc::NOT_FOUND, "team: "));

  scratch.write("tokens", "secret-of-the-reader read lobby\n");
  server->reload_tokens();

  EXPECT_THAT(watch.finish(), fails(grpc::PERMISSION_DENIED));
}

TEST_F(Bearer, HealthNeedsNoTokenAndReflectionNeedsAny) {
  const std::string reflect = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
  google::protobuf::Empty list_services;
  list_services.GetReflection()->MutableUnknownFields(&list_services)->AddLengthDelimited(7, "");
  google::protobuf::Empty reply;

  EXPECT_EQ(health_of(channel_to(address())), "SERVING");
  EXPECT_THAT(call_method(channel_to(address()), reflect, list_services, &reply),
              fails(grpc::UNAUTHENTICATED));
  EXPECT_EQ(reply.ByteSizeLong(), 0);
  expect_ok(call_method(channel_of("reader"), reflect, list_services, &reply));
  EXPECT_THAT(reply.SerializeAsString(), HasSubstr("skulk.v1.Skulk"));
}

TEST_F(Bearer, AWithdrawnTokenEndsItsOpenStreamAndABadFileChangesNothing) {
  Frames frames(*stub);
  scratch.write("tokens", "secret-of-the-heir write *\nsecret-of-the-rest\n");
  EXPECT_THROW(server->reload_tokens(), InvalidInput);
  EXPECT_EQ(frames.exchange(kYardFrame + "frame: 1").frame(), 1);

  scratch.write("tokens", "# All withdrawn\n");
  server->reload_tokens();

  EXPECT_THAT(frames.finish_with("frame: 2"), fails(grpc::UNAUTHENTICATED));
}

TEST(TokenFile, ReadsAlikeHoweverItWasSaved) {
  const Scratch scratch;
  for (const std::string& text :
       {kByteOrderMark + replaced(kTokenFile, "\n", "\r\n"), replaced(kTokenFile, "\n", "\r"),
        replaced(replaced(kTokenFile, "  ", "\t"), "\n", " \n "),
        replaced(replaced(kTokenFile, "write match", "Write MATCH"), "read ", "READ "),
        kTokenFile.substr(0, kTokenFile.size() - 1)}) {
    SCOPED_TRACE(text);
    const gate::Tokens tokens(scratch.write("tokens", text));

    const gate::Rights rights = tokens.rights_of("Bearer secret-of-the-match");

    EXPECT_TRUE(rights.allow("match-1", Access::kWrite));
    EXPECT_TRUE(rights.allow("lobby", Access::kRead));
    EXPECT_FALSE(rights.allow("lobby", Access::kWrite));
    EXPECT_FALSE(rights.allow("yard", Access::kRead));
  }
}

TEST(TokenFile, NamesABadLineAndQuotesNoneOfIt) {
  const Scratch scratch;
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"secret-long-enough", "three words"},
           {"secret-long-enough write", "three words"},
           {"secret-long-enough write a b", "three words"},
           {"secret-long-enough write a max-memory=secret", "above 0"},
           {"secret-long-enough write a max-memory=-1MB", "above 0"},
           {"secret-long-enough write a max-environments=2MB", "above 0"},
           {"secret-long-enough write a max-memory=1 MAX-MEMORY=2", "twice"},
           {"secret-long-enough read a max-environments=2", "grants write"},
           {"write secret-long-enough *", "read or write"},
           {"secret write *", "16 or more"},
           {"\"secret-long-enough\" write *", "16 or more"},
           {"secret-long-enough write secret_*", "prefix"},
           {"secret-long-enough write *-secret", "prefix"}}) {
    const std::string file = scratch.write("tokens", "# One\r\n\r\n" + line);

    EXPECT_THAT([&] { gate::Tokens{file}; },
                ThrowsMessage<InvalidInput>(AllOf(HasSubstr(file + "\", line 3: "),
                                                  HasSubstr(cause), Not(HasSubstr("secret")))))
        << line;
  }
}

TEST(TokenFile, SaysWhyItCannotBeRead) {
  const Scratch scratch;
  for (const auto& [file, cause] : std::vector<std::pair<std::string, std::string>>{
           {scratch.path("missing"), "No such file"},
           {scratch.path(), "Is a directory"},
           {scratch.write("empty", ""), "has no token"},
           {scratch.write("wide", std::string("\xFF\xFE#\0", 4)), "UTF-16"}}) {
    EXPECT_THAT([path = file] { gate::Tokens{path}; },
                ThrowsMessage<InvalidInput>(AllOf(HasSubstr(file), HasSubstr(cause))));
  }
}

}  // namespace
}  // namespace skulk::test
