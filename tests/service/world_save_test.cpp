// A world that is saved and loaded, cloned, or cancelled in mid-step, goes on as one that never
// stopped.

#include <gmock/gmock.h>

#include <filesystem>

#include "client/levels/import.hpp"
#include "server/api/convert/crowd.hpp"
#include "server/api/convert/environment.hpp"
#include "server/api/convert/list.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "server/runtime/save_file.hpp"
#include "skulk/v1/scenario.pb.h"
#include "tests/support/crowd_harness.hpp"

namespace skulk::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

std::unique_ptr<World> loaded(std::string_view saved) {
  return World::load(saved, std::make_shared<CpuRenderer>());
}

std::unique_ptr<World> world_of(const v1::Scenario& scenario) {
  auto world = std::make_unique<World>(
      environment_of(service::spec_of(scenario.environment()),
                     service::list_from_proto(scenario.observers(), "observers"),
                     service::features_of(scenario.environment())));
  v1::CrowdChanges crowd;
  *crowd.mutable_set_fields() = scenario.fields();
  *crowd.mutable_set_trees() = scenario.trees();
  *crowd.mutable_set_teams() = scenario.teams();
  *crowd.mutable_set_agents() = scenario.agents();
  *crowd.mutable_set_bodies() = scenario.bodies();
  world->update_crowd(service::changes_of(crowd, {}));
  return world;
}

/// What a game might send between two steps.
GameFrame random_edit(Random& random, const World& world) {
  const SnapshotPtr snapshot = world.snapshot();
  const Box bounds = snapshot->level().spec().bounds;
  const double size = bounds.longer_side() / 60;
  const Vec2 place = random.within(bounds);
  const std::string name = "new" + std::to_string(random.below(3));
  const std::vector<AgentSpec> agents = world.crowd().record().set_agents;
  const std::vector<Door>& doors = snapshot->features().doors;
  AgentSpec agent{name, place, random.within(bounds), size / 3, 2 * size};
  const AgentSpec& other = agents.empty() ? agent : agents[random.below(agents.size())];

  GameFrame edit{.crowd = CrowdChanges()};
  switch (random.below(10)) {
    case 0: {
      Obstacle crate = block(-size, -size, size, size, static_cast<ObstacleKind>(random.below(5)));
      crate.id = name;
      crate.position = random.below(2) == 0 ? place : *other.position;
      edit.level.set_obstacles = {crate};
      break;
    }
    case 1:
      if (doors.empty()) break;
      edit.level.switch_doors = {
          {doors[random.below(doors.size())].id, static_cast<DoorState>(random.below(3))}};
      break;
    case 2:
      edit.observers.set = {
          {.id = "eye" + name, .position = place, .range = 10 * size, .velocity = {size, 0}}};
      break;
    case 3:
      agent.timed = random.below(2) == 0;
      agent.profile.observer_filter.stance = static_cast<Stance>(random.below(2));
      edit.crowd->set_agents = {agent};
      break;
    case 4:
      edit.crowd->set_goals = {{other.id, place}};
      break;
    case 5:
      edit.crowd->place = {{other.handle, place}};
      break;
    case 6:
      edit.crowd->set_bodies = {
          {.id = "body" + name, .position = place, .radius = size, .team = other.team}};
      break;
    case 7:
      edit.level.set_links = {{name, *other.position, other.goal.value_or(place)}};
      break;
    case 8:  // A small budget leaves plans and fields half done.
      edit.crowd->settings = {.work_per_plan = random.below(3) * 150U};
      break;
    default:
      edit.crowd->remove = {random.below(2) == 0 ? other.id : name};
      edit.level.remove_obstacles = {name};
  }
  return edit;
}

void expect_same_paths(const World& world, const World& original, Random& random) {
  const Box bounds = original.snapshot()->level().spec().bounds;
  const PathQuery query{.start = random.within(bounds),
                        .goal = random.within(bounds),
                        .radius = bounds.longer_side() / 200};
  const Path path = world.snapshot()->plan(query);
  const Path expected = original.snapshot()->plan(query);
  EXPECT_EQ(path.points, expected.points);
  EXPECT_EQ(path.cost, expected.cost);
}

