#include <fmt/format.h>

#include "server/engine/core/parallel.hpp"
#include "tests/bench/parts.hpp"

namespace skulk::bench {
namespace {

/// Those without a patrol keep turning, once in 8 to 20 seconds.
std::vector<Observer> all_on_patrol(std::vector<Observer> observers) {
  for (std::size_t i = 0; i < observers.size(); ++i) {
    Observer& observer = observers[i];
    if (observer.patrol) continue;
    observer.patrol = {.loop = true};
    for (const double quarter : {0, 1, 2, 3, 4}) {
      observer.patrol->keyframes.push_back(
          {quarter * (2.0 + i % 4), observer.position, observer.heading_degrees + 90 * quarter});
    }
  }
  return observers;
}

/// What a path suffers when it is walked at once and at full speed.
double exposure_when_walked(const Snapshot& snapshot, PathQuery query, const Path& path) {
  query.stealth_weight = 0;
  query.previous = {path.points, path.links, 1};
  const Path walked = snapshot.plan(query);
  check(walked.kept_previous, "a snapshot's path cannot be walked");
  return walked.exposure;
}

}  // namespace

void measure_timed(const Workload& workload, Report& report) {
  const ThreadLimit one(1);
  const std::vector<Observer> observers = all_on_patrol(workload.observers);
  const SnapshotPtr snapshot = workload.environment(observers)->snapshot();
  Row warm{.what = "timed query", .peer = "plain query"};
  Row cold{.what = "timed query, first after a change", .peer = warm.peer};
  Samples timed_costs;
  Samples timed_exposures;
  Samples plain_exposures;
  for (PathQuery timed : workload.queries) {
    if (!timed.timing) timed.timing = {workload.level->spec().bounds.longer_side() / 50};
    PathQuery plain = timed;
    plain.timing.reset();
    const Path first = snapshot->plan(plain);
    if (first.status != PathStatus::kFound) continue;
    plain_exposures.values.push_back(exposure_when_walked(*snapshot, timed, first));
    const Path path = snapshot->plan(timed);
    timed_exposures.values.push_back(path.exposure);
    timed_costs.values.push_back(path.cost);
    for (int round = 0; round < workload.rounds; ++round) {
      warm.ours.time([&] { static_cast<void>(snapshot->plan(timed)); });
      warm.theirs.time([&] { static_cast<void>(snapshot->plan(plain)); });
    }
    const SnapshotPtr fresh = workload.environment(observers)->snapshot();
    cold.ours.time([&] { static_cast<void>(fresh->plan(timed)); });
  }
  check(timed_exposures.mean() <= plain_exposures.mean(), "timed paths are seen more");
  warm.note = fmt::format(
      "mean cost {:.1f}; mean exposure {:.2f}, and {:.2f} when the plain paths are walked",
      timed_costs.mean(), timed_exposures.mean(), plain_exposures.mean());
  cold.theirs = warm.theirs;
  report.rows.insert(report.rows.end(), {warm, cold});
}

}  // namespace skulk::bench
