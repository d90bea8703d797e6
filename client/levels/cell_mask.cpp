#include "client/levels/cell_mask.hpp"

#include <fmt/core.h>

#include <array>

#include "client/levels/bad_input.hpp"

namespace skulk {
namespace {

/// A cell, or the grid point at its corner with the lowest x and y.
struct Cell {
  int x = 0;
  int y = 0;

  Cell operator+(Cell other) const { return {x + other.x, y + other.y}; }
  bool operator==(const Cell&) const = default;
};

/// The four headings, each a quarter turn towards +y from the one before.
constexpr std::array<Cell, 4> kSteps{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};

/// For each heading, the cell on the left of the step that leaves a lattice point.
constexpr std::array<Cell, 4> kOnTheLeft{{{0, 0}, {-1, 0}, {-1, -1}, {0, -1}}};

constexpr int kNoWall = -1;

class Tracer {
 public:
  explicit Tracer(const CellMask& mask)
      : mask_(mask), walls_(mask.blocked.size(), kNoWall), traced_(mask.blocked.size()) {}

  /// A scan by rows meets a wall's outline before any of its holes.
  void add_walls(v1::Environment& level) {
    for (int y = 0; y < mask_.height; ++y) {
      for (int x = 0; x < mask_.width; ++x) {
        const Cell cell{x, y};
        if (!blocked(cell) || blocked({x, y - 1}) || traced_[index(cell)]) continue;
        if (wall_at(cell) == kNoWall) {
          flood(cell, level.obstacles_size());
          v1::Obstacle& wall = *level.add_obstacles();
          wall.set_kind(v1::OBSTACLE_KIND_WALL);
          trace(cell, *wall.mutable_outline());
        } else {
          trace(cell, *level.mutable_obstacles(wall_at(cell))->add_holes()->mutable_points());
        }
      }
    }
  }

 private:
  [[nodiscard]] bool inside(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < mask_.width && cell.y < mask_.height;
  }
  [[nodiscard]] int index(Cell cell) const { return cell.y * mask_.width + cell.x; }
  [[nodiscard]] bool blocked(Cell cell) const { return inside(cell) && mask_.blocked[index(cell)]; }
  [[nodiscard]] int wall_at(Cell cell) const {
    return inside(cell) ? walls_[index(cell)] : kNoWall;
  }

  void flood(Cell first, int wall) {
    walls_[index(first)] = wall;
    std::vector<Cell> pending{first};
    while (!pending.empty()) {
      const Cell cell = pending.back();
      pending.pop_back();
      for (const Cell step : kSteps) {
        const Cell next = cell + step;
        if (!blocked(next) || wall_at(next) != kNoWall) continue;
        walls_[index(next)] = wall;
        pending.push_back(next);
      }
    }
  }

  /// Traces one ring with the wall on the left. Where the wall touches itself at a corner, the
  /// trace turns right, and so stays beside one open region.
  void trace(Cell start, google::protobuf::RepeatedPtrField<v1::Point>& ring) {
    const int wall = wall_at(start);
    int heading = 0;
    Cell at = start;
    add_corner(at, ring);
    while (true) {
      if (heading == 0) traced_[index(at)] = true;
      at = at + kSteps[heading];
      if (at == start) return;
      const int right = (heading + 3) % 4;
      if (wall_at(at + kOnTheLeft[right]) == wall) {
        heading = right;
        add_corner(at, ring);
      } else if (wall_at(at + kOnTheLeft[heading]) != wall) {
        heading = (heading + 1) % 4;
        add_corner(at, ring);
      }
    }
  }

  void add_corner(Cell at, google::protobuf::RepeatedPtrField<v1::Point>& ring) {
    if (++corners_ > kMaxTracedPoints) {
      throw BadInput(
          fmt::format("its walls have more corners than the limit of {}", kMaxTracedPoints));
    }
    v1::Point& point = *ring.Add();
    point.set_x(at.x);
    point.set_y(at.y);
  }

  const CellMask& mask_;
  std::vector<int> walls_;  ///< For each cell, the index of its obstacle.
  /// For each cell, whether a ring runs along its side at the lowest y.
  std::vector<bool> traced_;
  std::size_t corners_ = 0;
};

}  // namespace

v1::Environment trace_walls(const CellMask& mask) {
  v1::Environment level;
  v1::Box& bounds = *level.mutable_bounds();
  *bounds.mutable_min() = v1::Point();
  bounds.mutable_max()->set_x(mask.width);
  bounds.mutable_max()->set_y(mask.height);
  Tracer(mask).add_walls(level);
  return level;
}

}  // namespace skulk
