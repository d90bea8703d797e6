#include "server/engine/visibility/lighting.hpp"

#include <algorithm>
#include <cmath>

#include "server/engine/core/parallel.hpp"

namespace skulk {
namespace {

/// Chords of this angle at a view's reach stay outside its range.
constexpr double kFanArcStep = radians(15);

/// The finest step with which all views together stay within 2^23 steps. It moves by factors of
/// 16, since each move means drawing everything again.
double quantum_for(const Views& views) {
  double total = 1e-20;
  for (const auto& view : views) total += view->observer().intensity;
  return std::exp2(4 * std::ceil(std::log2(total) / 4) - 23);
}

/// To 2^-24 of a cell, so that a fan does not depend on how the mesh had cut up a wall.
Vec2 without_noise(Vec2 cells) {
  constexpr Vec2 kLarge{1 << 28, 1 << 28};
  return cells + kLarge - kLarge;
}

struct SignedView {
  const View* view;
  float sign;
};

/// What to take back and what to draw, to get from one list of views to another. One that is in
/// both is taken back and drawn again if `redraws(view)`.
template <typename Redraws>
std::vector<SignedView> difference(const Views& before, const Views& after,
                                   const Redraws& redraws) {
  std::vector<SignedView> changes;
  auto old = before.begin();
  for (const auto& view : after) {
    while (old != before.end() && *old != view && (*old)->observer().id <= view->observer().id) {
      changes.push_back({(old++)->get(), -1});
    }
    if (old != before.end() && *old == view && !redraws(*view)) {
      ++old;
    } else {
      changes.push_back({view.get(), 1});
    }
  }
  while (old != before.end()) changes.push_back({(old++)->get(), -1});
  return changes;
}

void draw_views(std::span<const SignedView> views, double quantum, Renderer& renderer,
                MapCanvas& canvas) {
  if (views.empty()) return;
  std::vector<Fan> fans(views.size());
  parallel_for(fans.size(), [&](std::size_t i) {
    fans[i] = fan_of(*views[i].view, canvas.grid(), quantum);
    fans[i].sign = views[i].sign;
  });
  renderer.draw(fans, canvas);
}

}  // namespace

std::size_t index_of(const Views& views, std::string_view id) {
  const auto found = std::ranges::lower_bound(
      views, id, {}, [](const auto& view) { return std::string_view(view->observer().id); });
  return found != views.end() && (*found)->observer().id == id ? found - views.begin()
                                                               : views.size();
}

std::shared_ptr<const View> view_among(const Views& views, const Observer& observer) {
  const std::size_t index = index_of(views, observer.id);
  return index < views.size() && views[index]->observer() == observer ? views[index] : nullptr;
}

Fan fan_of(const View& view, const Grid& grid, double quantum) {
  const Observer& observer = view.observer();
  Fan fan{.eye = without_noise(grid.to_cells(view.eye())),
          .rim = view.rim(view.reach(), kFanArcStep),
          .heading = direction(radians(std::remainder(observer.heading_degrees, 360))),
          .cos_half_fov = static_cast<float>(std::cos(radians(observer.fov_degrees / 2))),
          .inverse_range = static_cast<float>(std::min(grid.cell_size / observer.range, 1e6)),
          .strength = static_cast<float>(observer.intensity / quantum),
          .falloff = observer.falloff};
  for (Vec2& point : fan.rim) point = without_noise(grid.to_cells(point));
  fan.box = Box::around(fan.rim);
  fan.box.add(fan.eye);
  return fan;
}

Lighting Lighting::with(Views views, Backdrop backdrop, Renderer& renderer) const {
  for (;;) {
    const std::uint64_t generation = renderer.generation();
    Lighting next = drawn_in(generation, std::move(views), backdrop, renderer);
    if (renderer.generation() == generation) return next;
    views = std::move(next.views_);
  }
}

Lighting Lighting::drawn_in(std::uint64_t generation, Views views, Backdrop backdrop,
                            Renderer& renderer) const {
  const VisibilityMap& dark = *backdrop.dark_map;
  const std::vector<int> remasked = dark.tiles_unlike(*backdrop_.dark_map);
  std::vector<SignedView> changes = difference(views_, views, [&](const View& view) {
    return !remasked.empty() &&
           !dark.tile_grid().visit_box(view.box().grown(dark.grid().cell_size), [&](int tile) {
             return !std::ranges::binary_search(remasked, tile);
           });
  });
  const double quantum = quantum_for(views);
  const bool afresh =
      generation != generation_ || quantum != sums_.quantum() || changes.size() >= views.size();
  MapCanvas canvas(afresh ? dark : sums_, quantum);
  if (afresh) {
    changes = difference({}, views, [](const View&) { return false; });
  } else if (!remasked.empty()) {
    // All that had lit those tiles is taken back before their walls change.
    const auto drawn = std::partition(changes.begin(), changes.end(),
                                      [](SignedView change) { return change.sign < 0; });
    draw_views({changes.begin(), drawn}, quantum, renderer, canvas);
    changes.erase(changes.begin(), drawn);
    for (const int tile : remasked) canvas.share(tile, dark);
  }
  draw_views(changes, quantum, renderer, canvas);

  std::vector<bool> changed(dark.tile_grid().size(), afresh);
  for (const int tile : remasked) changed[tile] = true;
  for (const int tile : canvas.opened_tiles()) changed[tile] = true;
  Lighting next(backdrop, std::move(views), std::move(changed), std::move(canvas).finish());
  next.generation_ = generation;
  if (backdrop.gains != nullptr || backdrop_.gains != nullptr) next.apply_gains(*this);
  return next;
}

void Lighting::apply_gains(const Lighting& before) {
  const auto gains_of = [](const Lighting& lighting, int tile) {
    return lighting.backdrop_.gains != nullptr ? lighting.backdrop_.gains->tile(tile) : nullptr;
  };
  MapCanvas canvas(sums_, sums_.quantum());
  for (int tile = 0; tile < sums_.tile_grid().size(); ++tile) {
    const VisibilityMap::Tile* gains = gains_of(*this, tile);
    if (gains != gains_of(before, tile)) changed_tiles_[tile] = true;
    if (gains == nullptr) continue;
    if (changed_tiles_[tile]) {
      canvas.multiply(tile, *gains);
    } else {
      canvas.share(tile, before.map());
    }
  }
  if (backdrop_.gains != nullptr) scaled_ = std::move(canvas).finish();
}

}  // namespace skulk
