#include <fmt/format.h>

#include "server/engine/core/parallel.hpp"
#include "tests/bench/parts.hpp"

namespace skulk::bench {
namespace {

/// Adds the time that `make` takes, and the memory that its result holds.
template <typename Make>
void measure(const Make& make, Samples& times, Samples& sizes) {
  decltype(make()) made;
  const double before = megabytes_in_use();
  times.time([&] { made = make(); });
  sizes.values.push_back(megabytes_in_use() - before);
}

/// `make(large)` does the work at its plain size, or at ten times that.
template <typename Make>
void compare(const std::string& what, int rounds, Report& report, const Make& make) {
  Row time{.what = fmt::format("{}: time", what), .peer = "ten times as many"};
  Row size{.what = fmt::format("{}: memory", what), .peer = time.peer, .unit = "MB"};
  for (int round = 0; round < rounds; ++round) {
    measure([&] { return make(false); }, time.ours, size.ours);
    measure([&] { return make(true); }, time.theirs, size.theirs);
  }
  report.rows.insert(report.rows.end(), {time, size});
}

}  // namespace

void measure_memory(const Workload& workload, Report& report) {
  Samples ignored;
  Row level{.what = "a level", .unit = "MB"};
  measure([&] { return std::make_shared<const Level>(workload.level->spec()); }, ignored,
          level.ours);
  Row environment{.what = "a further environment on it", .unit = "MB"};
  measure([&] { return workload.environment(workload.observers); }, ignored, environment.ours);
  report.rows.insert(report.rows.end(), {level, environment});
}

void measure_scaling(const Workload& workload, Report& report) {
  const ThreadLimit one(1);
  const LevelSpec copies = ten_copies(*workload.level);
  compare("the level's walls", workload.rounds, report, [&](bool large) {
    return std::make_shared<const Level>(large ? copies : workload.level->spec());
  });

  const std::vector<Observer> few = guards(*workload.level, 128);
  const std::vector<Observer> many = guards(*workload.level, 1280);
  compare("128 observers", workload.rounds, report,
          [&](bool large) { return workload.environment(large ? many : few); });

  const SnapshotPtr snapshot = workload.environment(workload.observers)->snapshot();
  const std::size_t count = workload.queries.size();
  compare(fmt::format("{} queries", count), workload.rounds, report, [&](bool large) {
    std::vector<Path> paths;
    for (const PathQuery& query : workload.batch(large ? 10 * count : count))
      paths.push_back(snapshot->plan(query));
    return paths;
  });
}

}  // namespace skulk::bench
