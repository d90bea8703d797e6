#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <vector>

#include "client/cli/answer_lines.hpp"
#include "client/cli/commands.hpp"
#include "client/cli/output.hpp"
#include "client/cli/table.hpp"
#include "client/levels/bad_input.hpp"
#include "client/levels/file.hpp"
#include "client/picture/picture.hpp"
#include "client/sdk/waits.hpp"
#include "client/session/session.hpp"

namespace skulk::cli {
namespace {

using picture::Trip;

std::string status_of(const v1::Path& path) {
  std::string status = in_words(v1::PathStatus_Name(path.status()), "PATH_STATUS_");
  if (path.goal_index() > 0) status += fmt::format(", other goal {}", path.goal_index());
  if (path.kept_previous()) status += ", kept previous";
  if (path.start_snapped()) status += ", start snapped";
  if (path.goal_snapped()) status += ", goal snapped";
  if (path.cut_short()) status += ", cut short";
  for (const std::string& id : path.blocking_door_ids()) status += ", door " + id;
  for (const std::string& id : path.blocking_zone_ids()) status += ", zone " + id;
  return status;
}

/// The observers that see a path, in order of first sighting.
std::string watchers_of(const v1::Path& path) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> ids;
  for (const v1::Sighting& sighting : path.sightings()) {
    if (std::ranges::count(ids, sighting.observer_id()) == 0) ids.push_back(sighting.observer_id());
  }
  if (ids.size() > kMostNamed + 1) {
    ids[kMostNamed] = fmt::format("and {} more", ids.size() - kMostNamed);
    ids.resize(kMostNamed + 1);
  }
  return ids.empty() ? "no one" : fmt::to_string(fmt::join(ids, ", "));
}

template <class Uses, class Id>
std::string ids_of(const Uses& uses, Id id) {
  std::vector<std::string> ids;
  for (const auto& use : uses) ids.push_back((use.*id)());
  return fmt::to_string(fmt::join(ids, ", "));
}

double seconds_waited(const v1::Path& path) {
  double seconds = 0;
  for (const sdk::Wait& wait : sdk::waits_of(path)) seconds += wait.seconds();
  return seconds;
}

void print_table(const std::vector<Trip>& trips) {
  Table table({"QUERY", "STATUS", ">LENGTH", ">EXPOSURE", ">COST", ">CLEARANCE", ">ARRIVAL?",
               ">WAITS?", "DOORS?", "LINKS?", "SEEN BY"});
  const auto fixed = [](double value) { return fmt::format("{:.2f}", value); };
  for (std::size_t i = 0; i < trips.size(); ++i) {
    const v1::Path& path = trips[i].path;
    const std::string name = path.id().empty() ? std::to_string(i) : path.id();
    const bool timed = !path.times().empty();
    if (path.points().empty()) {
      table.add({name, status_of(path)});
    } else {
      table.add(
          {name, status_of(path), fixed(path.length()), fixed(path.exposure()), fixed(path.cost()),
           fixed(path.least_clearance()), timed ? fixed(*path.times().rbegin()) : "",
           timed ? fixed(seconds_waited(path)) : "", ids_of(path.doors(), &v1::DoorUse::door_id),
           ids_of(path.links(), &v1::LinkUse::link_id), watchers_of(path)});
    }
  }
  table.print();
}

void draw(const Session& session, const std::vector<Trip>& trips, const Options& options) {
  if (options.image.empty()) return;
  write_file(options.image, picture::draw_png(session.environment(), trips, options.picture));
}

/// One bad query fails the whole batch, so that partial answers are not mistaken for all.
void answer_batch(const Session& session, const Options& options) {
  v1::PlanPathsRequest request;
  if (options.query) {
    *request.add_queries() = *options.query;
  } else {
    *request.mutable_queries() = session.scenario().queries();
  }
  if (request.queries().empty()) spdlog::warn("the scenario has no queries; try --from and --to");

  const v1::PlanPathsResponse response = session.environment().plan_paths(request);
  std::vector<Trip> trips;
  for (int i = 0; i < response.paths_size(); ++i) {
    const v1::Path& path = response.paths(i);
    if (path.status() == v1::PATH_STATUS_INVALID_QUERY) {
      throw options.query ? BadInput(path.error()) : BadInput(options.input, path.error());
    }
    warn_of(path.warnings());
    trips.push_back({request.queries(i), path});
  }
  if (options.json) {
    print_json(session.for_output(response));
  } else {
    print_table(trips);
  }
  draw(session, trips, options);
}

void answer_queries(const Session& session, const std::string& file, const Options& options) {
  std::vector<Trip> to_draw;
  LineAnswerer<v1::PathQuery, v1::Path> answerer{
      .ask_one =
          [&](const v1::PathQuery& query) { return session.environment().plan_path(query).path(); },
      .ask_all =
          [&](const auto& queries) {
            v1::PlanPathsRequest request;
            *request.mutable_queries() = queries;
            return session.environment().plan_paths(std::move(request)).paths();
          },
      .on_reply =
          [&](const v1::PathQuery& query, const v1::Path& path) {
            if (!options.image.empty()) to_draw.push_back({query, path});
          }};
  answerer.refusal.set_status(v1::PATH_STATUS_INVALID_QUERY);
  const std::size_t refused = answerer.answer(file);
  draw(session, to_draw, options);
  throw_if_refused(refused);
}

}  // namespace

void plan(const Options& options) {
  const std::string lines = lines_to_answer(options, options.query.has_value(), "--from and --to");
  const Session session(options);
  if (lines.empty()) {
    answer_batch(session, options);
  } else {
    answer_queries(session, lines, options);
  }
}

}  // namespace skulk::cli
