#include <fmt/format.h>

#include "server/engine/core/parallel.hpp"
#include "server/engine/geometry/polyline.hpp"
#include "tests/bench/detour.hpp"
#include "tests/bench/grid_astar.hpp"
#include "tests/bench/parts.hpp"

namespace skulk::bench {
namespace {

/// The peers are set up for one radius and weight: those of the first query.
std::vector<PathQuery> alike(const Workload& workload, double stealth_weight) {
  std::vector<PathQuery> queries;
  queries.reserve(workload.queries.size());
  for (const PathQuery& query : workload.queries) {
    queries.push_back({query.start, query.goal, workload.queries[0].radius, stealth_weight});
  }
  return queries;
}

/// Times both planners on every query, in turns, and returns the mean of `ratio(path, peer's line)`
/// over the queries that both answer.
template <typename Peer, typename Ratio>
double race(const Snapshot& snapshot, Peer& peer, const std::vector<PathQuery>& queries, int rounds,
            Row& row, const Ratio& ratio) {
  std::vector<Path> paths(queries.size());
  std::vector<Polyline> lines(queries.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < queries.size(); ++i) {
      row.ours.time([&] { paths[i] = snapshot.plan(queries[i]); });
    }
    for (std::size_t i = 0; i < queries.size(); ++i) {
      row.theirs.time([&] { lines[i] = peer.plan(queries[i].start, queries[i].goal); });
    }
  }
  Samples ratios;
  const double rounding = 1e-7 * snapshot.level().spec().bounds.longer_side();
  for (std::size_t i = 0; i < queries.size(); ++i) {
    if (paths[i].status != PathStatus::kFound) continue;
    check(paths[i].least_clearance >= queries[i].radius - rounding, "a path is too near a wall");
    if (lines[i].size() < 2) continue;
    lines[i].front() = paths[i].points.front();
    lines[i].back() = paths[i].points.back();
    ratios.values.push_back(ratio(paths[i], lines[i]));
  }
  check(!ratios.values.empty(), "no query has a path from both planners");
  row.note = fmt::format("both answer {} of {} queries; ", ratios.values.size(), queries.size());
  return ratios.mean();
}

}  // namespace

void measure_stealth(const Workload& workload, Report& report) {
  const ThreadLimit one(1);
  const SnapshotPtr snapshot = workload.environment(workload.observers)->snapshot();
  const double weight = workload.queries[0].stealth_weight;
  const std::vector<PathQuery> queries = alike(workload, weight);
  GridAStar grid(*snapshot, cell_clearances(*workload.level), queries[0].radius, weight);

  Row row{.what = "stealth query", .peer = "grid A*"};
  const double cost =
      race(*snapshot, grid, queries, workload.rounds, row, [&](const Path& path, Polyline line) {
        // With no radius, so that a line which cuts a corner is still measured to its end.
        const Profile seen{.observer_filter = ObserverFilter().for_body(queries[0].radius)};
        const ProbeAnswer theirs =
            snapshot->probe({ask::CheckPath{std::move(line), {}, weight}, 0, seen});
        return path.cost / std::get<PathCheckAnswer>(theirs).path.cost;
      });
  check(cost < 1.02, "paths cost more than the grid's");
  row.note += fmt::format("Skulk's paths cost {:.3f} times the grid's", cost);

  Row cold{.what = "stealth query, first after a tick", .peer = row.peer, .theirs = row.theirs};
  const auto ticking = workload.environment(workload.observers);
  static_cast<void>(ticking->snapshot()->plan(queries[0]));
  ObserverChanges turn{.set = workload.observers};
  for (const PathQuery& query : queries) {
    for (Observer& observer : turn.set) observer.heading_degrees += 1e-3;
    const SnapshotPtr fresh = ticking->update(turn);
    cold.ours.time([&] { static_cast<void>(fresh->plan(query)); });
  }
  report.rows.insert(report.rows.end(), {row, cold});
}

