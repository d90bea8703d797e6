#pragma once

#include <algorithm>

#include "server/engine/core/work.hpp"
#include "server/engine/crowd/spec/changes.hpp"

namespace skulk {

/// How much of each kind of work one substep may do. Work is counted and not timed, so that runs
/// repeat.
class StepBudget {
 public:
  /// A timed plan gets the work of this many plain plans.
  static constexpr std::size_t kTimedWeight = 8;

  StepBudget(const CrowdSettings& settings, std::size_t agents)
      : plans_(settings.plans_per_step > 0 ? settings.plans_per_step
                                           : std::max<std::size_t>(16, agents / 64)),
        unit_(settings.work_per_plan > 0 ? settings.work_per_plan : 20'000),
        agents_(std::max<std::size_t>(agents, 1)) {}

  /// The most plans in a step, and the most in a substep if timed plans count by their weight.
  [[nodiscard]] std::size_t plans() const { return plans_; }
  /// A plan that needs more becomes a long plan.
  [[nodiscard]] WorkUnits plan(bool timed) const { return unit_ * (timed ? kTimedWeight : 1); }
  [[nodiscard]] WorkUnits long_plan() const { return 4 * unit_; }

  /// The most queries for where to hide, flee or search, and the work for each.
  [[nodiscard]] std::size_t questions() const { return std::max<std::size_t>(plans_ / 4, 1); }
  [[nodiscard]] WorkUnits question(bool timed) const { return unit_ * (timed ? kTimedWeight : 4); }

  /// For all fields together.
  [[nodiscard]] WorkUnits fields() const { return 4 * unit_; }
  /// For all teams together.
  [[nodiscard]] WorkUnits probability_maps() const { return 4 * unit_; }
  /// How many others one flocking behaviour may look at.
  [[nodiscard]] std::size_t flockmates() const {
    return std::max<std::size_t>(200 * unit_ / agents_, 128);
  }

 private:
  std::size_t plans_;
  WorkUnits unit_;
  std::size_t agents_;
};

}  // namespace skulk
