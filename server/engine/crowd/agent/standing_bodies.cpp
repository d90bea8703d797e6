#include "server/engine/crowd/agent/standing_bodies.hpp"

#include <utility>

namespace skulk {

void StandingBodies::update(std::span<const MovedBody> bodies, double seconds) {
  constexpr double kLookEverySeconds = 0.25;
  until_look_ -= seconds;
  if (until_look_ > 0) return;
  until_look_ = kLookEverySeconds;
  std::vector<Shape> shapes;
  for (const MovedBody& body : bodies) {
    if (!body.stands()) continue;
    shapes.push_back({body.outline(), body.spec().layer, team_named(body.spec().team)});
  }
  // Sort by position, since a body that is set again gets another slot.
  std::ranges::stable_sort(shapes, {}, [](const Shape& shape) {
    return std::pair(shape.outline[0].x, shape.outline[0].y);
  });
  if (shapes == shapes_) return;
  shapes_ = std::move(shapes);
  overlays_.clear();
  ++change_;
}

NavContextPtr StandingBodies::added_to(const AgentNavContext& nav_context, Layer layer,
                                       std::uint64_t level_change) {
  if (std::exchange(level_change_, level_change) != level_change) overlays_.clear();
  if (!overlays_.contains(layer)) {
    std::vector<Ring> outlines;
    for (const Shape& shape : shapes_) {
      if (layers_meet(shape.layer, layer)) outlines.push_back(shape.outline);
    }
    overlays_[layer] =
        outlines.empty()
            ? nullptr
            : std::make_shared<const Overlay>(nav_context.nav().overlay().with_barriers(outlines));
  }
  const std::shared_ptr<const Overlay>& overlay = overlays_[layer];
  return overlay ? std::make_shared<const AgentNavContext>(nav_context, overlay) : nullptr;
}

}  // namespace skulk
