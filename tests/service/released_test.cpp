#include "tests/service/released.hpp"

#include <google/protobuf/dynamic_message.h>

#include <fstream>

#include "client/levels/json.hpp"
#include "client/levels/scenario_file.hpp"
#include "tests/client/scratch.hpp"
#include "tests/service/fixture.hpp"

namespace skulk::test {
namespace {

namespace pb = google::protobuf;

using testing::Each;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Property;
using testing::SizeIs;

/// Today's server, and the files of one release.
class Released : public ServiceTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    build_into(api_, released_api(GetParam()));
    environment_id = "depot";
  }

  [[nodiscard]] static std::filesystem::path file(const std::string& name) {
    return released_file(GetParam(), name);
  }

  template <typename Message>
  [[nodiscard]] static Message recorded(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(file(name)).rdbuf();
    Message message;
    parse_json(text.str(), message);
    return message;
  }

  /// A message as a program of that release reads it: without the fields that came later.
  std::string as_then(const pb::Message& message) {
    const pb::Descriptor* type = api_.FindMessageTypeByName(message.GetTypeName());
    const std::unique_ptr<pb::Message> then(factory_.GetPrototype(type)->New());
    EXPECT_TRUE(then->ParseFromString(message.SerializeAsString()));
    then->DiscardUnknownFields();
    return then->DebugString();
  }

  void open_a_copy_of_the_store() {
    options.store.data_dir = folder_.path();
    std::filesystem::copy_file(file("skulk.sqlite"), folder_.path("skulk.sqlite"));
    start();
  }

  /// The level, the observers, the clock and the retention are as the release last answered.
  void expect_the_depot(std::uint64_t later_level_changes = 0) {
    const auto before = recorded<v1::GetEnvironmentResponse>("summary.json").summary();
    const auto reply = call(&Stub::GetEnvironment, "include_environment: true");
    EXPECT_EQ(as_then(reply.environment()),
              as_then(read_scenario(file("saved.json")).environment()));
    EXPECT_EQ(as_then(reply.summary().retention()), as_then(before.retention()));
    EXPECT_EQ(reply.summary().creation_id(), before.creation_id());

    const v1::Revision& revision = reply.summary().revision();
    EXPECT_GT(revision.epoch(), before.revision().epoch());
    EXPECT_EQ(revision.level_change(), before.revision().level_change() + later_level_changes);
    EXPECT_EQ(revision.time(), before.revision().time());
    EXPECT_FALSE(revision.observers_in_doubt());

    auto observers = call(&Stub::ListObservers);
    auto observers_before = recorded<v1::ListObserversResponse>("observers.json");
    observers.clear_revision();
    observers_before.clear_revision();
    EXPECT_EQ(as_then(observers), as_then(observers_before));
  }

  void create(const v1::Scenario& scenario) {
    start();
    v1::CreateEnvironmentRequest request;
    *request.mutable_environment() = scenario.environment();
    *request.mutable_observers() = scenario.observers();
    call(&Stub::CreateEnvironment, request);
  }

  void expect_every_agent_to_move(const v1::Scenario& scenario) {
    auto request = request_from<v1::UpdateCrowdRequest>("");
    v1::CrowdChanges& crowd = *request.mutable_changes();
    *crowd.mutable_set_fields() = scenario.fields();
    *crowd.mutable_set_trees() = scenario.trees();
    *crowd.mutable_set_teams() = scenario.teams();
    *crowd.mutable_set_agents() = scenario.agents();
    *crowd.mutable_set_bodies() = scenario.bodies();
    call(&Stub::UpdateCrowd, request);
    for (int step = 0; step < 20; ++step) call(&Stub::StepCrowd, "seconds: 0.1");

    const v1::CrowdChanges after = call(&Stub::GetCrowd).crowd();
    EXPECT_EQ(after.set_bodies_size(), scenario.bodies_size());
    ASSERT_THAT(scenario.agents(), Not(IsEmpty()));
    ASSERT_EQ(after.set_agents_size(), scenario.agents_size());
    for (int i = 0; i < scenario.agents_size(); ++i) {
      const v1::Point& from = scenario.agents(i).position();
      const v1::Point& to = after.set_agents(i).position();
      EXPECT_EQ(after.set_agents(i).id(), scenario.agents(i).id());
      EXPECT_GT(std::hypot(to.x() - from.x(), to.y() - from.y()), 0.5) << scenario.agents(i).id();
    }
  }

