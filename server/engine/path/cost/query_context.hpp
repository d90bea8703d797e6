#pragma once

#include <chrono>

#include "server/engine/core/cancel.hpp"
#include "server/engine/core/work.hpp"
#include "server/engine/nav/features/nav_query.hpp"
#include "server/engine/nav/graph/graph.hpp"
#include "server/engine/nav/graph/landmarks.hpp"
#include "server/engine/nav/medial_axis/corridor_map.hpp"
#include "server/engine/path/cost/edge_exposures.hpp"
#include "server/engine/path/query/query.hpp"
#include "server/engine/visibility/body_view.hpp"
#include "server/engine/visibility/visibility_field.hpp"

namespace skulk {

class LaneGraphs;
class LinkCache;

/// The area that a moving observer may see: within `range` of one leg of its patrol.
struct PatrolArea {
  Vec2 from, to;
  double range = 0;

  friend bool operator==(const PatrolArea&, const PatrolArea&) = default;
};

/// All that planning reads, at one revision.
struct QueryContext {
  const CorridorMap& corridors;
  const Graph& graph;
  const Landmarks& landmarks;
  const FittedGraphs& fits;
  const VisibilityField& visibility_field;
  const EdgeExposures& exposures;
  const LaneGraphs* lanes;               ///< For these views and the overlay of `nav`.
  const LinkCache* link_cache;           ///< For the overlay of `nav`.
  std::span<const ObserverBody> bodies;  ///< The bodies that paths keep clear of, sorted by x.
  // Filtered for the querying agent.
  const NavQuery& nav;
  SightDisc disc;  ///< The visibility map is drawn for this radius, or a slightly larger one.
  /// For a timed search: the areas that need more nodes than the graph has, shortest range first.
  std::span<const PatrolArea> patrols;
  WorkMeter* meter = nullptr;  ///< Null if the work is not counted.

  void spend(WorkUnits units) const {
    if (meter != nullptr) meter->spend(units);
  }
};

/// An agent's size and cost preferences in a query.
struct AgentParams {
  Body body;
  double stealth_weight = 0;
  double preferred_clearance = 0;
};

/// What is left of a query's budget.
class BudgetLeft {
 public:
  BudgetLeft(const Budget& budget, const CancelCheck& cancelled)
      : budget_(budget), cancelled_(cancelled) {}

  [[nodiscard]] std::uint32_t max_expansions() const { return budget_.max_expansions; }

  /// Call before each piece of optional work. Throws Cancelled.
  [[nodiscard]] bool has_time() {
    throw_if_cancelled(cancelled_);
    if (budget_.max_seconds == kInfinity) return true;
    const std::chrono::duration<double> spent = Clock::now() - began_;
    if (spent.count() >= budget_.max_seconds) run_out();
    return spent.count() < budget_.max_seconds;
  }

  [[nodiscard]] const CancelCheck& cancelled() const { return cancelled_; }

  void run_out() { ran_out_ = true; }
  [[nodiscard]] bool ran_out() const { return ran_out_; }

 private:
  using Clock = std::chrono::steady_clock;

  Budget budget_;
  const CancelCheck& cancelled_;
  Clock::time_point began_ = Clock::now();
  bool ran_out_ = false;
};

/// Returns `work(check)`, where the check also cancels once `seconds` have passed. Returns nullopt
/// if it did. Throws Cancelled.
template <typename Work>
auto within_seconds(double seconds, const CancelCheck& cancelled, const Work& work)
    -> std::optional<decltype(work(cancelled))> {
  if (seconds == kInfinity) return work(cancelled);
  const auto began = std::chrono::steady_clock::now();
  const auto is_late = [&] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() >=
           seconds;
  };
  if (is_late()) return std::nullopt;
  try {
    return work([&] { return is_late() || (cancelled && cancelled()); });
  } catch (const OutOfMemory&) {
    throw;
  } catch (const Cancelled&) {
    throw_if_cancelled(cancelled);
    return std::nullopt;
  }
}

}  // namespace skulk
