#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "server/engine/path/cost/query_context.hpp"

namespace skulk {

/// The penalty for overlapping the observers' bodies. A path keeps clear of a body where there is
/// room, and squeezes past where there is none. A body that overlaps an end of the path shrinks
/// until the two only touch, so an agent's own body vanishes.
class ObserverBodies {
 public:
  /// `margin` is the extra gap to keep from each body.
  ObserverBodies(const QueryContext& context, const AgentParams& params, std::vector<Vec2> ends,
                 double margin)
      : bodies_(context.bodies),
        ends_(std::move(ends)),
        radius_(params.body.radius + margin),
        price_(kPrice * (1 + params.stealth_weight)) {
    for (const ObserverBody& body : bodies_) widest_ = std::max(widest_, body.radius + radius_);
  }

  /// The firmness at which overlapping a body costs as much as this visibility does.
  [[nodiscard]] static double firmness_of(double visibility, double stealth_weight) {
    return visibility * stealth_weight / (kPrice * (1 + stealth_weight));
  }

  [[nodiscard]] bool empty() const { return bodies_.empty(); }

  /// False only if no move within the box has a price.
  [[nodiscard]] bool meets(const Box& box) const {
    return std::ranges::any_of(beside(box), [&](const ObserverBody& body) {
      return box.grown(widest_).contains(body.center);
    });
  }

  [[nodiscard]] double price(Vec2 a, Vec2 b) const {
    double overlap = 0;
    for (const ObserverBody& body : beside(box_of({a, b}))) {
      double reach = body.radius + radius_;
      if (Segment{a, b}.squared_distance(body.center) >= squared(reach)) continue;
      for (const Vec2 end : ends_) reach = std::min(reach, 0.999 * distance(end, body.center));
      const Interval inside = within_reach(a - body.center, b - body.center, reach);
      if (!inside.empty()) overlap += body.firmness * (inside.to - inside.from) * distance(a, b);
    }
    return price_ * overlap;
  }

 private:
  /// The penalty for each unit of length, in multiples of the cost of a unit in full view.
  static constexpr double kPrice = 20;

  /// The bodies whose x is close enough to the box to matter.
  [[nodiscard]] std::span<const ObserverBody> beside(const Box& box) const {
    const auto x = [](const ObserverBody& body) { return body.center.x; };
    const auto first = std::ranges::lower_bound(bodies_, box.min.x - widest_, {}, x);
    return {first, std::ranges::upper_bound(first, bodies_.end(), box.max.x + widest_, {}, x)};
  }

  std::span<const ObserverBody> bodies_;
  std::vector<Vec2> ends_;
  double radius_, price_;
  double widest_ = 0;
};

}  // namespace skulk
