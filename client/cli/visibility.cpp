#include <fmt/format.h>

#include <algorithm>

#include "client/cli/commands.hpp"
#include "client/cli/output.hpp"
#include "client/cli/table.hpp"
#include "client/levels/file.hpp"
#include "client/picture/picture.hpp"
#include "client/sdk/requests.hpp"
#include "client/session/session.hpp"

namespace skulk::cli {
namespace {

void print_points(const Session& session, const Options& options) {
  auto request = sdk::sight_of<v1::GetVisibilityRequest>(options.query.value_or(v1::PathQuery()));
  request.mutable_points()->Assign(options.points.begin(), options.points.end());
  const v1::GetVisibilityResponse response = session.environment().get_visibility(request);
  warn_of(response.warnings());
  if (options.json) return print_json(session.for_output(response));

  Table table({"POINT", ">VISIBILITY", "SEEN BY"});
  for (int i = 0; i < response.points_size(); ++i) {
    const v1::PointVisibility& point = response.points(i);
    table.add(
        {to_text(request.points(i)), fmt::format("{:.4g}", point.visibility()), to_text(point)});
  }
  table.print();
}

void print_map(const Session& session, const Options& options) {
  const sdk::VisibilityMap map = session.environment().get_visibility_map(
      sdk::sight_of<v1::GetVisibilityMapRequest>(options.query.value_or(v1::PathQuery())));
  warn_of(map.warnings());
  if (options.json) {
    v1::GetVisibilityMapResponse whole;
    *whole.mutable_revision() = map.revision();
    *whole.mutable_grid() = map.grid();
    *whole.mutable_warnings() = map.warnings();
    *whole.mutable_tile() = map.cells();
    return print_json(session.for_output(whole));
  }
  float peak = 0;
  double seen_cells = 0;
  for (const float value : map.cells().values()) {
    peak = std::max(peak, value);
    if (value > 0) ++seen_cells;
  }
  const double side = map.grid().cell_size();
  Table table({"CELLS", ">CELL SIZE", ">SEEN AREA", ">PEAK VISIBILITY"});
  table.add({fmt::format("{} x {}", map.grid().columns(), map.grid().rows()),
             fmt::format("{:.6g}", side), fmt::format("{:.6g}", seen_cells * side * side),
             fmt::format("{:.4g}", peak)});
  table.print();
}

}  // namespace

void visibility(const Options& options) {
  const Session session(options);
  if (options.points.empty()) {
    print_map(session, options);
  } else {
    print_points(session, options);
  }
  if (!options.image.empty()) {
    picture::Options picture = options.picture;
    picture.agent = options.query;
    write_file(options.image, picture::draw_png(session.environment(), {}, picture));
  }
}

}  // namespace skulk::cli
