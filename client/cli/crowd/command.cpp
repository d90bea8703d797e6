#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "client/cli/commands.hpp"
#include "client/cli/crowd/events.hpp"
#include "client/cli/json_lines.hpp"
#include "client/cli/output.hpp"
#include "client/cli/table.hpp"
#include "client/levels/file.hpp"
#include "client/levels/import.hpp"
#include "client/levels/json.hpp"
#include "client/picture/picture.hpp"
#include "client/session/connect.hpp"
#include "client/session/scenario_crowd.hpp"

namespace skulk::cli {
namespace {

sdk::Environment open_crowd(const Options& options) {
  sdk::Environment opened = connect(options).open_environment(options.environment_id);
  warn_of(opened.get().summary().revision(), opened.id());
  return opened;
}

std::string counted_members(const v1::CrowdChanges& crowd) {
  const int bodies = crowd.set_bodies_size();
  std::vector<std::string> parts{counted(crowd.set_agents_size(), "agent"),
                                 fmt::format("{} {}", bodies, bodies == 1 ? "body" : "bodies"),
                                 counted(crowd.set_fields_size(), "field")};
  if (!crowd.set_trees().empty()) parts.push_back(counted(crowd.set_trees_size(), "tree"));
  if (!crowd.set_teams().empty()) parts.push_back(counted(crowd.set_teams_size(), "team"));
  return fmt::format("{} and {}", fmt::join(parts.begin(), parts.end() - 1, ", "), parts.back());
}

void print_update(const v1::UpdateCrowdResponse& reply, const std::string& what, bool json) {
  warn_of(reply.warnings());
  if (json) return print_json(reply);
  print_line(what);
}

void print_step(const v1::StepCrowdResponse& reply) {
  std::map<int, std::size_t> counts;
  for (const int status : reply.state().statuses()) ++counts[status];
  Table table({"STATUS", ">COUNT"});
  for (const auto& [status, count] : counts) {
    table.add({in_words(v1::AgentStatus_Name(status), "AGENT_STATUS_"), std::to_string(count)});
  }
  print_line(fmt::format("at {:.2f} s", reply.state().time()));
  table.print();
  print_events(reply.events());
}

std::string alertness_in_words(v1::Alertness alertness) {
  return in_words(v1::Alertness_Name(alertness), "ALERTNESS_");
}

/// For example "thief (alert, 100%, unseen for 1.5 s)".
std::string contact_in_words(const v1::Contact& contact) {
  const double unseen = contact.unseen_seconds();
  return fmt::format("{} ({}, {:.0f}%, {})", contact.enemy_id(),
                     alertness_in_words(contact.alertness()), 100 * contact.awareness(),
                     unseen > 0 ? fmt::format("unseen for {:.1f} s", unseen) : "in sight");
}

}  // namespace

void set_crowd(const Options& options) {
  const v1::Scenario scenario = import_level(options.input, options.level);
  if (!has_crowd(scenario))
    throw BadInput(options.input, "has no agents, bodies, fields, trees or teams");
  v1::CrowdChanges crowd = crowd_of(scenario);
  crowd.mutable_settings()->set_seed(options.crowd.seed);
  crowd.mutable_settings()->set_work_per_plan(options.crowd.work_per_plan);
  crowd.mutable_settings()->set_steps_per_second(options.crowd.rate);
  const v1::UpdateCrowdResponse reply = send_crowd(open_crowd(options), crowd);
  warn_of_unknown_steering_target(scenario);
  print_update(reply, "set " + counted_members(crowd), options.json);
}

void get_crowd(const Options& options) {
  const v1::CrowdChanges crowd = open_crowd(options).get_crowd().crowd();
  const std::string text = options.json ? to_json(crowd) : to_indented_json(crowd);
  if (options.out.empty()) return print_line(text);
  write_file(options.out, text + '\n');
  if (!options.json) print_line("saved " + counted_members(crowd));
}

void change_crowd(const Options& options) {
  v1::CrowdChanges changes;
  read_message(options.changes, changes);
  const bool removes = !changes.remove().empty() || !changes.remove_fields().empty() ||
                       !changes.remove_trees().empty() || !changes.remove_teams().empty();
  print_update(open_crowd(options).update_crowd(changes),
               removes ? "changed the crowd" : "set " + counted_members(changes), options.json);
}

void step_crowd(const Options& options) {
  const v1::StepCrowdResponse reply = open_crowd(options).step_crowd(options.crowd.seconds);
  if (options.json) return print_json(reply);
  print_step(reply);
}

void watch_crowd(const Options& options) {
  std::uint64_t lines = 0;
  open_crowd(options).watch_crowd([&](const v1::WatchCrowdResponse& message) {
    print_json(message);
    return ++lines != options.crowd.count;
  });
}

void remove_members(const Options& options) {
  const auto& members = options.crowd.member_ids;
  const auto& fields = options.crowd.field_ids;
  const auto& trees = options.crowd.tree_ids;
  const auto& teams = options.crowd.team_ids;
  std::vector<std::string> parts;
  if (options.crowd.all) parts.emplace_back("every agent, body, field, tree and team");
  if (!members.empty()) parts.push_back(counted(members.size(), "member"));
  if (!fields.empty()) parts.push_back(counted(fields.size(), "field"));
  if (!trees.empty()) parts.push_back(counted(trees.size(), "tree"));
  if (!teams.empty()) parts.push_back(counted(teams.size(), "team"));
  if (parts.empty())
    throw BadInput("give an ID, --field ID, --tree ID, --team ID or --all (see --help)");

  v1::CrowdChanges changes;
  changes.set_clear(options.crowd.all);
  changes.mutable_remove()->Assign(members.begin(), members.end());
  changes.mutable_remove_fields()->Assign(fields.begin(), fields.end());
  changes.mutable_remove_trees()->Assign(trees.begin(), trees.end());
  changes.mutable_remove_teams()->Assign(teams.begin(), teams.end());
  print_update(open_crowd(options).update_crowd(std::move(changes)),
               fmt::format("removed {}", fmt::join(parts, " and ")), options.json);
}

void show_minds(const Options& options) {
  v1::GetMindsRequest request;
  request.mutable_ids()->Assign(options.crowd.member_ids.begin(), options.crowd.member_ids.end());
  const v1::GetMindsResponse reply = open_crowd(options).get_minds(request);
  if (options.json) return print_json(reply);
  Table table({"ID", "ALERTNESS", "DETECTED", "AWARE OF?", "BRANCH?"});
  for (const v1::Mind& mind : reply.minds()) {
    std::vector<std::string> contacts(mind.contacts_size());
    std::ranges::transform(mind.contacts(), contacts.begin(), contact_in_words);
    table.add({mind.id(), alertness_in_words(mind.alertness()), mind.detected() ? "yes" : "no",
               fmt::to_string(fmt::join(contacts, ", ")),
               fmt::to_string(fmt::join(mind.branch(), " > "))});
  }
  table.print();
}

void draw_crowd(const Options& options) {
  write_file(options.image, picture::draw_crowd_png(open_crowd(options), {}, options.picture));
}

}  // namespace skulk::cli
