#pragma once

#include "tests/bench/report.hpp"
#include "tests/bench/workload.hpp"

namespace skulk::v1 {
class ObserverChanges;
class Scenario;
}  // namespace skulk::v1

/// The parts of the benchmark. Each adds its rows, and runs on one thread unless a row says more.
namespace skulk::bench {

/// Stealth queries beside grid A*.
void measure_stealth(const Workload& workload, Report& report);
/// A tick in which every observer moves, and then some queries, beside grid A* on those queries.
void measure_frames(const Workload& workload, Report& report);
/// Stealth queries among 1,000 short links, against the same without links.
void measure_links(const Workload& workload, Report& report);
/// Timed queries among patrols beside plain ones.
void measure_timed(const Workload& workload, Report& report);
/// Each tactical question beside a plain query.
void measure_tactics(const Workload& workload, Report& report);
/// Building the level, and queries of weight 0, beside Recast and Detour.
void measure_shortest(const Workload& workload, Report& report);
/// Visibility polygons beside CGAL.
void measure_polygons(const Workload& workload, Report& report);
/// Moving observers on the CPU back end, beside a scalar rasteriser.
void measure_ticks(const Workload& workload, Report& report);
/// Moving observers on the GL back end, beside the CPU one.
void measure_gl_ticks(const Workload& workload, Report& report);
/// Adding, moving and removing obstacles, beside a full build.
void measure_edits(const Workload& workload, Report& report);
/// Batches and many clients, through gRPC on loopback.
void measure_serving(const Workload& workload, const v1::Scenario& scenario, Report& report);
/// Clones beside builds, and changes to a durable environment beside those to an ephemeral one.
void measure_keeping(const Workload& workload, const v1::Scenario& scenario, Report& report);
/// Steps of a crowd beside DetourCrowd's, at ten times the size, and on two threads.
void measure_crowds(const Workload& workload, Report& report);
/// Steps of a crowd with behaviour trees beside those of one without.
void measure_trees(const Workload& workload, Report& report);
/// A crowd among guards that turn, against guards that stand.
void measure_guards(const Workload& workload, Report& report);
/// Saving and loading a world, beside its steps.
void measure_saves(const Workload& workload, Report& report);
/// How long extreme requests go on after they are cancelled.
void measure_cancels(const Workload& workload, Report& report);
/// How long queries go on after their budget.
void measure_budgets(const Workload& workload, Report& report);
/// What a level and a further environment take.
void measure_memory(const Workload& workload, Report& report);
/// Ten times the walls, observers and queries.
void measure_scaling(const Workload& workload, Report& report);

/// Moves every observer to where it is in a frame.
[[nodiscard]] v1::ObserverChanges frame_changes(const Workload& workload, int frame);

}  // namespace skulk::bench
