#include <fmt/format.h>

#include <utility>

#include "server/engine/core/parallel.hpp"
#include "server/engine/geometry/polyline.hpp"
#include "server/engine/tactics/tactical_query.hpp"
#include "tests/bench/parts.hpp"

namespace skulk::bench {

/// Each query's agent asks each question. Its goal is the target, and a threat stands on its path.
void measure_tactics(const Workload& workload, Report& report) {
  const ThreadLimit one(1);
  const SnapshotPtr snapshot = workload.environment(workload.observers)->snapshot();
  std::vector<Row> rows;
  for (const char* what : {"hiding spots", "flight", "vantage points", "alternatives"}) {
    rows.push_back({.what = what, .peer = "plain query"});
  }
  std::vector<Samples> counts(rows.size());
  const double side = workload.level->spec().bounds.longer_side();
  for (PathQuery plain : workload.queries) {
    const std::optional<Timing> timing = std::exchange(plain.timing, std::nullopt);
    const Path path = snapshot->plan(plain);
    if (path.status != PathStatus::kFound) continue;
    const Threat threat{first_part(path.points, side / 10).back()};
    const std::vector<decltype(TacticalQuery::question)> questions{
        ask::Hide{{10}, {threat}}, ask::Flee{{threat}}, ask::Vantage{plain.goal, {10}},
        ask::Alternatives{plain.goal}};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const TacticalQuery query{.question = questions[i],
                                .start = plain.start,
                                .radius = plain.radius,
                                .stealth_weight = plain.stealth_weight,
                                .profile = plain.profile,
                                .timing = timing};
      counts[i].values.push_back(static_cast<double>(snapshot->run_tactic(query).options.size()));
      for (int round = 0; round < workload.rounds; ++round) {
        rows[i].ours.time([&] { static_cast<void>(snapshot->run_tactic(query)); });
        rows[i].theirs.time([&] { static_cast<void>(snapshot->plan(plain)); });
      }
    }
  }
  check(counts.back().quantile(0) >= 1, "a goal that has a path has no alternatives");
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].note = fmt::format("{:.1f} options of 3 on average", counts[i].mean());
    report.rows.push_back(rows[i]);
  }
}

}  // namespace skulk::bench
