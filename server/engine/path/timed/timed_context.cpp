#include "server/engine/path/timed/timed_context.hpp"

#include <algorithm>

#include "server/engine/path/cost/observer_bodies.hpp"
#include "server/engine/path/search/lanes.hpp"

namespace skulk {

std::vector<PatrolArea> short_patrols(const QueryContext& context, const Forecast& forecast) {
  std::vector<PatrolArea> areas;
  for (const Mover& mover : forecast.movers()) {
    if (lane_pitch(context, mover.observer.range) >= context.graph.spacing()) continue;
    const std::vector<Keyframe>& keyframes = mover.patrol.keyframes;
    const auto place = [&](std::size_t i) {
      return keyframes[i].position - forecast.setting().origin;
    };
    areas.push_back({place(0), place(0), mover.observer.range});
    for (std::size_t i = 1; i < keyframes.size(); ++i) {
      if (place(i - 1) != place(i)) areas.push_back({place(i - 1), place(i), mover.observer.range});
    }
  }
  std::ranges::stable_sort(areas, {}, &PatrolArea::range);
  return areas;
}

std::vector<ObserverBody> bodies_at_rest(const QueryContext& context, const Forecast& forecast,
                                         const PathQuery& query) {
  constexpr double kEyeGap = 1.2;  // In sight radii.
  std::vector<ObserverBody> bodies(context.bodies.begin(), context.bodies.end());
  for (const Mover& mover : forecast.movers()) {
    if (mover.patrol.walks()) continue;
    const Vec2 eye = forecast.setting().eye_at(mover.patrol.keyframes.front().position);
    const Observer& observer = mover.observer;
    const ObserverBody own{eye, observer.radius};
    if (own.radius > 0 && std::ranges::count(context.bodies, own) == 0) bodies.push_back(own);
    if (query.stealth_weight == 0 || context.disc.radius == 0) continue;
    bodies.push_back({eye, kEyeGap * context.disc.radius - query.radius,
                      ObserverBodies::firmness_of(observer.intensity, query.stealth_weight)});
  }
  std::ranges::stable_sort(bodies, {}, [](const ObserverBody& body) { return body.center.x; });
  return bodies;
}

double detail_for(const QueryContext& context, std::span<const PatrolArea> patrols,
                  const Path& path) {
  constexpr double kMostSteps = 2048;
  const Box near = Box::around(path.points).grown(context.graph.spacing());
  double range = kInfinity;
  for (const auto& view : context.visibility_field.views()) {
    if (view->box().meets(near)) range = std::min(range, view->observer().range);
  }
  for (const PatrolArea& area : patrols) {
    if (box_of({area.from, area.to}).grown(area.range).meets(near))
      range = std::min(range, area.range);
  }
  return std::clamp(path.length / kMostSteps, lane_pitch(context, range), context.graph.spacing());
}

}  // namespace skulk