void measure_links(const Workload& workload, Report& report) {
  constexpr std::size_t kLinks = 1000;
  const ThreadLimit one(1);
  const double reach = workload.level->spec().bounds.longer_side() / 20;
  const std::vector<Vec2> places = scatter(*workload.level, 4 * kLinks);
  LevelChanges changes;
  for (auto from = places.begin(); from != places.end() && changes.set_links.size() < kLinks;
       ++from) {
    const auto to = std::find_if(from + 1, places.end(),
                                 [&](Vec2 place) { return distance(place, *from) < reach; });
    if (to == places.end()) continue;
    changes.set_links.push_back({.id = std::to_string(from - places.begin()),
                                 .from = *from,
                                 .to = *to,
                                 .cost = 3 * distance(*from, *to)});
  }
  const auto environment = workload.environment(workload.observers);
  const SnapshotPtr without = environment->snapshot();
  const SnapshotPtr with = environment->update(changes, {}).snapshot;

  Row row{.what = "stealth query among 1,000 links", .peer = "no links"};
  Samples ratios;
  for (int round = 0; round < workload.rounds; ++round) {
    for (const PathQuery& query : workload.queries) {
      Path linked;
      Path plain;
      row.ours.time([&] { linked = with->plan(query); });
      row.theirs.time([&] { plain = without->plan(query); });
      if (plain.cost > 0) ratios.values.push_back(linked.cost / plain.cost);
    }
  }
  check(ratios.mean() < 1.01, "links make paths dearer");
  row.note = fmt::format("paths cost {:.4f} times as much", ratios.mean());
  report.rows.push_back(std::move(row));
}

void measure_frames(const Workload& workload, Report& report) {
  const ThreadLimit one(1);
  const double weight = workload.queries[0].stealth_weight;
  const std::vector<PathQuery> queries = alike(workload, weight);
  std::vector<Observer> game_like = workload.observers;
  for (Observer& observer : game_like)
    std::tie(observer.range, observer.fov_degrees) = std::pair(20, 100);

  for (const auto& [views, observers] :
       {std::pair("the scenario's", workload.observers), {"game-like", game_like}}) {
    const auto environment = workload.environment(observers);
    // The peer gets its map and its cells' costs for nothing.
    const SnapshotPtr first = environment->snapshot();
    GridAStar grid(*first, cell_clearances(*workload.level), queries[0].radius, weight);
    Samples theirs;
    for (const PathQuery& query : queries)
      theirs.time([&] { std::ignore = grid.plan(query.start, query.goal); });
    std::ignore = first->plan(queries[0]);

    int frame = 0;
    for (const auto& [count, by_cost] :
         {std::pair(1, false), {16, false}, {256, false}, {256, true}}) {
      std::vector<PathQuery> asked = queries;
      for (PathQuery& query : asked) query.cost_landmarks = by_cost;
      const std::size_t size = count;
      Row row{.what = fmt::format("frame of {} queries{}, {} views", size,
                                  by_cost ? " with cost landmarks" : "", views),
              .peer = "grid A*"};
      for (std::size_t next = 0; next < queries.size() * workload.rounds; next += size) {
        const ObserverChanges changes = patrol(observers, observers.size(), ++frame);
        double& peer_time = row.theirs.values.emplace_back();
        row.ours.time([&] {
          const SnapshotPtr snapshot = environment->update(changes);
          for (std::size_t i = next; i < next + size; ++i) {
            std::ignore = snapshot->plan(asked[i % asked.size()]);
            peer_time += theirs.values[i % queries.size()];
          }
        });
      }
      report.rows.push_back(std::move(row));
    }
  }
}

void measure_shortest(const Workload& workload, Report& report) {
  const ThreadLimit one(1);
  const Grid& grid = workload.level->summary().map_grid;
  const std::vector<float> clearances = cell_clearances(*workload.level);
  const std::vector<PathQuery> queries = alike(workload, 0);
  Row build{.what = "building the level", .peer = "Recast"};
  for (int round = 0; round < workload.rounds; ++round) {
    build.ours.time([&] { Level(workload.level->spec()); });
    build.theirs.time([&] { Detour(grid, clearances, queries[0].radius); });
  }

  Detour detour(grid, clearances, queries[0].radius);
  const SnapshotPtr snapshot = workload.environment(workload.observers)->snapshot();
  Row row{.what = "query with weight 0", .peer = "Detour"};
  const double size =
      race(*snapshot, detour, queries, 4 * workload.rounds, row,
           [](const Path& path, const Polyline& line) { return path.length / length(line); });
  check(size < 1.02, "paths are longer than Detour's");
  row.note += fmt::format("Skulk's paths are {:.4f} times as long as Detour's", size);
  report.rows.insert(report.rows.end(), {build, row});
}

}  // namespace skulk::bench
