#include "server/engine/visibility/lighting.hpp"

#include <algorithm>
#include <cmath>

#include "server/engine/core/parallel.hpp"

namespace skulk {
namespace {

constexpr double kFanArcStep = radians(15);

/// The finest step with which all views together stay within 2^23 steps. It moves by factors of
/// 16, since each move means drawing everything again.
double quantum_for(const Views& views) {
  double total = 1e-20;
  for (const auto& view : views) total += view->observer().intensity;
  return std::exp2(4 * std::ceil(std::log2(total) / 4) - 23);
}

struct SignedView {
  const View* view;
  float sign;
};

/// What to take back and what to draw, to get from one list in order of id to another.
std::vector<SignedView> difference(const Views& before, const Views& after) {
  std::vector<SignedView> changes;
  auto old = before.begin();
  for (const auto& view : after) {
    while (old != before.end() && *old != view && (*old)->observer().id <= view->observer().id) {
      changes.push_back({(old++)->get(), -1});
    }
    if (old != before.end() && *old == view) {
      ++old;
    } else {
      changes.push_back({view.get(), 1});
    }
  }
  while (old != before.end()) changes.push_back({(old++)->get(), -1});
  return changes;
}

}  // namespace

Fan fan_of(const View& view, const Grid& grid, double quantum) {
  const Observer& observer = view.observer();
  Fan fan{.eye = grid.to_cells(view.eye()),
          .rim = view.rim(observer.range / std::cos(kFanArcStep / 2), kFanArcStep),
          .heading = direction(radians(std::remainder(observer.heading_degrees, 360))),
          .cos_half_fov = static_cast<float>(std::cos(radians(observer.fov_degrees / 2))),
          .inverse_range = static_cast<float>(std::min(grid.cell_size / observer.range, 1e6)),
          .strength = static_cast<float>(observer.intensity / quantum),
          .falloff = observer.falloff};
  for (Vec2& point : fan.rim) point = grid.to_cells(point);
  fan.box = Box::around(fan.rim);
  fan.box.add(fan.eye);
  return fan;
}

std::size_t Lighting::index_of(std::string_view id) const {
  const auto found = std::ranges::lower_bound(
      views_, id, {}, [](const auto& view) { return std::string_view(view->observer().id); });
  return found != views_.end() && (*found)->observer().id == id ? found - views_.begin()
                                                                : views_.size();
}

Lighting Lighting::with(Views views, Renderer& renderer) const {
  const double quantum = quantum_for(views);
  std::vector<SignedView> changes = difference(views_, views);
  const bool afresh = quantum != map_.quantum() || changes.size() >= views.size();
  if (afresh) changes = difference({}, views);

  std::vector<Fan> fans(changes.size());
  parallel_for(fans.size(), [&](std::size_t i) {
    fans[i] = fan_of(*changes[i].view, map_.grid(), quantum);
    fans[i].sign = changes[i].sign;
  });
  MapCanvas canvas(afresh ? *dark_map_ : map_, quantum);
  if (!fans.empty()) renderer.draw(fans, canvas);

  std::vector<bool> changed(map_.tile_grid().size(), afresh);
  for (const int tile : canvas.opened_tiles()) changed[tile] = true;
  return {*dark_map_, std::move(views), std::move(canvas).finish(), std::move(changed)};
}

}  // namespace skulk
