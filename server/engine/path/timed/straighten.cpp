#include "server/engine/path/timed/straighten.hpp"

#include <array>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/path/smoothing/follow.hpp"

namespace skulk {
namespace {

/// A chain of visits whose positions move while their times stay fixed.
class TimedPathOptimizer {
 public:
  TimedPathOptimizer(const TimedContext& timed, std::span<const Visit> walk)
      : timed_(timed),
        bodies_(timed.context, timed.params, {walk.front().point, walk.back().point}, 0),
        visits_{walk.front()} {
    const double longest = 0.7 * timed.detail;
    for (const Visit& next : walk.subspan(1)) {
      const Visit last = visits_.back();
      const int parts = static_cast<int>(distance(last.point, next.point) / longest) + 1;
      for (int part = 1; part < parts; ++part) {
        const double fraction = static_cast<double>(part) / parts;
        const double time = std::lerp(last.depart, next.arrive, fraction);
        visits_.push_back({lerp(last.point, next.point, fraction), time, time});
      }
      visits_.push_back(next);
    }
    for (std::size_t i = 0; i < visits_.size(); ++i)
      visibilities_.push_back(visibility(i, visits_[i].point));
  }

  /// Moves runs of visits onto the line between their ends, where that costs no more.
  void pull() {
    for (std::size_t first = 0; first + 2 < visits_.size();) {
      std::size_t last = first + 1;
      for (std::size_t span = 2; last + 1 < visits_.size(); span *= 2) {
        const std::size_t end = std::min(first + span, visits_.size() - 1);
        if (!pull_between(first, end)) break;
        last = end;
      }
      first = last + 1 == visits_.size() ? last : (first + last + 1) / 2;
    }
  }

  /// Lets each visit but the ends step to either side, and takes the cheapest such line.
  void relax(double shift) {
    struct Lane {
      Vec2 point;
      double visibility = 0;
      double cost = kInfinity;
      int came_from = 0;
    };
    std::vector<std::array<Lane, 3>> lanes(visits_.size());
    lanes[0][0] = {visits_[0].point, visibilities_[0], 0};
    for (std::size_t i = 1; i < visits_.size(); ++i) {
      const Vec2 point = visits_[i].point;
      const int count = i + 1 < visits_.size() ? 3 : 1;
      const Vec2 aside = count > 1 ? aside_at(i) * shift : Vec2{};
      const bool roomy =
          timed_.context.nav.clear(visits_[i - 1].point, point, timed_.params.body.least + shift);
      for (int to = 0; to < count; ++to) {
        Lane& lane = lanes[i][to];
        lane.point = std::array{point, point + aside, point - aside}[to];
        lane.visibility = to == 0 ? visibilities_[i] : visibility(i, lane.point);
        for (int from = 0; from < 3; ++from) {
          const Lane& before = lanes[i - 1][from];
          if (before.cost + lane.visibility + distance(before.point, lane.point) >= lane.cost)
            continue;
          const double cost = before.cost + lane.visibility + leg_cost(before.point, lane.point);
          if (cost >= lane.cost) continue;
          if (!roomy && from + to > 0 && !field_.clear(before.point, lane.point)) continue;
          lane.cost = cost;
          lane.came_from = from;
        }
      }
    }
    int lane = 0;
    for (std::size_t i = visits_.size() - 1; i > 0; lane = lanes[i--][lane].came_from) {
      visits_[i].point = lanes[i][lane].point;
      visibilities_[i] = lanes[i][lane].visibility;
    }
  }

  [[nodiscard]] Polyline smoothed() const {
    const double lookahead = timed_.detail / 4;
    Polyline line;
    Polyline stint{visits_.front().point};
    for (std::size_t i = 1; i < visits_.size(); ++i) {
      const Visit& visit = visits_[i];
      if (i + 1 < visits_.size()) {
        const Vec2 in = unit(visit.point - stint.back());
        const Vec2 out = unit(visits_[i + 1].point - visit.point);
        if (squared(in - out) < 1e-18) continue;
        if (visit.depart == visit.arrive || dot(in, out) > 0.5) {
          extend(stint, visit.point);
          continue;
        }
      }
      extend(stint, visit.point);
      const ExactCost costs(timed_.context, timed_.params, stint, 0, 0);
      for (const Vec2 point : follow(stint, costs, lookahead)) extend(line, point);
      stint.assign(1, line.back());
    }
    return line.empty() ? stint : line;
  }

