#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "client/picture/canvas.hpp"
#include "skulk/v1/environment.pb.h"
#include "skulk/v1/visibility.pb.h"

namespace skulk::picture {

inline constexpr double kLevelSide = 1000;  ///< Page units along the level's longer side.
inline constexpr double kMargin = 16;       ///< Page units round the level.

/// Where a level lies on the page.
class Frame {
 public:
  Frame(const v1::Box& bounds, bool y_down)
      : left_(bounds.min().x()), top_(y_down ? bounds.min().y() : bounds.max().y()) {
    const double width = bounds.max().x() - bounds.min().x();
    const double height = bounds.max().y() - bounds.min().y();
    scale_ = kLevelSide / std::max(width, height);
    y_scale_ = y_down ? scale_ : -scale_;
    end_ = {kMargin + width * scale_, kMargin + height * scale_};
  }

  /// Page units for each world unit.
  [[nodiscard]] double scale() const { return scale_; }

  /// The level's bottom right corner.
  [[nodiscard]] Spot end() const { return end_; }

  [[nodiscard]] Line border() const { return rectangle({kMargin, kMargin}, end_); }

  [[nodiscard]] Spot spot(double x, double y) const {
    // Cairo's coordinates are fixed-point, and wrap round far off the page.
    constexpr double kFarthest = 2e5;
    return {std::clamp(kMargin + (x - left_) * scale_, -kFarthest, kFarthest),
            std::clamp(kMargin + (y - top_) * y_scale_, -kFarthest, kFarthest)};
  }

  [[nodiscard]] Spot spot(const v1::Point& point) const { return spot(point.x(), point.y()); }

  /// The one opposite a grid's origin.
  [[nodiscard]] Spot far_corner(const v1::MapGrid& grid) const {
    return spot(grid.origin().x() + grid.columns() * grid.cell_size(),
                grid.origin().y() + grid.rows() * grid.cell_size());
  }

  /// The unit vector on the page for a vector in the world, which is not 0.
  [[nodiscard]] Spot direction(double x, double y) const {
    const double length = std::hypot(x, y);
    return {x / length, y / length * y_scale_ / scale_};
  }

  [[nodiscard]] Line line(const google::protobuf::RepeatedPtrField<v1::Point>& points) const {
    Line line;
    line.reserve(points.size());
    for (const v1::Point& point : points) line.push_back(spot(point));
    return line;
  }

  /// The outline, and then the holes.
  [[nodiscard]] std::vector<Line> rings(const v1::Zone& zone) const { return posed(zone, {}, 0); }
  [[nodiscard]] std::vector<Line> rings(const v1::Obstacle& obstacle) const {
    return posed(obstacle, obstacle.position(), obstacle.heading_degrees());
  }

 private:
  template <class Shape>
  [[nodiscard]] std::vector<Line> posed(const Shape& shape, const v1::Point& origin,
                                        double degrees) const {
    const double cos = std::cos(degrees * std::numbers::pi / 180);
    const double sin = std::sin(degrees * std::numbers::pi / 180);
    std::vector<Line> lines;
    const auto add = [&](const auto& points) {
      Line& ring = lines.emplace_back();
      for (const v1::Point& point : points) {
        ring.push_back(spot(origin.x() + point.x() * cos - point.y() * sin,
                            origin.y() + point.x() * sin + point.y() * cos));
      }
    };
    add(shape.outline());
    for (const v1::Ring& hole : shape.holes()) add(hole.points());
    return lines;
  }

  double left_;
  double top_;
  double scale_ = 1;
  double y_scale_ = 1;
  Spot end_;
};

}  // namespace skulk::picture
