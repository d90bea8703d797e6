#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "server/engine/level/level_cache.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "tests/support/levels.hpp"

namespace skulk::test {
namespace {

using testing::ElementsAre;
using testing::Field;

std::vector<std::string> ids(const Snapshot& snapshot) {
  std::vector<std::string> all;
  for (const PlacedObserver& placed : snapshot.observers()) all.push_back(placed.observer.id);
  return all;
}

TEST(Environment, SetsMovesAndRemovesAtOneRevisionAndKeepsTheOldSnapshot) {
  const auto environment = environment_of(room(), {{"c", {1, 1}, 30}, {"a", {2, 2}}});
  const SnapshotPtr before = environment->snapshot();
  const SnapshotPtr after =
      environment->update({.set = {{"b", {3, 3}}}, .move = {{"c", Vec2{4, 4}}}, .remove = {"a"}});
  EXPECT_THAT(ids(*after), ElementsAre("b", "c"));
  EXPECT_EQ(after->observer("c").observer, (Observer{"c", {4, 4}, 30}));
  EXPECT_EQ(after->revision().change, 2);
  EXPECT_EQ(after->revision().level_change, 1);
  EXPECT_THAT(ids(*before), ElementsAre("a", "c"));
  EXPECT_THAT(ids(*environment->update({.set = {{"c", {4, 4}, 30}}, .clear = true})),
              ElementsAre("c"));
}

TEST(Environment, ChangesThatAlterNothingMakeNoRevision) {
  const Observer guard{"guard", {1, 1}};
  const auto environment = environment_of(room(), {guard});
  EXPECT_EQ(environment->update({.set = {guard}, .clear = true})->revision().change, 1);
  EXPECT_EQ(environment->update({.move = {{"guard"}}})->revision().change, 1);
}

TEST(Environment, CanLeaveOutBadItemsAndApplyTheRest) {
  const auto environment = environment_of(room());
  const ObserverChanges changes{.set = {{"a", {1, 1}}}, .move = {{"ghost"}}, .remove = {"phantom"}};
  EXPECT_THROW(environment->update(changes), NotFound);
  std::vector<RefusedChange> refused;
  EXPECT_THAT(ids(*environment->update(changes, {}, &refused)), ElementsAre("a"));
  ASSERT_EQ(refused.size(), 2U);
  EXPECT_EQ(refused[0].fault.field, "move[0].id");
  EXPECT_EQ(refused[0].fault.reason, "no observer 'ghost'");
  EXPECT_EQ(refused[1].fault.message(), "remove[0]: no observer 'phantom'");
}

TEST(Environment, ReadersGetTheAnswerOfTheirRevisionWhileAWriterWorks) {
  LevelSpec level = room({block(4, 3, 6, 7)});
  level.cell_size = 0.05;
  const auto guard_at = [](std::uint64_t change) {
    return Observer{.id = "guard", .position = {5, change % 2 == 0 ? 1.0 : 9.0}, .range = 3};
  };
  const PathQuery query{{1, 5}, {9, 5}, 0.3};
  const std::array expected{snapshot_of(level, {guard_at(0)})->plan(query).points,
                            snapshot_of(level, {guard_at(1)})->plan(query).points};
  ASSERT_NE(expected[0], expected[1]);

  const auto environment = environment_of(level, {guard_at(1)});
  std::atomic<int> answers = 0;
  const auto read = [&] {
    while (++answers < 300) {
      const SnapshotPtr snapshot = environment->snapshot();
      EXPECT_EQ(snapshot->plan(query).points, expected[snapshot->revision().change % 2]);
    }
  };
  const std::array<std::jthread, 3> readers{std::jthread(read), std::jthread(read),
                                            std::jthread(read)};
  for (std::uint64_t change = 2; answers < 300; ++change)
    environment->update({.set = {guard_at(change)}});
}

TEST(LevelCache, BuildsEqualLevelsOnceForAsLongAsTheyAreHeld) {
  LevelCache shelf;
  std::atomic<int> builds = 0;
  const auto level_of = [&](double top) {
    return shelf.get(room({block(1, 1, 2, top)}), [&](const LevelSpec& spec) {
      ++builds;
      return std::make_shared<const Level>(spec);
    });
  };
  std::array<std::shared_ptr<const Level>, 4> levels;
  {
    std::vector<std::jthread> threads;
    threads.reserve(levels.size());
    for (auto& level : levels) threads.emplace_back([&] { level = level_of(2); });
  }
  EXPECT_EQ(builds, 1);
  EXPECT_EQ(std::ranges::count(levels, levels[0]), 4);
  EXPECT_NE(level_of(3), levels[0]);
  levels = {};
  level_of(2);
  EXPECT_EQ(builds, 3);
}

TEST(LevelCache, BuildsAgainAfterABuildHasFailed) {
  LevelCache shelf;
  const auto give_up = [](const LevelSpec&) -> std::shared_ptr<const Level> { throw Cancelled(); };
  const auto build = [](const LevelSpec& spec) { return std::make_shared<const Level>(spec); };
  EXPECT_THROW(static_cast<void>(shelf.get(room(), give_up)), Cancelled);
  EXPECT_NE(shelf.get(room(), build), nullptr);
}

}  // namespace
}  // namespace skulk::test