/// Cancels the step at random polls, and finishes it each time.
void step_with_cancellations(World& world, double seconds, Random& random) {
  std::atomic<int> polls_left = 0;
  const CancelCheck cancelled = [&] { return polls_left-- <= 0; };
  bool has_begun = false;
  for (int patience = 8;; patience += patience / 2) {
    polls_left = random.below(patience);
    try {
      if (!has_begun)
        world.step(
            seconds, {}, [&] { has_begun = true; }, cancelled);
      world.crowd().finish_step(cancelled);
      world.move_eyes({}, cancelled);
      return;
    } catch (const Cancelled&) {
      EXPECT_TRUE(has_begun || !world.crowd().in_mid_step());
    }
  }
}

std::vector<std::string> bundled_scenarios() {
  std::vector<std::string> names;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(SCENARIOS)) {
    if (file.extension() != ".png") names.push_back(file.filename());
  }
  std::ranges::sort(names);
  return names;
}

class SavedScenario : public testing::TestWithParam<std::string> {};

TEST_P(SavedScenario, GoesOnAsTheUnbrokenRunDoesThroughLoadsClonesEditsAndCancellations) {
  const v1::Scenario scenario = import_level(SCENARIOS + GetParam(), {});
  for (std::uint32_t seed = 0; seed < seeds(1); ++seed) {
    Random random(seed);
    const std::unique_ptr<World> unbroken = world_of(scenario);
    std::unique_ptr<World> resumed = world_of(scenario);
    for (int step = 0; step < 240; ++step) {
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", step " << step);
      if (random.below(6) == 0) {
        const GameFrame edit = random_edit(random, *unbroken);
        std::vector<RefusedChange> refused;
        unbroken->play(edit, &refused);
        resumed->play(edit, &refused);
      }
      if (random.below(30) == 0) {
        resumed = random.below(4) == 0 ? resumed->clone({}) : loaded(resumed->save());
        expect_same_paths(*resumed, *unbroken, random);
        ASSERT_TRUE(resumed->save() == unbroken->save());
      }
      unbroken->step(0.05);
      step_with_cancellations(*resumed, 0.05, random);
      ASSERT_TRUE(resumed->crowd().state().members == unbroken->crowd().state().members);
      ASSERT_EQ(resumed->crowd().last_event(), unbroken->crowd().last_event());
    }
    EXPECT_TRUE(resumed->save() == unbroken->save());
  }
}

INSTANTIATE_TEST_SUITE_P(Bundled, SavedScenario, testing::ValuesIn(bundled_scenarios()),
                         [](const auto& test) {
                           return test.param.substr(0, test.param.find('.'));
                         });

TEST(HalfSolvedFields, GoOnInACloneAndAfterALoad) {
  World world(environment_of(room()));
  world.update_crowd({.settings = CrowdSettings{.work_per_plan = 150},
                      .set_fields = {{.id = "exit", .goals = {{9, 9}}, .cell_size = 0.1}}});
  world.step(0.05);
  const std::array copies{world.clone({}), loaded(world.save())};
  world.step(3);
  for (const std::unique_ptr<World>& copy : copies) {
    copy->step(3);
    EXPECT_TRUE(copy->save() == world.save());
  }
}

TEST(WorldFrame, ChangesTheLevelThenTheCrowdAndThenSteps) {
  World world(environment_of(room()));
  Obstacle wall = block(4, -1, 6, 11);
  wall.id = "wall";

  const SnapshotPtr after =
      world.play({.level = {.set_obstacles = {wall}},
                  .crowd = CrowdChanges{.set_agents = {walker("a", {1, 5}, Vec2{9, 5})}},
                  .step_seconds = 0.25});

  EXPECT_EQ(after->revision().time, 0.25);
  EXPECT_EQ(after->level().spec().obstacles.size(), 1U);
  EXPECT_EQ(world.crowd().state().members.at(0).status, AgentStatus::kUnreachable);
}