  pb::DescriptorPool api_;

 private:
  pb::DynamicMessageFactory factory_;
  Scratch folder_;
};

INSTANTIATE_TEST_SUITE_P(Each, Released, testing::ValuesIn(releases()));

TEST_P(Released, NothingOfItsApiHasChanged) {
  EXPECT_THAT(breaks_of(released_api(GetParam()), *pb::DescriptorPool::generated_pool()),
              IsEmpty());
}

TEST_P(Released, ItsStoreOpensWhole) {
  open_a_copy_of_the_store();
  EXPECT_THAT(call(&Stub::ListEnvironments).summaries(),
              ElementsAre(Property(&v1::EnvironmentSummary::id, "depot")));
  expect_the_depot();

  // Only the journal says that the gate, which is on the way, is shut and the fire door open.
  const v1::Path path =
      call(&Stub::PlanPath, "query {start {x: 0 y: 2} goal {x: 36 y: 3} radius: 0.4}").path();
  EXPECT_EQ(path.status(), v1::PATH_STATUS_FOUND);
  EXPECT_THAT(path.doors(), ElementsAre(Property(&v1::DoorUse::door_id, "fire")));
}

TEST_P(Released, ItsStoreTakesMoreChanges) {
  open_a_copy_of_the_store();
  call(&Stub::UpdateLevel, "changes {switch_doors {id: 'gate' state: DOOR_STATE_OPEN}}");
  call(&Stub::UpdateLevel, "changes {switch_doors {id: 'gate' state: DOOR_STATE_SHUT}}");
  start();
  expect_the_depot(2);
}

TEST_P(Released, ItsScenarioUsesEveryListAndRuns) {
  const v1::Scenario scenario = read_scenario(file("scenario.json"));
  std::vector<const pb::FieldDescriptor*> used;
  v1::Scenario::GetReflection()->ListFields(scenario, &used);
  EXPECT_THAT(used, SizeIs(api_.FindMessageTypeByName(scenario.GetTypeName())->field_count()));
  create(scenario);

  auto paths = request_from<v1::PlanPathsRequest>("");
  *paths.mutable_queries() = scenario.queries();
  EXPECT_THAT(call(&Stub::PlanPaths, paths).paths(),
              AllOf(SizeIs(scenario.queries_size()),
                    Each(Property(&v1::Path::status, v1::PATH_STATUS_FOUND))));

  auto probes = request_from<v1::RunProbesRequest>("");
  *probes.mutable_probes() = scenario.probes();
  EXPECT_THAT(call(&Stub::RunProbes, probes).results(),
              AllOf(SizeIs(scenario.probes_size()), Each(Property(&v1::ProbeResult::error, ""))));

  auto tactics = request_from<v1::RunTacticsRequest>("");
  *tactics.mutable_tactics() = scenario.tactics();
  EXPECT_THAT(call(&Stub::RunTactics, tactics).results(),
              AllOf(SizeIs(scenario.tactics_size()),
                    Each(Property(&v1::TacticalResult::status, v1::TACTICAL_STATUS_FOUND))));

  expect_every_agent_to_move(scenario);
}

TEST_P(Released, TheScenarioThatItSavedRuns) {
  const v1::Scenario scenario = read_scenario(file("saved.json"));
  create(scenario);
  EXPECT_EQ(as_then(call(&Stub::GetEnvironment, "include_environment: true").environment()),
            as_then(scenario.environment()));
  expect_every_agent_to_move(scenario);
}

}  // namespace
}  // namespace skulk::test
