#include "server/api/parts.hpp"

#include <algorithm>

#include "server/api/convert/environment.hpp"
#include "server/api/convert/geometry.hpp"
#include "server/api/convert/profile.hpp"
#include "server/api/convert/visibility.hpp"
#include "server/api/fields.hpp"

namespace skulk::service {
namespace {

constexpr int kPartSide = 256;       ///< Cells; 256 KiB a part.
constexpr int kPartPoints = 16'384;  ///< About 1 MiB of axis points.

/// The columns or rows in [begin, end).
struct Cells {
  int begin = 0;
  int end = 0;
};

/// The cells in [0, count) that overlap the interval from `low` to `high`, given in cells.
Cells cells_meeting(double low, double high, int count) {
  if (high < 0 || low > count) return {};
  return {static_cast<int>(std::clamp(low, 0.0, count - 1.0)),
          static_cast<int>(std::clamp(high, 0.0, count - 1.0)) + 1};
}

Box region_from_proto(const v1::Box& message) {
  const Box box{{finite(message.min().x(), "min.x"), finite(message.min().y(), "min.y")},
                {finite(message.max().x(), "max.x"), finite(message.max().y(), "max.y")}};
  if (box.max.x < box.min.x || box.max.y < box.min.y) {
    throw InvalidInput("max", "must be at least min, in x and in y");
  }
  return box;
}

/// `values` has one value for each cell, row by row.
void write_tile(std::span<const float> values, Cells columns, Cells rows, v1::MapTile* out) {
  out->set_column(columns.begin);
  out->set_row(rows.begin);
  out->set_columns(columns.end - columns.begin);
  out->set_rows(rows.end - rows.begin);
  out->mutable_values()->Assign(values.begin(), values.end());
}

std::vector<float> values_of(const VisibilityMap& map, Cells columns, Cells rows) {
  std::vector<float> values;
  for (int row = rows.begin; row < rows.end; ++row) {
    for (int column = columns.begin; column < columns.end; ++column)
      values.push_back(map.at(column, row));
  }
  return values;
}

Grid part_of(const Grid& grid, Cells columns, Cells rows) {
  const Vec2 offset{static_cast<double>(columns.begin), static_cast<double>(rows.begin)};
  return {grid.origin + offset * grid.cell_size, grid.cell_size, columns.end - columns.begin,
          rows.end - rows.begin};
}

/// Sends `count` edges, each filled by `write_edge(index, edge)`.
template <typename Part, typename WriteEdge>
void send_edges(const Snapshot& snapshot, std::size_t count, const Send<Part>& send,
                const WriteEdge& write_edge) {
  Part part;
  write(snapshot.revision(), part.mutable_revision());
  std::size_t index = 0;
  do {
    part.clear_edges();
    for (int points = 0; index < count && points < kPartPoints; ++index) {
      auto* edge = part.add_edges();
      write_edge(index, edge);
      points += edge->points_size();
    }
    send(part);
  } while (index < count);
}

}  // namespace

void send_map(const Snapshot& snapshot, const v1::GetVisibilityMapRequest& request,
              const CancelCheck& cancelled, const Send<v1::GetVisibilityMapResponse>& send) {
  const Grid& grid = snapshot.level().summary().map_grid;
  Cells columns{0, grid.columns};
  Cells rows{0, grid.rows};
  if (request.has_region()) {
    const Box region = within({"region"}, [&] { return region_from_proto(request.region()); });
    const Vec2 low = grid.to_cells(region.min);
    const Vec2 high = grid.to_cells(region.max);
    columns = cells_meeting(low.x, high.x, grid.columns);
    rows = cells_meeting(low.y, high.y, grid.rows);
  }

  const ObserverFilter observer_filter = observer_filter_of(request);
  const ExposureDataPtr of_points =
      observer_filter.sight_radius ? nullptr : snapshot.exposure_data(observer_filter, cancelled);
  v1::GetVisibilityMapResponse part;
  write(snapshot.revision(), part.mutable_revision());
  write_grid(grid, part.mutable_grid());
  write(snapshot.warnings({.observer_filter = observer_filter}), part.mutable_warnings());
  for (int row = rows.begin; row < rows.end; row += kPartSide) {
    for (int column = columns.begin; column < columns.end; column += kPartSide) {
      const Cells across{column, std::min(column + kPartSide, columns.end)};
      const Cells up{row, std::min(row + kPartSide, rows.end)};
      write_tile(of_points
                     ? values_of(of_points->visibility_field().map(), across, up)
                     : snapshot.body_map(part_of(grid, across, up), observer_filter, cancelled),
                 across, up, part.mutable_tile());
      send(part);
    }
  }
  if (!part.has_tile()) send(part);
}

void send_corridor_map(const Snapshot& snapshot, Layer layer,
                       const Send<v1::GetCorridorMapResponse>& send) {
  const Level& level = snapshot.level();
  send_edges(snapshot, level.summary(layer).axis_edge_count, send,
             [&](std::size_t i, v1::AxisEdge* out) {
               write(level.axis_edge_shape(i, layer), out->mutable_points());
             });
}

void send_graph(const Snapshot& snapshot, Layer layer, const Send<v1::GetGraphResponse>& send) {
  const Level& level = snapshot.level();
  send_edges(snapshot, level.summary(layer).graph_edge_count, send,
             [&](std::size_t i, v1::GraphEdge* out) {
               const GraphEdgeShape shape = level.graph_edge_shape(i, layer);
               write(shape.points, out->mutable_points());
               out->set_clearance(shape.clearance);
             });
}

void send_field(const Revision& revision, const FieldMap& map,
                const Send<v1::GetFieldResponse>& send) {
  const Grid& grid = map.grid;
  const int rows_a_part = std::max(1, kPartSide * kPartSide / grid.columns);
  v1::GetFieldResponse part;
  write(revision, part.mutable_revision());
  write_grid(grid, part.mutable_grid());
  for (int row = 0; row < grid.rows; row += rows_a_part) {
    part.set_row(row);
    part.clear_costs();
    part.clear_flows();
    const int end = grid.index(0, std::min(row + rows_a_part, grid.rows));
    for (int cell = grid.index(0, row); cell < end; ++cell) {
      part.add_costs(std::isfinite(map.costs[cell]) ? map.costs[cell] : -1);
      part.add_flows(static_cast<float>(map.flows[cell].x));
      part.add_flows(static_cast<float>(map.flows[cell].y));
    }
    send(part);
  }
}

}  // namespace skulk::service
