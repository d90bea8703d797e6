#include <fmt/core.h>

#include <string_view>
#include <vector>

#include "client/cli/commands.hpp"
#include "client/cli/output.hpp"
#include "client/cli/output_file.hpp"
#include "client/cli/table.hpp"
#include "client/levels/import.hpp"
#include "client/levels/json.hpp"
#include "client/levels/scenario_file.hpp"
#include "client/session/connect.hpp"
#include "client/session/saved_world.hpp"
#include "client/session/scenario_crowd.hpp"

namespace skulk::cli {
namespace {

std::string retention_of(const v1::Retention& retention) {
  std::string words = in_words(v1::Durability_Name(retention.durability()), "DURABILITY_");
  if (retention.idle_seconds() == 0) return words;
  return fmt::format("{}, {:g} s idle", words, retention.idle_seconds());
}

void print_table(const std::vector<v1::EnvironmentSummary>& summaries) {
  Table table({"ID", "BOUNDS", ">FREE AREA", ">OBSTACLES", ">WALLS", ">DOORS?", ">LINKS?",
               ">ZONES?", ">OBSERVERS", ">NODES", ">EDGES", ">CHANGE", ">LEVEL CHANGE", "KEPT",
               "LOADED"});
  const auto if_any = [](std::uint32_t count) { return count > 0 ? std::to_string(count) : ""; };
  for (const v1::EnvironmentSummary& summary : summaries) {
    table.add(
        {summary.id(), to_text(summary.bounds().min()) + " to " + to_text(summary.bounds().max()),
         fmt::format("{:.7g}", summary.free_area()), std::to_string(summary.obstacle_count()),
         std::to_string(summary.wall_count()), if_any(summary.door_count()),
         if_any(summary.link_count()), if_any(summary.zone_count()),
         std::to_string(summary.observer_count()), std::to_string(summary.graph_node_count()),
         std::to_string(summary.graph_edge_count()), std::to_string(summary.revision().change()),
         std::to_string(summary.revision().level_change()), retention_of(summary.retention()),
         summary.loaded() ? "yes" : "no"});
  }
  table.print();
}

template <class Response>
void print_summaries(const Response& response, const std::vector<v1::EnvironmentSummary>& summaries,
                     bool json) {
  for (const v1::EnvironmentSummary& summary : summaries) warn_of(summary.revision(), summary.id());
  if (json) return print_json(response);
  print_table(summaries);
}

/// A client for a command that makes an environment and exits, and so needs no checkpoint.
sdk::Client connect_briefly(const Options& options) {
  sdk::ClientOptions briefly = client_options(options);
  briefly.restore = false;
  return sdk::Client(options.server, briefly);
}

}  // namespace

void create_environment(const Options& options) {
  const sdk::Client client = connect_briefly(options);
  const v1::Scenario scenario = import_level(options.input, options.level);
  const std::string& id =
      options.environment_id.empty() ? scenario.environment().id() : options.environment_id;
  auto [environment, response] = create(client, scenario, id, options.retention);
  try {
    if (has_crowd(scenario)) send_crowd(environment, crowd_of(scenario));
  } catch (const sdk::Error& error) {
    if (error.code() != grpc::UNAVAILABLE) environment.destroy();
    throw;
  }
  // Agents with eyes are observers.
  if (has_crowd(scenario)) *response.mutable_summary() = environment.get().summary();
  warn_of_unknown_steering_target(scenario);
  print_summaries(response, {response.summary()}, options.json);
}

void clone_environment(const Options& options) {
  v1::CloneEnvironmentRequest request;
  request.set_source_id(options.source_id);
  request.set_environment_id(options.environment_id);
  *request.mutable_retention() = options.retention;
  const v1::CloneEnvironmentResponse response =
      connect_briefly(options).clone_environment(request).response;
  warn_of(response.moved_eyes());
  print_summaries(response, {response.summary()}, options.json);
}

void save_environment(const Options& options) {
  OutputFile file(options.out);
  const sdk::Environment environment = connect(options).open_environment(options.environment_id);
  v1::SaveEnvironmentResponse saved = environment.save();
  file.draft.write(saved.data());
  file.draft.commit();
  warn_of(saved.revision(), environment.id());
  const std::size_t bytes = saved.data().size();
  saved.clear_data();
  if (options.json) return print_json(saved);
  print_line(fmt::format("saved {} at {:.2f} s, in {} bytes", environment.id(),
                         saved.revision().time(), bytes));
}

void load_environment(const Options& options) {
  SavedWorld saved = read_saved_world(options.saved_world);
  const std::string id = options.environment_id.empty() ? saved.id : options.environment_id;
  const v1::LoadEnvironmentResponse response =
      load_saved_world(connect_briefly(options), std::move(saved), id, options.retention).response;
  print_summaries(response, {response.summary()}, options.json);
}

void list_environments(const Options& options) {
  const v1::ListEnvironmentsResponse response = connect(options).list_environments();
  print_summaries(response, {response.summaries().begin(), response.summaries().end()},
                  options.json);
}

void get_environment(const Options& options) {
  const sdk::Environment environment = connect(options).open_environment(options.environment_id);
  const v1::GetEnvironmentResponse response = environment.get();
  if (!options.out.empty()) write_scenario(options.out, scenario_in(environment));
  print_summaries(response, {response.summary()}, options.json);
}

void show_or_set_clock(const Options& options) {
  const sdk::Environment environment = connect(options).open_environment(options.environment_id);
  v1::Revision revision = environment.get().summary().revision();
  if (options.time || options.advance) {
    v1::ObserverChanges changes;
    changes.set_time(options.time.value_or(revision.time() + options.advance.value_or(0)));
    revision = environment.update_observers(changes).revision();
  }
  warn_of(revision, environment.id());
  if (options.json) return print_line(fmt::format(R"({{"revision":{}}})", to_json(revision)));
  print_line(fmt::format("at {:.2f} s", revision.time()));
}

void delete_environment(const Options& options) {
  // Do not open the environment first, so that one that cannot be loaded is deleted too.
  const v1::DeleteEnvironmentResponse response =
      connect(options).environment(options.environment_id, 0).destroy();
  if (options.json) return print_json(response);
  print_line("deleted " + options.environment_id);
}

}  // namespace skulk::cli
