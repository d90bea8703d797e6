#include "client/draw/field.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "client/draw/geometry.hpp"

namespace skulk::draw {
namespace {

/// Spacings are chosen for a field that is so many points across.
constexpr double kFieldPoints = 1000;
constexpr double kArrowSpacing = 28;

/// Where contours would be closer than this many points, as in a guard's sight, only every fifth
/// is drawn. At a cliff, as across a thin wall, none is.
constexpr double kLeastContourGap = 4;
constexpr double kSparseEvery = 5;

double points_per_cell(const v1::MapGrid& grid) {
  return kFieldPoints / std::max(grid.columns(), grid.rows());
}

Vec2 cell_centre(const v1::MapGrid& grid, int column, int row) {
  return to_vec(grid.origin()) + Vec2{column + 0.5, row + 0.5} * grid.cell_size();
}

/// A round cost that gives some dozens of contours, however dear the worst few cells are.
double contour_interval(const v1::GetFieldResponse& field) {
  constexpr double kLeastContours = 16;
  std::vector<float> costs;
  std::ranges::copy_if(field.costs(), std::back_inserter(costs),
                       [](float cost) { return cost > 0 && std::isfinite(cost); });
  if (costs.empty()) return 0;
  const auto high = costs.begin() + std::ssize(costs) * 9 / 10;
  std::ranges::nth_element(costs, high);
  return round_below(*high / kLeastContours);
}

/// Marching squares, for the square between the centres of this cell and of three after it.
void trace_square(const v1::GetFieldResponse& field, double interval, int column, int row,
                  std::vector<Polyline>& pieces) {
  constexpr std::array<std::array<int, 2>, 4> kCorners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  const int columns = static_cast<int>(field.grid().columns());
  std::array<double, 4> levels{};
  std::array<Vec2, 4> corners;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const auto [right, up] = kCorners[i];
    levels[i] = field.costs((row + up) * columns + column + right) / interval;
    corners[i] = cell_centre(field.grid(), column + right, row + up);
  }
  const auto [low, high] = std::ranges::minmax(levels);
  const double crossed = std::floor(high) - std::floor(low);
  const double gap = points_per_cell(field.grid()) / (high - low);
  if (low < 0 || !(crossed > 0 && gap * kSparseEvery >= kLeastContourGap / 2)) return;

  for (int count = 1; count <= crossed; ++count) {
    const double level = std::floor(low) + count;
    if (gap < kLeastContourGap && std::fmod(level, kSparseEvery) != 0) continue;
    Polyline piece;
    for (std::size_t from = 0; from < corners.size(); ++from) {
      const std::size_t to = (from + 1) % corners.size();
      if ((levels[from] < level) == (levels[to] < level)) continue;
      const double share = (level - levels[from]) / (levels[to] - levels[from]);
      piece.push_back(lerp(corners[from], corners[to], share));
      if (piece.size() == 2) pieces.push_back(std::exchange(piece, {}));
    }
  }
}

Icon flow_arrow(double length) { return {Symbol::kArrow, length / 2, kClear, kFlowPurple, 1}; }

}  // namespace

void draw_field(DisplayList& list, const v1::GetFieldResponse& field, const std::string& id) {
  if (field.flows().empty()) return;
  const int columns = static_cast<int>(field.grid().columns());
  const int rows = static_cast<int>(field.grid().rows());
  list.add_legend("flow of " + id, std::array{flow_arrow(14)}, {1, 0});

  const double interval = contour_interval(field);
  std::vector<Polyline> pieces;
  for (int row = 0; interval > 0 && row + 1 < rows; ++row) {
    for (int column = 0; column + 1 < columns; ++column) {
      trace_square(field, interval, column, row, pieces);
    }
  }
  list.stroke_all(std::move(pieces), {{kContourPurple, 0.9}},
                  fmt::format("its cost, every {:g}", interval));

  const int stride = std::lround(std::max(kArrowSpacing / points_per_cell(field.grid()), 1.0));
  for (int row = stride / 2; row < rows; row += stride) {
    for (int column = stride / 2; column < columns; column += stride) {
      const int cell = row * columns + column;
      const Vec2 flow{field.flows(2 * cell), field.flows(2 * cell + 1)};
      const double pace = std::min(length(flow), 1.0);
      if (!(pace > 0.05)) continue;
      list.add(Marker{cell_centre(field.grid(), column, row),
                      flow_arrow(kArrowSpacing * std::lerp(0.15, 0.45, pace)), flow});
    }
  }
}

}  // namespace skulk::draw
