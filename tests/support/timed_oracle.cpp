#include "tests/support/timed_oracle.hpp"

#include <numeric>
#include <queue>
#include <utility>

#include "tests/support/oracle.hpp"

namespace skulk::oracle {
namespace {

constexpr int kTicksPerPitch = 5;

/// The points of a lattice, the moves between them that a body fits along, and their light.
class SpaceTime {
 public:
  struct Move {
    int to = 0;
    int ticks = 0;
    double length = 0;
  };

  SpaceTime(const LevelSpec& level, const std::vector<Observer>& observers, const PathQuery& query,
            double pitch)
      : level_(level), observers_(observers), query_(query), pitch_(pitch) {}

  [[nodiscard]] int size() const { return columns_ * rows_; }
  [[nodiscard]] Vec2 point(int cell) const {
    const int row = cell / columns_;
    return level_.bounds.min + Vec2{1.0 * (cell % columns_), 1.0 * row} * pitch_;
  }
  [[nodiscard]] int cell(Vec2 point) const {
    const Vec2 place = (point - level_.bounds.min) / pitch_;
    return static_cast<int>(std::lround(place.y) * columns_ + std::lround(place.x));
  }

  /// The first is a wait.
  const std::vector<Move>& moves(int from) {
    std::vector<Move>& found = moves_[from];
    if (!found.empty()) return found;
    found.push_back({from, 1, pitch_ / kTicksPerPitch});
    for (int x = -2; x <= 2; ++x) {
      for (int y = -2; y <= 2; ++y) {
        const Vec2 to = point(from) + Vec2{1.0 * x, 1.0 * y} * pitch_;
        if (std::gcd(x, y) != 1 || clearance(level_, point(from), to) < query_.radius) continue;
        const auto ticks = static_cast<int>(std::lround(std::hypot(x, y) * kTicksPerPitch));
        found.push_back({cell(to), ticks, std::hypot(x, y) * pitch_});
      }
    }
    return found;
  }

  double light(int cell, int tick) {
    while (std::ssize(posed_) <= tick) {
      const double time = posed_.size() * pitch_ / kTicksPerPitch / query_.timing->speed;
      std::vector<Observer>& now = posed_.emplace_back();
      for (const Observer& observer : observers_) now.push_back(posed_at(observer, time));
      lights_.emplace_back(size(), -1);
    }
    double& known = lights_[tick][cell];
    if (known < 0) known = sight_.total(posed_[tick], point(cell), query_.radius);
    return known;
  }

 private:
  const LevelSpec& level_;
  const std::vector<Observer>& observers_;
  const PathQuery& query_;
  double pitch_;
  BruteSight sight_{level_, {}, Stance::kStanding};
  int columns_ = static_cast<int>(level_.bounds.size().x / pitch_) + 2;
  int rows_ = static_cast<int>(level_.bounds.size().y / pitch_) + 2;
  std::vector<std::vector<Move>> moves_ = std::vector<std::vector<Move>>(size());
  std::vector<std::vector<Observer>> posed_;
  std::vector<std::vector<double>> lights_;
};

}  // namespace

Observer posed_at(Observer observer, double time) {
  if (!observer.patrol) return observer;
  const Patrol patrol = *std::exchange(observer.patrol, std::nullopt);
  const std::vector<Keyframe>& keys = patrol.keyframes;
  while (patrol.loop && keys.size() > 1 && time >= keys.back().time) {
    time -= keys.back().time - keys.front().time;
  }
  observer.position = keys.front().position;
  observer.heading_degrees = keys.front().heading_degrees;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const Keyframe& from = keys[i - 1];
    const double fraction = std::clamp((time - from.time) / (keys[i].time - from.time), 0.0, 1.0);
    if (fraction > 0) observer.position = lerp(from.position, keys[i].position, fraction);
    observer.heading_degrees +=
        fraction * std::remainder(keys[i].heading_degrees - from.heading_degrees, 360);
  }
  return observer;
}

Vec2 place_at(const Path& path, double time) {
  for (std::size_t i = 1; i < path.times.size(); ++i) {
    if (time >= path.times[i]) continue;
    const double fraction = (time - path.times[i - 1]) / (path.times[i] - path.times[i - 1]);
    return lerp(path.points[i - 1], path.points[i], std::max(fraction, 0.0));
  }
  return path.points.back();
}

std::map<std::string, double> exposures_in_time(const BruteSight& sight,
                                                const std::vector<Observer>& observers,
                                                const Path& path, double radius, double speed,
                                                double step) {
  std::map<std::string, double> exposures;
  const double seconds = path.times.back() - path.times.front();
  const int samples = static_cast<int>(seconds / step) + 1;
  for (int sample = 0; sample < samples; ++sample) {
    const double time = path.times.front() + seconds * (sample + 0.5) / samples;
    const Vec2 place = place_at(path, time);
    const double weight = sight.gain(place) * speed * seconds / samples;
    for (const Observer& observer : observers) {
      exposures[observer.id] += weight * sight.visibility(posed_at(observer, time), place, radius);
    }
  }
  return exposures;
}

double least_cost_in_time(const LevelSpec& level, const std::vector<Observer>& observers,
                          const PathQuery& query, double pitch, double bound) {
  SpaceTime lattice(level, observers, query, pitch);
  std::vector<std::vector<double>> costs;  // By tick and cell.
  using Entry = std::tuple<double, double, int, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  open.emplace(0, 0, lattice.cell(query.start), 0);
  while (!open.empty()) {
    const auto [priority, cost, cell, tick] = open.top();
    open.pop();
    if (cell == lattice.cell(query.goal)) return cost;
    if (tick > 0 && cost > costs[tick][cell]) continue;
    for (const SpaceTime::Move& move : lattice.moves(cell)) {
      const int then = tick + move.ticks;
      while (std::ssize(costs) <= then) costs.emplace_back(lattice.size(), kInfinity);
      const double ahead = distance(lattice.point(move.to), query.goal);
      if (cost + move.length >= std::min(costs[then][move.to], bound - ahead)) continue;
      const double light = (lattice.light(cell, tick) + lattice.light(move.to, then)) / 2;
      const double next = cost + move.length * (1 + query.stealth_weight * light);
      if (next >= std::min(costs[then][move.to], bound - ahead)) continue;
      costs[then][move.to] = next;
      open.emplace(next + ahead, next, move.to, then);
    }
  }
  return kInfinity;
}

}  // namespace skulk::oracle