 private:
  /// The exposure cost of a visit: to movers in the time nearest the visit, and to all observers
  /// during its wait.
  [[nodiscard]] double visibility(std::size_t i, Vec2 point) const {
    const Visit& visit = visits_[i];
    ForecastReader& reader = timed_.reader;
    const double before = i > 0 ? (visit.arrive - visits_[i - 1].depart) / 2 : 0;
    const double after = i + 1 < visits_.size() ? (visits_[i + 1].arrive - visit.depart) / 2 : 0;
    const double waited = visit.depart - visit.arrive;
    const double price = timed_.params.stealth_weight * timed_.speed;
    throw_if_cancelled(reader.cancelled());
    timed_.context.spend(2 + static_cast<WorkUnits>(waited / reader.frame_seconds()));
    ForecastReader::Place place(point);
    double seen = reader.visibility(place, visit.arrive) * (before + (waited > 0 ? 0 : after));
    if (waited <= 0) return price * seen;
    seen += reader.visibility(place, visit.depart) * after;
    seen += waited * visibility_at(timed_.context.visibility_field.map(), point);
    const int samples = static_cast<int>(waited / reader.frame_seconds()) + 1;
    for (int sample = 0; sample < samples; ++sample) {
      const double time = visit.arrive + waited * (sample + 0.5) / samples;
      seen += reader.visibility(place, time, 0, true) * waited / samples;
    }
    return price * seen;
  }

  [[nodiscard]] double leg_cost(Vec2 a, Vec2 b) const {
    const bool extra = field_.may_cost_extra(box_of({a, b}));
    return distance(a, b) + (extra ? field_.extra(a, b, 2 * field_.cell()) : 0) +
           bodies_.price(a, b);
  }

  /// The step direction: across the line, or along it where the line turns back.
  [[nodiscard]] Vec2 aside_at(std::size_t i) const {
    const Vec2 in = unit(visits_[i].point - visits_[i - 1].point);
    const Vec2 out = unit(visits_[i + 1].point - visits_[i].point);
    return dot(in, out) > 0 ? left_of(unit(in + out)) : unit(out - in);
  }

  bool pull_between(std::size_t first, std::size_t last) {
    const Vec2 from = visits_[first].point;
    const Vec2 to = visits_[last].point;
    if (!field_.clear(from, to)) return false;
    double whole = 0;
    double gain = 1e-9 * field_.cell() - leg_cost(from, to);
    for (std::size_t i = first + 1; i <= last; ++i) {
      whole += distance(visits_[i - 1].point, visits_[i].point);
      gain += leg_cost(visits_[i - 1].point, visits_[i].point) + (i < last ? visibilities_[i] : 0);
    }
    pulled_.clear();
    double along = 0;
    for (std::size_t i = first + 1; i < last && gain >= 0; ++i) {
      along += distance(visits_[i - 1].point, visits_[i].point);
      const Vec2 point = lerp(from, to, whole > 0 ? along / whole : 0);
      gain -= pulled_.emplace_back(point, visibility(i, point)).second;
    }
    if (gain < 0) return false;
    for (std::size_t i = first + 1; i < last; ++i) {
      std::tie(visits_[i].point, visibilities_[i]) = pulled_[i - first - 1];
    }
    return true;
  }

  const TimedContext& timed_;
  CostField field_{timed_.context, timed_.params};
  ObserverBodies bodies_;
  std::vector<Visit> visits_;
  std::vector<double> visibilities_;  ///< The exposure cost of each visit.
  std::vector<std::pair<Vec2, double>> pulled_;
};

}  // namespace

Polyline straighten(const TimedContext& timed, std::span<const Visit> walk,
                    StraightenOptions leeway, BudgetLeft& budget_left) {
  TimedPathOptimizer thread(timed, walk);
  if (leeway.shorter) thread.pull();
  double shift = timed.detail / 2;
  for (int round = 0; round < 4 && leeway.darker && budget_left.has_time(); ++round, shift /= 2)
    thread.relax(shift);
  if (leeway.shorter) thread.pull();
  return thread.smoothed();
}

}  // namespace skulk
