#include "client/picture/field_layer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>
#include <vector>

#include "client/picture/crowd_marks.hpp"
#include "client/picture/samples.hpp"

namespace skulk::picture {
namespace {

constexpr double kArrowSpacing = 28;  ///< Page units.

/// Where contours would be closer than this many page units, as in a guard's sight, only every
/// fifth is drawn. At a cliff, as across a thin wall, none is.
constexpr double kLeastContourGap = 4;
constexpr double kSparseEvery = 5;

/// A round number that gives some dozens of contours, however dear the worst few cells are.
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

}  // namespace

FieldLayer::FieldLayer(const Frame& frame, const v1::GetFieldResponse& field)
    : frame_(frame),
      field_(field),
      columns_(field.grid().columns()),
      rows_(field.grid().rows()),
      interval_(contour_interval(field)) {}

Spot FieldLayer::spot(double column, double row) const {
  const v1::MapGrid& grid = field_.grid();
  return frame_.spot(grid.origin().x() + (column + 0.5) * grid.cell_size(),
                     grid.origin().y() + (row + 0.5) * grid.cell_size());
}

void FieldLayer::trace_square(int column, int row, std::vector<Line>& pieces) const {
  constexpr std::array<std::array<int, 2>, 4> kCorners{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
  std::array<double, 4> levels{};
  Line corners;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const auto [right, up] = kCorners[i];
    levels[i] = field_.costs((row + up) * columns_ + column + right) / interval_;
  }
  const auto [low, high] = std::ranges::minmax(levels);
  const double crossed = std::floor(high) - std::floor(low);
  const double gap = field_.grid().cell_size() * frame_.scale() / (high - low);
  if (low < 0 || !(crossed > 0 && gap * kSparseEvery >= kLeastContourGap / 2)) return;

  for (const auto [right, up] : kCorners) corners.push_back(spot(column + right, row + up));
  for (int count = 1; count <= crossed; ++count) {
    const double level = std::floor(low) + count;
    if (gap < kLeastContourGap && std::fmod(level, kSparseEvery) != 0) continue;
    Line piece;
    for (std::size_t from = 0; from < corners.size(); ++from) {
      const std::size_t to = (from + 1) % corners.size();
      if ((levels[from] < level) == (levels[to] < level)) continue;
      const double share = (level - levels[from]) / (levels[to] - levels[from]);
      piece.push_back(between(corners[from], corners[to], share));
      if (piece.size() == 2) pieces.push_back(std::exchange(piece, {}));
    }
  }
}

void FieldLayer::contours(Canvas& canvas) const {
  if (interval_ == 0) return;
  for (int row = 0; row + 1 < rows_; ++row) {
    std::vector<Line> pieces;
    for (int column = 0; column + 1 < columns_; ++column) trace_square(column, row, pieces);
    canvas.stroke(pieces, kContourPen);
  }
}

void FieldLayer::arrows(Canvas& canvas) const {
  if (field_.flows().empty()) return;
  const double cell = field_.grid().cell_size() * frame_.scale();
  const int stride = std::lround(std::clamp(kArrowSpacing / cell, 1.0, 1e6));
  for (int row = stride / 2; row < rows_; row += stride) {
    for (int column = stride / 2; column < columns_; column += stride) {
      const int index = row * columns_ + column;
      const double x = field_.flows(2 * index);
      const double y = field_.flows(2 * index + 1);
      const double pace = std::min(std::hypot(x, y), 1.0);
      if (!(pace > 0.05)) continue;
      const Spot way = frame_.direction(x, y);
      const double length = kArrowSpacing * std::lerp(0.15, 0.45, pace);
      mark_flow(canvas, spot(column, row), {way.x * length, way.y * length});
    }
  }
}

void FieldLayer::explain(Legend& legend, const std::string& id) const {
  if (field_.flows().empty()) return;
  legend.add("flow of " + id, point_sample([](Canvas& canvas, Spot spot) {
               mark_flow(canvas, spot, {14, 0});
             }),
             16);
  if (interval_ == 0) return;
  legend.add(fmt::format("its cost, every {:g}", interval_), pen_sample(kContourPen));
}

}  // namespace skulk::picture
