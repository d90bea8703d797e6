#include <fmt/format.h>

#include "server/engine/core/parallel.hpp"
#include "tests/bench/parts.hpp"

namespace skulk::bench {
namespace {

constexpr std::size_t kObstaclesPerRound = 12;

/// A box, a turned box or a disc, from 1% to 2% of the level across.
Obstacle ordinary_obstacle(const Level& level, std::size_t index, Vec2 position) {
  const double reach = level.spec().bounds.longer_side() * (0.005 + 0.00125 * (index % 5));
  Obstacle obstacle{.id = fmt::format("bench-{}", index),
                    .position = position,
                    .heading_degrees = index % 3 == 0 ? 0 : 137.5 * index};
  if (index % 3 < 2) {
    obstacle.shape.outline = {{-reach, -reach}, {reach, -reach}, {reach, reach}, {-reach, reach}};
    return obstacle;
  }
  for (int corner = 0; corner < 24; ++corner) {
    obstacle.shape.outline.push_back(direction(radians(15 * corner)) * reach);
  }
  return obstacle;
}

void check_against_fresh_build(const Workload& workload, const Snapshot& edited) {
  LevelSpec spec = edited.level().spec();
  spec.graph_spacing = edited.level().summary().graph_spacing;
  Workload fresh = workload;
  fresh.level = std::make_shared<const Level>(std::move(spec));
  check(edited.level().summary().wall_count == fresh.level->summary().wall_count,
        "an edited level has other walls than a fresh one");

  const SnapshotPtr snapshot = fresh.environment(fresh.observers)->snapshot();
  double cost = 0;
  double fresh_cost = 0;
  for (const PathQuery& query : workload.queries) {
    const Path path = edited.plan(query);
    const Path expected = snapshot->plan(query);
    check(path.status == expected.status, "an edited level gives another status than a fresh one");
    cost += path.cost;
    fresh_cost += expected.cost;
  }
  check(cost <= 1.02 * fresh_cost, "paths cost more in an edited level than in a fresh one");
}

}  // namespace

void measure_edits(const Workload& workload, Report& report) {
  const ThreadLimit one(1);
  Samples builds;
  for (int round = 0; round < workload.rounds; ++round) {
    builds.time([&] { Level(workload.level->spec()); });
  }

  const std::size_t count = kObstaclesPerRound * workload.rounds;
  const std::vector<Vec2> places = scatter(*workload.level, 2 * count);
  const auto environment = workload.environment(workload.observers);
  const auto measure_each = [&](const std::string& what, const auto& changes_to) {
    Row row{.what = what + " an obstacle, until queries see it", .peer = "a full build"};
    row.theirs = builds;
    int rebuilt = 0;
    double longest_compaction = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const LevelChanges changes = changes_to(ordinary_obstacle(*workload.level, i, places[i]), i);
      row.ours.time([&] { environment->update(changes, {}); });
      rebuilt += environment->snapshot()->level().rebuilt() ? 1 : 0;
      // A server does this between edits, on a thread of its own.
      Samples compaction;
      bool compacted = false;
      compaction.time(
          [&] { compacted = environment->snapshot()->level().compacted({}) != nullptr; });
      if (compacted) longest_compaction = std::max(longest_compaction, compaction.median());
    }
    check_against_fresh_build(workload, *environment->snapshot());
    row.note = fmt::format(
        "1/{:.0f} of a build; {} of {} edits needed one; compaction: {:.2f} builds",
        builds.median() / row.ours.median(), rebuilt, count, longest_compaction / builds.median());
    report.rows.push_back(row);
  };
  measure_each("adding", [](const Obstacle& obstacle, std::size_t) {
    return LevelChanges{.set_obstacles = {obstacle}};
  });
  // By its own size, or to anywhere.
  measure_each("moving", [&](const Obstacle& obstacle, std::size_t i) {
    const Vec2 place = i % 2 == 0 ? places[i] + obstacle.shape.outline[0] : places[count + i];
    return LevelChanges{.move_obstacles = {{obstacle.id, place}}};
  });
  measure_each("removing", [](const Obstacle& obstacle, std::size_t) {
    return LevelChanges{.remove_obstacles = {obstacle.id}};
  });
}

}  // namespace skulk::bench
