#include <fmt/core.h>

#include <vector>

#include "client/cli/commands.hpp"
#include "client/cli/output.hpp"
#include "client/cli/session.hpp"
#include "client/levels/import.hpp"
#include "client/levels/scenario_file.hpp"

namespace skulk::cli {
namespace {

void print_table(const std::vector<v1::EnvironmentSummary>& summaries) {
  Table table({"ID", "BOUNDS", ">FREE AREA", ">OBSTACLES", ">WALLS", ">DOORS?", ">LINKS?",
               ">ZONES?", ">OBSERVERS", ">NODES", ">EDGES", ">CHANGE"});
  const auto if_any = [](std::uint32_t count) { return count > 0 ? std::to_string(count) : ""; };
  for (const v1::EnvironmentSummary& summary : summaries) {
    table.add(
        {summary.id(), to_text(summary.bounds().min()) + " to " + to_text(summary.bounds().max()),
         fmt::format("{:.7g}", summary.free_area()), std::to_string(summary.obstacle_count()),
         std::to_string(summary.wall_count()), if_any(summary.door_count()),
         if_any(summary.link_count()), if_any(summary.zone_count()),
         std::to_string(summary.observer_count()), std::to_string(summary.graph_node_count()),
         std::to_string(summary.graph_edge_count()), std::to_string(summary.revision().change())});
  }
  table.print();
}

void save(const sdk::Environment& environment, const std::string& file) {
  v1::GetEnvironmentRequest request;
  request.set_include_environment(true);
  v1::Scenario scenario;
  *scenario.mutable_environment() = environment.get(request).environment();
  *scenario.mutable_observers() = environment.list_observers().observers();
  write_scenario(file, scenario);
}

}  // namespace

void create_environment(const Options& options) {
  const sdk::Client client = connect(options);
  const v1::Scenario scenario = import_level(options.input, options.level);
  const std::string& id =
      options.environment_id.empty() ? scenario.environment().id() : options.environment_id;
  const v1::CreateEnvironmentResponse response = load(client, scenario, id).response;
  if (options.json) return print_json(response);
  print_table({response.summary()});
}

void list_environments(const Options& options) {
  const v1::ListEnvironmentsResponse response = connect(options).list_environments();
  if (options.json) return print_json(response);
  print_table({response.summaries().begin(), response.summaries().end()});
}

void get_environment(const Options& options) {
  const sdk::Environment environment = connect(options).open_environment(options.environment_id);
  const v1::GetEnvironmentResponse response = environment.get();
  if (!options.out.empty()) save(environment, options.out);
  if (options.json) return print_json(response);
  print_table({response.summary()});
}

void delete_environment(const Options& options) {
  const v1::DeleteEnvironmentResponse response =
      connect(options).open_environment(options.environment_id).destroy();
  if (options.json) return print_json(response);
  print_line("deleted " + options.environment_id);
}

}  // namespace skulk::cli
