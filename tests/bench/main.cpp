#include <spdlog/spdlog.h>

#include <CLI/CLI.hpp>
#include <functional>

#include "client/levels/scenario_file.hpp"
#include "server/api/convert/path.hpp"
#include "server/engine/visibility/cpu_renderer.hpp"
#include "server/registry/registry.hpp"
#include "tests/bench/parts.hpp"

namespace skulk::bench {
namespace {

Workload workload_of(const v1::Scenario& scenario, int rounds) {
  service::Registry registry(std::make_shared<CpuRenderer>(), {}, {});
  v1::CreateEnvironmentRequest request;
  *request.mutable_environment() = scenario.environment();
  request.mutable_environment()->set_id("bench");
  *request.mutable_observers() = scenario.observers();
  const SnapshotPtr snapshot = registry.create(request, {})->snapshot();
  Workload workload{.level = snapshot->shared_level(), .rounds = rounds};
  for (const PlacedObserver& placed : snapshot->observers()) {
    workload.observers.push_back(placed.observer);
  }
  for (const v1::PathQuery& query : scenario.queries())
    workload.queries.push_back(service::from_proto(query));
  if (workload.queries.empty()) throw InvalidInput("queries: the benchmark needs at least one");
  return workload;
}

int run(int argc, char** argv) {
  v1::Scenario scenario;
  const std::vector<std::pair<std::string, std::function<void(const Workload&, Report&)>>> parts{
      {"stealth", measure_stealth},
      {"frames", measure_frames},
      {"links", measure_links},
      {"timed", measure_timed},
      {"tactics", measure_tactics},
      {"shortest", measure_shortest},
      {"polygons", measure_polygons},
      {"ticks", measure_ticks},
      {"gl", measure_gl_ticks},
      {"edits", measure_edits},
      {"serving", [&](const Workload& workload,
                      Report& report) { measure_serving(workload, scenario, report); }},
      {"keeping", [&](const Workload& workload,
                      Report& report) { measure_keeping(workload, scenario, report); }},
      {"crowds", measure_crowds},
      {"guards", measure_guards},
      {"trees", measure_trees},
      {"saves", measure_saves},
      {"cancels", measure_cancels},
      {"budgets", measure_budgets},
      {"memory", measure_memory},
      {"scaling", measure_scaling}};

  CLI::App app(
      "Runs Skulk beside its peers on one scenario, and checks the answers that it times.");
  Report report;
  std::vector<std::string> only;
  app.add_option("scenario", report.workload, "A scenario file with queries")->required();
  app.add_option("--only", only, "The parts to run; default: all")
      ->delimiter(',')
      ->check(CLI::IsMember(parts));
  bool json = false;
  bool quick = false;
  app.add_flag("--json", json, "Print JSON, not a table");
  app.add_flag("--quick", quick, "Measure once, not five times");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }

  spdlog::set_level(spdlog::level::off);
  scenario = read_scenario(report.workload);
  // No peer knows of these.
  scenario.mutable_environment()->clear_doors();
  scenario.mutable_environment()->clear_links();
  scenario.mutable_environment()->clear_zones();
  const Workload workload = workload_of(scenario, quick ? 1 : 5);
  for (const auto& [name, measure] : parts) {
    if (!only.empty() && std::ranges::find(only, name) == only.end()) continue;
    fmt::print(stderr, "measuring {}\n", name);
    measure(workload, report);
  }
  report.print(json);
  return 0;
}

}  // namespace
}  // namespace skulk::bench

int main(int argc, char** argv) {
  const auto fail = [](const std::exception& error, int status) {
    std::fprintf(stderr, "skulk-bench: %s\n", error.what());
    return status;
  };
  try {
    return skulk::bench::run(argc, argv);
  } catch (const skulk::BadInput& error) {
    return fail(error, 2);
  } catch (const skulk::InvalidInput& error) {
    return fail(error, 2);
  } catch (const std::exception& error) {
    return fail(error, 1);
  }
}
