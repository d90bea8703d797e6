#include <chrono>
#include <utility>

#include "server/api/convert/path.hpp"
#include "tests/service/fixture.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Planning : public ServiceTest {
 protected:
  v1::Path plan(const std::string& query) {
    return call(&Stub::PlanPath, "query {" + query + "}").path();
  }

  [[nodiscard]] v1::PlanPathsRequest batch_of(int count, const std::string& query) const {
    auto request = request_from<v1::PlanPathsRequest>("");
    const auto message = parse<v1::PathQuery>(query);
    for (int i = 0; i < count; ++i) *request.add_queries() = message;
    return request;
  }
};

TEST_F(Planning, ReturnsThePathWithItsMeasures) {
  const v1::Path path = plan(kCrossing + R"(id: "thief")");

  ASSERT_EQ(path.status(), v1::PATH_STATUS_FOUND);
  EXPECT_EQ(path.id(), "thief");
  EXPECT_THAT(path.points(0), is_message("x: 10 y: 10"));
  EXPECT_THAT(*path.points().rbegin(), is_message("x: 90 y: 10"));
  EXPECT_GT(path.length(), 148) << "the wall is in the way";
  EXPECT_NEAR(path.cost(), path.length() + 10 * path.exposure(), 1e-6);
  EXPECT_GT(path.least_clearance(), 0.49);
  ASSERT_EQ(path.sightings_size(), 1);
  const v1::Sighting& sighting = path.sightings(0);
  EXPECT_EQ(sighting.observer_id(), "guard");
  EXPECT_GT(sighting.exposure(), 10);
  EXPECT_NEAR(sighting.exposure(), path.exposure(), 1e-6);
  EXPECT_NEAR(sighting.to_distance() - sighting.from_distance(), path.exposure(), 1e-3);
  EXPECT_EQ(path.corridor_size(), 0);
}

TEST_F(Planning, HonoursEachOptionOfAQuery) {
  const v1::Path careless = plan(kCrossing + "stealth_weight: 0");
  EXPECT_EQ(careless.cost(), careless.length());
  EXPECT_GT(plan(kCrossing + "preferred_clearance: 4").least_clearance(), 3);
  EXPECT_GT(plan(kCrossing + "include_corridor: true").corridor_size(), 1);
  EXPECT_TRUE(
      service::from_proto(parse<v1::PathQuery>(kCrossing + "cost_landmarks: true")).cost_landmarks);

  const v1::Path snapped = plan("start {x: 44.9 y: 10} goal {x: 10 y: 10} radius: 1");
  EXPECT_TRUE(snapped.start_snapped());
  EXPECT_FALSE(snapped.goal_snapped());
  EXPECT_TRUE(plan("start {x: 10 y: 10} goal {x: 44.9 y: 10} radius: 1").goal_snapped());
}

TEST_F(Planning, SaysInAnOkReplyWhyThereIsNoPath) {
  for (const auto& [query, status] : std::vector<std::pair<std::string, v1::PathStatus>>{
           {"start {x: 9 y: 9} goal {x: 85 y: 55}", v1::PATH_STATUS_UNREACHABLE},
           {"start {x: 9 y: 9} goal {x: 85 y: 55} allow_partial: true", v1::PATH_STATUS_PARTIAL},
           {"start {x: 44.9 y: 9} goal {x: 9 y: 9} radius: 1 snap_distance: 0",
            v1::PATH_STATUS_START_BLOCKED},
           {"start {x: 9 y: 9} goal {x: 50 y: 9}", v1::PATH_STATUS_GOAL_BLOCKED},
           {kCrossing + "budget {max_expansions: 0}", v1::PATH_STATUS_OUT_OF_BUDGET}}) {
    EXPECT_EQ(plan(query).status(), status) << query;
  }
}

TEST_F(Planning, RefusesABadQueryAloneOrAsOneItemOfABatch) {
  EXPECT_THAT(status_of(&Stub::PlanPath, ""), fails(grpc::INVALID_ARGUMENT, "query: is required"));
  for (const auto& [query, field] : std::vector<std::pair<std::string, std::string>>{
           {"goal {}", "start: is required"},
           {"start {}", "goal: is required"},
           {"start {x: inf} goal {}", "start"},
           {"start {} goal {} radius: -1", "radius:"},
           {kCrossing + "stealth_weight: nan", "stealth_weight:"},
           {kCrossing + "budget {max_seconds: 0}", "budget.max_seconds:"},
           {kCrossing + "id: '" + std::string(129, 'x') + "'", "id: has 129 bytes"}}) {
    EXPECT_THAT(status_of(&Stub::PlanPath, "query {" + query + "}"),
                fails(grpc::INVALID_ARGUMENT, "query." + field));

    auto request = batch_of(3, kCrossing);
    *request.mutable_queries(1) = parse<v1::PathQuery>(query);
    const auto reply = call(&Stub::PlanPaths, request);
    ASSERT_EQ(reply.paths_size(), 3);
    EXPECT_EQ(reply.paths(1).status(), v1::PATH_STATUS_INVALID_QUERY);
    EXPECT_THAT(reply.paths(1).error(), StartsWith("queries[1]." + field));
    EXPECT_EQ(reply.paths(2).status(), v1::PATH_STATUS_FOUND);
  }
}

