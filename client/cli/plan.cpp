#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "client/cli/commands.hpp"
#include "client/cli/json_lines.hpp"
#include "client/cli/output.hpp"
#include "client/cli/session.hpp"
#include "client/levels/bad_input.hpp"
#include "client/levels/file.hpp"
#include "client/levels/text.hpp"
#include "client/picture/picture.hpp"

namespace skulk::cli {
namespace {

using picture::Trip;

std::string status_of(const v1::Path& path) {
  constexpr std::string_view kPrefix = "PATH_STATUS_";
  std::string_view name = v1::PathStatus_Name(path.status());
  if (name.starts_with(kPrefix)) name.remove_prefix(kPrefix.size());
  std::string status = lower_case(name);
  std::ranges::replace(status, '_', ' ');
  if (path.start_snapped()) status += ", start snapped";
  if (path.goal_snapped()) status += ", goal snapped";
  if (path.cut_short()) status += ", cut short";
  return status;
}

/// In the order in which they first see it.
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

void print_table(const std::vector<Trip>& trips) {
  Table table({"QUERY", "STATUS", ">LENGTH", ">EXPOSURE", ">COST", ">CLEARANCE", "SEEN BY"});
  const auto fixed = [](double value) { return fmt::format("{:.2f}", value); };
  for (std::size_t i = 0; i < trips.size(); ++i) {
    const v1::Path& path = trips[i].path;
    const std::string name = path.id().empty() ? std::to_string(i) : path.id();
    if (path.points().empty()) {
      table.add({name, status_of(path)});
    } else {
      table.add({name, status_of(path), fixed(path.length()), fixed(path.exposure()),
                 fixed(path.cost()), fixed(path.least_clearance()), watchers_of(path)});
    }
  }
  table.print();
}

void draw(const Session& session, const std::vector<Trip>& trips, const Options& options) {
  if (options.image.empty()) return;
  write_file(options.image, picture::draw_png(session.environment(), trips, options.picture));
}

/// One bad query refuses them all, so that no one takes a part of the answers for the whole.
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
    trips.push_back({request.queries(i), path});
  }
  if (options.json) {
    print_json(session.for_output(response));
  } else {
    print_table(trips);
  }
  draw(session, trips, options);
}

Trip answer_line(const sdk::Environment& environment, const JsonLines& lines) {
  Trip trip;
  try {
    lines.parse(trip.query);
    trip.path = environment.plan_path(trip.query).path();
    return trip;
  } catch (const BadInput& error) {
    trip.path.set_error(error.what());
  } catch (const sdk::Error& error) {
    if (error.code() != grpc::INVALID_ARGUMENT) throw;
    trip.path.set_error(fmt::format("{}: {}", lines.place(), error.what()));
  }
  trip.path.set_status(v1::PATH_STATUS_INVALID_QUERY);
  trip.path.set_id(trip.query.id());
  return trip;
}

/// A bad line gets an answer too, so that the program at the other end stays in step.
void answer_lines(const Session& session, const std::string& file, const Options& options) {
  std::vector<Trip> to_draw;
  std::size_t refused = 0;
  for (JsonLines lines(file); lines.next();) {
    const Trip trip = answer_line(session.environment(), lines);
    print_json(trip.path);
    if (trip.path.status() == v1::PATH_STATUS_INVALID_QUERY) {
      spdlog::error("{}", trip.path.error());
      ++refused;
    } else if (!options.image.empty()) {
      to_draw.push_back(trip);
    }
  }
  draw(session, to_draw, options);
  if (refused > 0) throw BadInput("refused " + counted(refused, "line"));
}

}  // namespace

void plan(const Options& options) {
  std::string lines = options.lines;
  if (lines.empty() && !options.query && !options.environment_id.empty()) {
    if (isatty(STDIN_FILENO) != 0) throw BadInput("give --from and --to, or pipe queries in");
    lines = "-";
  }
  const Session session(options);
  if (lines.empty()) {
    answer_batch(session, options);
  } else {
    answer_lines(session, lines, options);
  }
}

}  // namespace skulk::cli
