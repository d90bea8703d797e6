// Snapshot::body_map, which works from the exact views.

#include <algorithm>

#include "server/engine/core/parallel.hpp"
#include "server/engine/environment/snapshot.hpp"
#include "server/engine/visibility/fading.hpp"

namespace skulk {
namespace {

/// Adds one observer's visibility of a body to a row of cells. `line` runs from the centre of the
/// first cell to the centre of the last.
void add_row(const BodyView& body, const Segment& line, double cell_size, double radius,
             std::span<float> cells) {
  thread_local std::vector<Interval> seen;
  const Segment row{line.from - Vec2{cell_size / 2, 0}, line.to + Vec2{cell_size / 2, 0}};
  if (!body.box().meets(box_of(row))) return;
  body.find_seen(row, seen);
  const auto count = static_cast<double>(cells.size());
  for (const Interval interval : seen) {
    const auto end = static_cast<std::size_t>(std::lround(interval.to * count));
    for (auto cell = static_cast<std::size_t>(std::lround(interval.from * count)); cell < end;
         ++cell) {
      const double away = distance(body.view().eye(), line.from + Vec2{cell * cell_size, 0});
      cells[cell] += static_cast<float>(visibility_at(body.view().observer(), away, radius));
    }
  }
}

}  // namespace

std::vector<float> Snapshot::body_map(const Grid& cells, const ObserverFilter& observer_filter,
                                      const CancelCheck& cancelled) const {
  const Views minded = views_of(observer_filter, cancelled);
  SightDisc disc =
      level_state().disc_anywhere(observer_filter.stance, *observer_filter.sight_radius);
  disc.precision = cells.cell_size / std::max(8 * disc.radius, 4 * cells.cell_size);
  std::vector<float> values(cells.size());
  parallel_for(cells.rows, [&](std::size_t index) {
    throw_if_cancelled(cancelled);
    const int row = static_cast<int>(index);
    const auto center = [&](int column) { return cells.center(column, row) - level().origin(); };
    const Segment line{center(0), center(cells.columns - 1)};
    const std::span<float> sums = std::span(values).subspan(cells.index(0, row), cells.columns);
    for (const auto& view : minded)
      add_row({*view, disc}, line, cells.cell_size, disc.radius, sums);
    if (overlay().zones().empty()) return;
    for (int column = 0; column < cells.columns; ++column) {
      if (sums[column] > 0)
        sums[column] *= static_cast<float>(overlay().visibility_factor(center(column)));
    }
  });
  return values;
}

}  // namespace skulk