TEST_F(Planning, AnswersABatchAsItWouldEachQueryAtAnyThreadCount) {
  auto request = request_from<v1::PlanPathsRequest>("");
  add_varied_queries(200, request.mutable_queries());
  std::vector<std::string> alone;
  for (const v1::PathQuery& query : request.queries()) {
    auto single = request_from<v1::PlanPathRequest>("");
    *single.mutable_query() = query;
    alone.push_back(call(&Stub::PlanPath, single).path().SerializeAsString());
  }

  for (const std::size_t threads : {1, 2, 8}) {
    restart(threads);
    const auto reply = call(&Stub::PlanPaths, request);
    ASSERT_EQ(reply.paths_size(), 200);
    for (int i = 0; i < reply.paths_size(); ++i) {
      ASSERT_TRUE(reply.paths(i).SerializeAsString() == alone[i]) << threads << " threads, " << i;
    }
  }
}

TEST_F(Planning, SplitsABatchsExpansionsEqually) {
  const auto within = [](int expansions) {
    return kCrossing + "allow_partial: true budget {max_expansions: " + std::to_string(expansions) +
           "}";
  };
  auto request = batch_of(4, within(1'000'000));
  *request.mutable_queries(3) = parse<v1::PathQuery>(within(2));
  request.mutable_budget()->set_max_expansions(4 * 10);

  const auto reply = call(&Stub::PlanPaths, request);

  EXPECT_TRUE(reply.paths(0).cut_short());
  EXPECT_EQ(reply.paths(0).SerializeAsString(), plan(within(10)).SerializeAsString());
  EXPECT_EQ(reply.paths(3).SerializeAsString(), plan(within(2)).SerializeAsString());
}

TEST_F(Planning, CutsABatchShortOnceItsTimeIsSpent) {
  auto request = batch_of(20, kCrossing);
  request.mutable_budget()->set_max_seconds(1e-9);
  EXPECT_EQ(call(&Stub::PlanPaths, request).paths(19).status(), v1::PATH_STATUS_OUT_OF_BUDGET);

  request.mutable_budget()->set_max_seconds(1e6);
  EXPECT_EQ(call(&Stub::PlanPaths, request).paths(19).status(), v1::PATH_STATUS_FOUND);

  request.mutable_budget()->set_max_seconds(-1);
  EXPECT_THAT(status_of(&Stub::PlanPaths, request),
              fails(grpc::INVALID_ARGUMENT, "budget.max_seconds:"));
}

TEST_F(Planning, TakesBatchesFromEmptyUpToTheLimit) {
  const auto empty = call(&Stub::PlanPaths, "budget {max_expansions: 5}");
  EXPECT_EQ(empty.revision().epoch(), epoch);
  EXPECT_EQ(empty.paths_size(), 0);
  EXPECT_EQ(call(&Stub::PlanPaths, batch_of(10'000, "")).paths_size(), 10'000);
  EXPECT_THAT(status_of(&Stub::PlanPaths, batch_of(10'001, "")),
              fails(grpc::RESOURCE_EXHAUSTED, "queries: has 10001"));
}

TEST_F(Planning, StopsWorkingAtTheDeadline) {
  restart(1);
  auto fine = yard();
  fine.mutable_environment()->set_id("fine");
  fine.mutable_environment()->set_graph_spacing(0.5);
  call(&Stub::CreateEnvironment, fine);
  auto endless = batch_of(10'000, kCrossing);
  endless.set_environment_id("fine");
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(2));
  v1::PlanPathsResponse reply;

  EXPECT_THAT(stub->PlanPaths(&context, endless, &reply), fails(grpc::DEADLINE_EXCEEDED));

  call(&Stub::ListEnvironments);
  EXPECT_THAT(final_log(), HasSubstr("failed: \"cancelled\"")) << "the batch ran to its end";
}

}  // namespace
}  // namespace skulk::test
