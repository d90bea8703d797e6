#include "server/engine/path/timed/schedule.hpp"

#include <algorithm>

#include "server/engine/path/cost/cost_field.hpp"

namespace skulk {
namespace {

constexpr double kMostStations = 2048;
constexpr double kMostDelays = 1024;
/// A path turns more than this at a point only where the agent stops.
const double kCosCorner = std::cos(radians(19));

/// A place on a path at which the agent may wait.
struct Station {
  Vec2 point;
  double effort = 0;
  std::size_t leg = 0;  ///< The station is at this point of the path, or on the leg after it.
  double walked = 0;    ///< The distance from the previous station; 0 through a link.
  double still = 0;     ///< V from the stationary observers.
  double arrive = 0;    ///< Seconds of delay.
  double depart = 0;
  bool glides = false;  ///< The delay changes linearly from the previous station.
};

/// The effort up to each of a path's points.
std::vector<double> efforts_along(const NavQuery& nav, const Path& path) {
  std::vector<double> efforts{0};
  auto link = path.links.begin();
  for (std::size_t i = 1; i < path.points.size(); ++i) {
    const bool by_link = link != path.links.end() && link->point_index == i - 1;
    efforts.push_back(efforts.back() + (by_link
                                            ? nav.link_price(*nav.overlay().link((link++)->link_id))
                                            : distance(path.points[i - 1], path.points[i])));
  }
  return efforts;
}

bool is_corner(const Polyline& points, std::size_t i) {
  return i > 0 && i + 1 < points.size() &&
         dot(unit(points[i] - points[i - 1]), unit(points[i + 1] - points[i])) < kCosCorner;
}

class Scheduler {
 public:
  Scheduler(const TimedContext& timed, const Path& path)
      : timed_(timed), path_(path), efforts_(efforts_along(timed.context.nav, path)) {
    for (const LinkUse& use : path.links) is_link_[use.point_index] = true;
    // After a very costly link, a smaller pitch would be lost in rounding.
    const double pitch = std::max({std::min(timed.detail / 3, timed.speed * frame_seconds_),
                                   path.length / kMostStations, efforts_.back() * 1e-15});
    spare_ = std::min(pitch / (2 * timed.speed), timed.reader.forecast().target().time_margin);
    const Polyline& points = path.points;
    places_.reserve(static_cast<std::size_t>(path.length / pitch) + points.size());
    add_station(0, 0, false);
    for (std::size_t leg = 0; leg + 1 < points.size(); ++leg) {
      const double end = efforts_[leg + 1];
      while (!is_link_[leg] && stations_.back().effort + pitch < end) {
        add_station(leg, stations_.back().effort + pitch, true);
      }
      if (leg + 2 == points.size() || is_link_[leg] || is_link_[leg + 1] ||
          is_corner(points, leg + 1)) {
        add_station(leg + 1, end, !is_link_[leg]);
      }
    }
  }

  /// Returns the exposure that waits and movers add.
  double choose_delays(double most_wait, BudgetLeft& budget_left) {
    const double tick = std::max(frame_seconds_ / 2, most_wait / kMostDelays);
    const double tick_cost = timed_.speed * tick;
    const double stop_cost = tick_cost / 4;  // Favours one wait over many short stops.
    const std::size_t count = stations_.size();
    // For each station at the present delay: the least cost of leaving it, and of staying on.
    std::vector<double> leaving(count, kInfinity);
    std::vector<double> staying(count, kInfinity);
    std::vector<double> visibilities(count);
    enum Choice : std::uint8_t { kLeftAfterWait = 1, kStayedOn = 2 };
    std::vector<std::uint8_t> choices;
    double best = kInfinity;
    std::size_t best_delay = 0;
    WorkUnits samples = 0;
    for (std::size_t delay = 0; delay * tick <= most_wait && delay * tick_cost < best; ++delay) {
      if (!budget_left.has_time() && delay > 0) break;
      timed_.context.spend(count / 16 + std::exchange(samples, 0) / 2);
      choices.resize(choices.size() + count);
      std::uint8_t* choice = &choices[delay * count];
      for (std::size_t i = 0; i < count; ++i) {
        if (i % 64 == 63) static_cast<void>(budget_left.has_time());  // May throw.
        const Station& station = stations_[i];
        double walked = i > 0 ? leaving[i - 1] : delay == 0 ? 0 : kInfinity;
        double waited = staying[i] + tick_cost;
        leaving[i] = staying[i] = kInfinity;
        if (std::min(walked, waited) >= best) continue;
        ++samples;
        const double before = std::exchange(visibilities[i], visibility(station, delay * tick));
        if (i > 0) walked += weight_ * station.walked * (visibilities[i - 1] + visibilities[i]) / 2;
        waited += weight_ * tick_cost * (station.still + (before + visibilities[i]) / 2);
        leaving[i] = std::min(walked, waited);
        staying[i] = std::min(walked + stop_cost, waited);
        const double tie = 1e-9 * tick_cost;
        choice[i] = (waited < walked - tie ? kLeftAfterWait : 0) |
                    (waited < walked + stop_cost - tie ? kStayedOn : 0);
      }
      if (leaving.back() < best) std::tie(best, best_delay) = std::pair(leaving.back(), delay);
    }

    for (std::size_t i = count, delay = best_delay; i-- > 0;) {
      stations_[i].depart = delay * tick;
      for (int ask = kLeftAfterWait; (choices[delay * count + i] & ask) != 0; ask = kStayedOn)
        --delay;
      stations_[i].arrive = delay * tick;
    }
    glide();
    return exposure(0, count - 1);
  }