TEST(SavedWorld, KeepsTheRepairedGraphOfALevelWithManyEditsInFewBytes) {
  Random random(5);
  const LevelSpec level = tiled_level(random);
  World world(environment_of(level, random_observers(random, level, 8)));
  const std::size_t unedited = world.save().size();
  for (int edits = 1; edits <= 200; ++edits) {
    Obstacle crate = block(0, 0, 0.7, 0.4);
    crate.id = std::to_string(random.below(4));
    crate.position = random.within(level.bounds);
    world.environment().update({.set_obstacles = {crate}}, {});
    if (edits % 63 > 2 && edits != 200) continue;
    SCOPED_TRACE(edits);
    const std::unique_ptr<World> copy = loaded(world.save());
    EXPECT_EQ(copy->snapshot()->level().spec(), world.snapshot()->level().spec());
    for (int i = 0; i < 10; ++i) expect_same_paths(*copy, world, random);
    for (const PlacedObserver& placed : world.snapshot()->observers()) {
      EXPECT_EQ(copy->snapshot()->visibility_polygon(placed.observer.id),
                world.snapshot()->visibility_polygon(placed.observer.id));
    }
  }
  // 200 edits are 3 repairs of 4 crates, and 11 of one. A crate takes about 110 bytes.
  EXPECT_LT(world.save().size(), unedited + 2800);
}

TEST(SavedWorld, IsTheSameWhetherOrNotItsLevelWasCompactedAheadOfAnEdit) {
  World lazy(environment_of(room()));
  World eager(environment_of(room()));
  int compactions = 0;
  for (int edits = 0; edits < 130; ++edits) {
    Obstacle crate = block(0, 0, 0.7, 0.4);
    crate.id = std::to_string(edits % 5);
    crate.position = {1.0 + edits % 5, 1 + edits / 20.0};
    for (World* world : {&lazy, &eager})
      world->environment().update({.set_obstacles = {crate}}, {});
    compactions += eager.snapshot()->level().compacted({}) ? 1 : 0;
  }
  EXPECT_EQ(compactions, 2);
  EXPECT_TRUE(lazy.save() == eager.save());
}

TEST(SavedWorld, WithTooManyAgentsIsRefusedWithTheirNumber) {
  World world(environment_of(room()));
  world.update_crowd(
      {.set_agents = {walker("a", {1, 1}), walker("b", {2, 1}), walker("c", {3, 1})}});
  const auto load = [&] {
    return World::load(world.save(), std::make_shared<CpuRenderer>(), {.most_members = 1});
  };

  EXPECT_THAT(load,
              ThrowsMessage<LimitExceeded>(HasSubstr("has 3 agents and bodies, the limit is 1")));
}

TEST(SavedWorld, ThatIsDamagedCutOffOrNewerIsRefusedWithItsCause) {
  World world(environment_of(room()));
  world.update_crowd({.set_agents = {walker("a", {1, 1}, Vec2{8, 8})}});
  world.step(0.5);
  const std::string good = world.save();
  const auto expect_refused = [](const std::string& saved, const char* cause) {
    EXPECT_THAT([&] { loaded(saved); }, ThrowsMessage<Unreadable>(HasSubstr(cause)));
  };

  expect_refused("", "is empty");
  expect_refused(R"({"environment": {"id": "a scenario file"}})", "is not a saved Skulk world");
  expect_refused(good + '\n', "is damaged");
  expect_refused(std::string(good).replace(8, 1, "\x02"), "has format 2");
  for (std::size_t size = 8; size < good.size(); size += 7) {
    expect_refused(good.substr(0, size), "is cut off");
    if (size < save_file::kHeaderBytes) continue;
    expect_refused(save_file::seal(good.substr(0, size)), "is damaged");
    expect_refused(std::string(good).replace(size, 1, 1, static_cast<char>(good[size] ^ 4)),
                   "fails its checksum");
  }
}

}  // namespace
}  // namespace skulk::test
