#include "tests/support/oracle.hpp"

#include <algorithm>
#include <numeric>
#include <queue>
#include <utility>

#include "tests/support/sight_oracle.hpp"

namespace skulk::oracle {
namespace {

bool blocks_walking(ObstacleKind kind) {
  return kind != ObstacleKind::kOverhead && kind != ObstacleKind::kScreen;
}

bool blocks_sight(ObstacleKind kind) {
  return kind == ObstacleKind::kWall || kind == ObstacleKind::kScreen;
}

Ring corners(const Box& box) {
  return {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
}

template <typename Visit>
void visit_edges(const Ring& ring, const Visit& visit) {
  for (std::size_t i = 0; i < ring.size(); ++i) visit(ring[i], ring[(i + 1) % ring.size()]);
}

template <typename Visit>
void visit_edges(const LevelSpec& level, bool (*blocks)(ObstacleKind), const Visit& visit) {
  visit_edges(corners(level.bounds), visit);
  for (const Obstacle& obstacle : level.obstacles) {
    if (!blocks(obstacle.kind)) continue;
    visit_edges(obstacle.shape.outline, visit);
    for (const Ring& hole : obstacle.shape.holes) visit_edges(hole, visit);
  }
}

bool encloses(const Ring& ring, Vec2 p) {
  bool inside = false;
  visit_edges(ring, [&](Vec2 a, Vec2 b) {
    if ((a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x)) {
      inside = !inside;
    }
  });
  return inside;
}

bool covers(const Polygon& shape, Vec2 point) {
  const auto holds = [&](const Ring& ring) { return encloses(ring, point); };
  return holds(shape.outline) && std::ranges::none_of(shape.holes, holds);
}

double point_to_segment(Vec2 p, Vec2 a, Vec2 b) {
  const double fraction = a == b ? 0 : std::clamp(dot(p - a, b - a) / squared(b - a), 0.0, 1.0);
  return distance(p, lerp(a, b, fraction));
}

bool cross_each_other(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  return (side(a, b, c) > 0) != (side(a, b, d) > 0) && (side(c, d, a) > 0) != (side(c, d, b) > 0);
}

using Reached = std::pair<double, int>;
using Frontier = std::priority_queue<Reached, std::vector<Reached>, std::greater<>>;

/// `visit_moves(node, relax)` calls `relax(neighbour, cost)` for each move.
template <typename VisitMoves>
double dijkstra(std::size_t nodes, int start, int goal, const VisitMoves& visit_moves) {
  std::vector<double> costs(nodes, kInfinity);
  Frontier frontier;
  frontier.emplace(costs[start] = 0, start);
  while (!frontier.empty() && frontier.top().second != goal) {
    const Reached at = frontier.top();
    frontier.pop();
    if (at.first > costs[at.second]) continue;
    visit_moves(at.second, [&](int next, double cost) {
      if (at.first + cost < costs[next]) frontier.emplace(costs[next] = at.first + cost, next);
    });
  }
  return costs[goal];
}

}  // namespace

LevelSpec as_met_by(LevelSpec level, Layer layer, Stance stance) {
  using enum ObstacleKind;
  for (Obstacle& obstacle : level.obstacles) {
    const Vec2 shift = std::exchange(obstacle.position, {});
    const Vec2 turn = direction(radians(std::exchange(obstacle.heading_degrees, 0)));
    const auto place = [&](Ring& ring) {
      for (Vec2& p : ring)
        p = shift + Vec2{p.x * turn.x - p.y * turn.y, p.x * turn.y + p.y * turn.x};
    };
    place(obstacle.shape.outline);
    std::ranges::for_each(obstacle.shape.holes, place);

    const bool hides = stance == Stance::kCrouched;
    if (obstacle.kind == kOverhead) {
      obstacle.kind = layer == Layer::kGround ? kOverhead : kGlass;
    } else if (obstacle.kind == kLow && layer == Layer::kAir) {
      obstacle.kind = hides ? kScreen : kOverhead;
    } else if (obstacle.kind == kLow) {
      obstacle.kind = hides ? kWall : kGlass;
    }
  }
  return level;
}

bool in_screen(const LevelSpec& level, Vec2 point) {
  return std::ranges::any_of(level.obstacles, [&](const Obstacle& obstacle) {
    return obstacle.kind == ObstacleKind::kScreen && covers(obstacle.shape, point);
  });
}

bool solid(const LevelSpec& level, Vec2 point) {
  return !encloses(corners(level.bounds), point) ||
         std::ranges::any_of(level.obstacles, [&](const Obstacle& obstacle) {
           return blocks_walking(obstacle.kind) && covers(obstacle.shape, point);
         });
}

double clearance(const LevelSpec& level, Vec2 a, Vec2 b) {
  double least = solid(level, a) ? 0 : kInfinity;
  visit_edges(level, blocks_walking, [&](Vec2 c, Vec2 d) {
    least = std::min({least, point_to_segment(a, c, d), point_to_segment(b, c, d),
                      point_to_segment(c, a, b), point_to_segment(d, a, b)});
    if (cross_each_other(a, b, c, d)) least = 0;
  });
  return least;
}

double clearance(const LevelSpec& level, std::span<const Vec2> line) {
  double least = clearance(level, line.front(), line.front());
  for (std::size_t i = 1; i < line.size(); ++i) {
    least = std::min(least, clearance(level, line[i - 1], line[i]));
  }
  return least;
}

double visibility(const LevelSpec& level, const Observer& observer, Vec2 point) {
  const Vec2 ray = point - observer.position;
  const double off_axis = angle_between(direction(radians(observer.heading_degrees)), ray);
  if (length(ray) > observer.range || std::abs(off_axis) > radians(observer.fov_degrees) / 2) {
    return 0;
  }
  bool hidden = false;
  visit_edges(level, blocks_sight, [&](Vec2 a, Vec2 b) {
    hidden = hidden || cross_each_other(observer.position, point, a, b);
  });
  const double fade =
      std::pow(1 - length(ray) / observer.range, static_cast<int>(observer.falloff));
  return hidden ? 0 : observer.intensity * fade;
}

double visibility(const LevelSpec& level, std::span<const Observer> observers, Vec2 point) {
  double sum = 0;
  for (const Observer& observer : observers) sum += visibility(level, observer, point);
  return sum;
}

double exposure(const LevelSpec& level, std::span<const Observer> observers,
                std::span<const Vec2> line, double radius, double step) {
  const BruteSight sight(level, {}, Stance::kStanding);
  double sum = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const double size = distance(line[i - 1], line[i]);
    const int count = static_cast<int>(size / step) + 1;
    for (int k = 0; k < count; ++k) {
      const Vec2 sample = lerp(line[i - 1], line[i], (k + 0.5) / count);
      sum += sight.total(observers, sample, radius) * size / count;
    }
  }
  return sum;
}

double shortest_length(const LevelSpec& level, Vec2 start, Vec2 goal) {
  const double hair = 1e-6 * level.bounds.longer_side();
  std::vector<Vec2> nodes{start, goal};
  const auto add_corners = [&](const Ring& ring) {
    Ring distinct = ring;
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    if (distinct.front() == distinct.back()) distinct.pop_back();
    for (std::size_t i = 0, n = distinct.size(); i < n; ++i) {
      const Vec2 corner = distinct[i];
      const Vec2 outwards =
          unit(corner - distinct[(i + 1) % n]) + unit(corner - distinct[(i + n - 1) % n]);
      const Vec2 node = corner + unit(outwards) * hair;
      if (!solid(level, node)) nodes.push_back(node);
    }
  };
  for (const Obstacle& obstacle : level.obstacles) {
    add_corners(obstacle.shape.outline);
    std::ranges::for_each(obstacle.shape.holes, add_corners);
  }
  return dijkstra(nodes.size(), 0, 1, [&](int from, const auto& relax) {
    for (int to = 0; to < std::ssize(nodes); ++to) {
      bool open = true;
      visit_edges(level, blocks_walking, [&](Vec2 a, Vec2 b) {
        open = open && !cross_each_other(nodes[from], nodes[to], a, b);
      });
      if (open) relax(to, distance(nodes[from], nodes[to]));
    }
  });
}

LatticePlanner::LatticePlanner(const LevelSpec& level, std::span<const Observer> observers,
                               double sight_radius, double pitch)
    : origin_(level.bounds.min),
      pitch_(pitch),
      columns_(static_cast<int>(level.bounds.size().x / pitch) + 2),
      rows_(static_cast<int>(level.bounds.size().y / pitch) + 2) {
  const BruteSight sight(level, {}, Stance::kStanding);
  for (int index = 0; index < columns_ * rows_; ++index) {
    const Vec2 point = point_of(index);
    clearances_.push_back(clearance(level, point, point));
    visibilities_.push_back(
        clearances_.back() > sight_radius ? sight.total(observers, point, sight_radius) : 0);
    travel_costs_.push_back(1);
  }
}

void LatticePlanner::scale(const std::function<double(Vec2)>& travel,
                           const std::function<double(Vec2)>& seen) {
  for (int index = 0; index < columns_ * rows_; ++index) {
    travel_costs_[index] *= travel(point_of(index));
    visibilities_[index] *= seen(point_of(index));
  }
}

int LatticePlanner::index_of(Vec2 point) const {
  const Vec2 steps = (point - origin_) / pitch_;
  return static_cast<int>(std::lround(steps.y) * columns_ + std::lround(steps.x));
}

Vec2 LatticePlanner::point_of(int index) const {
  const auto [row, column] = std::div(index, columns_);
  return origin_ + Vec2{double(column), double(row)} * pitch_;
}

Vec2 LatticePlanner::snapped(Vec2 point) const { return point_of(index_of(point)); }

double LatticePlanner::least_cost(Vec2 start, Vec2 goal, double radius, double weight) const {
  struct Move {
    int offset;
    double length;
    std::vector<int> passed;  ///< Offsets of the lattice points nearest to its samples.
  };
  std::vector<Move> moves;
  for (int dy = -3; dy <= 3; ++dy) {
    for (int dx = -3; dx <= 3; ++dx) {
      if (std::gcd(dx, dy) != 1) continue;
      Move& move = moves.emplace_back(Move{dy * columns_ + dx, std::hypot(dx, dy) * pitch_});
      const int samples = 2 * std::max(std::abs(dx), std::abs(dy));
      for (int k = 0; k < samples; ++k) {
        const double fraction = (k + 0.5) / samples;
        move.passed.push_back(std::lround(dy * fraction) * columns_ + std::lround(dx * fraction));
      }
    }
  }
  // No point of a move is a whole pitch from all the lattice points that it passes.
  const double needed = radius + pitch_;
  return dijkstra(clearances_.size(), index_of(start), index_of(goal),
                  [&](int at, const auto& relax) {
                    for (const Move& move : moves) {
                      double price = 0;
                      const bool fits = std::ranges::all_of(move.passed, [&](int offset) {
                        if (clearances_[at + offset] < needed) return false;
                        price += travel_costs_[at + offset] + weight * visibilities_[at + offset];
                        return true;
                      });
                      if (fits) relax(at + move.offset, move.length * price / move.passed.size());
                    }
                  });
}

double sharpest_turn(std::span<const Vec2> line) {
  double sharpest = 0;
  for (std::size_t i = 2; i < line.size(); ++i) {
    const double turn = angle_between(line[i - 1] - line[i - 2], line[i] - line[i - 1]);
    sharpest = std::max(sharpest, std::abs(turn));
  }
  return sharpest / radians(1);
}

}  // namespace skulk::oracle