  void write(Path& path) const {
    Polyline points;
    std::vector<double> times;
    std::vector<std::size_t> moved(path_.points.size());
    const auto put = [&](Vec2 point, double effort, double delay) {
      points.push_back(point);
      const double time = timed_.depart_time + effort / timed_.speed + delay;
      times.push_back(times.empty() ? time : std::max(time, times.back()));
    };
    for (std::size_t i = 0, next = 0; i < stations_.size(); ++i) {
      const Station& station = stations_[i];
      const bool on_point = station.effort == efforts_[station.leg] && next <= station.leg;
      for (; next < station.leg + (on_point ? 0 : 1); ++next) {
        const Station& last = stations_[i - 1];
        const double between = station.effort - last.effort;
        const double fraction = between > 0 ? (efforts_[next] - last.effort) / between : 0;
        put(path_.points[next], efforts_[next], std::lerp(last.depart, station.arrive, fraction));
      }
      const bool stops = station.depart > station.arrive ||
                         (on_point && !is_link_[next] && (next == 0 || !is_link_[next - 1]) &&
                          is_corner(path_.points, next));
      const bool changes_pace =
          i + 1 < stations_.size() && station.glides != stations_[i + 1].glides;
      if (on_point || stops || changes_pace) put(station.point, station.effort, station.arrive);
      if (stops) put(station.point, station.effort, station.depart);
      if (on_point) moved[next++] = points.size() - 1;
    }
    for (LinkUse& use : path.links) use.point_index = moved[use.point_index];
    path.points = std::move(points);
    path.times = std::move(times);
  }

  [[nodiscard]] double delay() const { return stations_.back().depart; }

 private:
  void add_station(std::size_t leg, double effort, bool walks) {
    const Polyline& points = path_.points;
    const double along = effort - efforts_[leg];
    const Vec2 point =
        along > 0 ? lerp(points[leg], points[leg + 1], along / (efforts_[leg + 1] - efforts_[leg]))
                  : points[leg];
    const VisibilityField& still = timed_.context.visibility_field;
    places_.emplace_back(point);
    stations_.push_back({point, effort, leg, walks ? effort - stations_.back().effort : 0,
                         still.views().empty() ? 0 : visibility_at(still.map(), point)});
  }

  [[nodiscard]] double visibility(const Station& station, double delay) const {
    const double time = timed_.depart_time + station.effort / timed_.speed + delay;
    return timed_.reader.visibility(places_[&station - stations_.data()], time, spare_, delay > 0);
  }

  /// The exposure that delays and movers add, from leaving station `first` to leaving `last`.
  [[nodiscard]] double exposure(std::size_t first, std::size_t last) const {
    double sum = 0;
    double left = 0;
    for (std::size_t i = first; i <= last; ++i) {
      const Station& station = stations_[i];
      const double met = visibility(station, station.arrive);
      if (i > first) {
        const double slowed = timed_.speed * (station.arrive - stations_[i - 1].depart);
        sum += (station.walked + slowed) * (left + met) / 2 + slowed * station.still;
      }
      const double waited = station.depart - station.arrive;
      const int samples = static_cast<int>(std::ceil(waited / frame_seconds_));
      for (int sample = 0; sample < samples; ++sample) {
        const double delay = station.arrive + waited * (sample + 0.5) / samples;
        sum += timed_.speed * waited / samples * (station.still + visibility(station, delay));
      }
      left = waited > 0 ? visibility(station, station.depart) : met;
    }
    return sum;
  }

  /// Turns a run of short stops, as behind a slow guard, into a steady walk if no more exposed.
  void glide() {
    const double near = 8 * timed_.speed * frame_seconds_;
    const auto stops = [&](std::size_t i) { return stations_[i].depart > stations_[i].arrive; };
    for (std::size_t first = 0; first < stations_.size(); ++first) {
      if (!stops(first)) continue;
      std::size_t last = first;
      for (std::size_t i = first + 1; i < stations_.size() && stations_[i].walked > 0 &&
                                      stations_[i].effort - stations_[last].effort < near;
           ++i) {
        if (stops(i)) last = i;
      }
      if (last == first) continue;
      const std::vector<Station> before(&stations_[first], &stations_[last] + 1);
      const double seen = exposure(first, last);
      for (std::size_t i = first + 1; i <= last; ++i) {
        const double fraction = (stations_[i].effort - before.front().effort) /
                                (before.back().effort - before.front().effort);
        stations_[i].arrive = std::lerp(before.front().depart, before.back().depart, fraction);
        stations_[i].depart = stations_[i].arrive;
        stations_[i].glides = true;
      }
      if (exposure(first, last) > seen) std::ranges::copy(before, &stations_[first]);
      first = last;
    }
  }

  const TimedContext& timed_;
  const Path& path_;
  std::vector<double> efforts_;
  std::vector<bool> is_link_ = std::vector<bool>(efforts_.size());  ///< Is the leg a link?
  double frame_seconds_ = timed_.reader.frame_seconds();
  double weight_ = timed_.params.stealth_weight;
  double spare_ = 0;  ///< Extra margin in seconds, so a station covers half the way to the next.
  std::vector<Station> stations_;
  mutable std::vector<ForecastReader::Place> places_;  ///< For each station.
};

}  // namespace

double effort_of(const NavQuery& nav, const Path& path) { return efforts_along(nav, path).back(); }

void schedule(const TimedContext& timed, double most_wait, BudgetLeft& budget_left, Path& path) {
  Scheduler scheduler(timed, path);
  const double added = scheduler.choose_delays(std::max(most_wait, 0.0), budget_left);
  scheduler.write(path);
  path.exposure += added;
  path.cost += timed.speed * scheduler.delay() + timed.params.stealth_weight * added;
}

}  // namespace skulk
