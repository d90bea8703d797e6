#pragma once

#include <array>
#include <vector>

#include "server/engine/planning/cost_field.hpp"

namespace skulk {

/// A route that is relaxed by rounds. In each, every point but the ends may stay or step to either
/// side, and dynamic programming takes the best of all those lines that the body fits along.
/// It keeps its capacity from one route to the next.
class Band {
 public:
  /// Starts over, with legs of at most about `leg`, and few that are much shorter.
  void lay_along(const Polyline& route, const CostField& field, double leg);

  /// One round. Each `shift` is at most half of the one before.
  void relax(const CostField& field, double shift, double sample_step);

  [[nodiscard]] std::size_t size() const { return stations_.size(); }
  [[nodiscard]] Vec2 point(std::size_t index) const { return stations_[index].places[0]; }
  /// Whether the leg to a point, and the lanes beside it, cost only their length.
  [[nodiscard]] bool dark(std::size_t index) const { return stations_[index].dark; }

 private:
  static constexpr int kLanes = 3;  // Staying, and stepping to the left or to the right.
  using Costs = std::array<double, kLanes>;
  using Rates = std::array<VisibilityMap::Trend, kLanes>;

  /// A point of the route, with the leg that leads to it.
  struct Station {
    std::array<Vec2, kLanes> places;
    std::array<int, kLanes> came_from{};
    double room = 0;   ///< The leg can move this far and still fit.
    double shade = 0;  ///< The leg can move this far and stay dark.
    bool dark = false;
    bool resting = false;  ///< So deep in the dark that later rounds leave it to the funnel.
  };

  void place_lanes(std::size_t index, const Body& body, double shift);
  [[nodiscard]] Rates price_lanes(std::size_t index, const CostField& field, double shift,
                                  double sample_step);
  /// From the least cost of each lane before a leg to that of each lane after it.
  [[nodiscard]] Costs cross_leg(std::size_t index, const Costs& costs, const Rates& rates,
                                const Body& body);
  void take_best_line(double shift);
  void rest_deep_in_the_dark();

  std::vector<Station> stations_;
  Walls walls_;  ///< Those that the lanes of the present leg may meet.
  bool first_round_ = true;
};

}  // namespace skulk
