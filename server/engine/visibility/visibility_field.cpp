#include "server/engine/visibility/visibility_field.hpp"

#include <algorithm>
#include <cmath>

#include "server/engine/core/parallel.hpp"
#include "server/engine/visibility/fan.hpp"

namespace skulk {
namespace {

/// The finest quantum with which all views together stay within 2^23 quanta. It changes by factors
/// of 16, since each change forces a full redraw.
double quantum_for(const Views& views) {
  double total = 1e-20;
  for (const auto& view : views) total += view->observer().intensity;
  return std::exp2(4 * std::ceil(std::log2(total) / 4) - 23);
}

struct SignedView {
  const View* view;
  float sign;
};

/// The views to subtract and to add, to get from one list of views to another.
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

void draw_views(std::span<const SignedView> views, double radius, double quantum,
                Renderer& renderer, MapCanvas& canvas) {
  constexpr std::size_t kViewsPerDraw = 1024;
  constexpr std::size_t kFansPerPoll = 32;
  for (std::size_t first = 0; first < views.size(); first += kViewsPerDraw) {
    std::vector<Fan> fans(std::min(views.size() - first, kViewsPerDraw));
    parallel_for(fans.size(), [&](std::size_t i) {
      if (i % kFansPerPoll == 0) canvas.poll();
      fans[i] = fan_of(*views[first + i].view, radius, canvas.grid(), quantum);
      fans[i].sign = views[first + i].sign;
    });
    renderer.draw(fans, canvas);
  }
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

std::vector<ObserverBody> bodies_of(const Views& views) {
  std::vector<ObserverBody> bodies;
  for (const auto& view : views) {
    if (view->observer().radius > 0) bodies.push_back({view->eye(), view->observer().radius});
  }
  std::ranges::stable_sort(bodies, {}, [](const ObserverBody& body) { return body.center.x; });
  return bodies;
}

VisibilityField::VisibilityField(Views views, RenderTarget render_target,
                                 const VisibilityField* before, Renderer& renderer,
                                 const CancelCheck& cancelled)
    : render_target_(std::move(render_target)),
      views_(std::move(views)),
      sums_(render_target_.grid) {
  bodies_ = bodies_of(views_);

  if (before != nullptr &&
      (before->render_target_.radius != render_target_.radius ||
       before->render_target_.grid.cell_size != render_target_.grid.cell_size)) {
    before = nullptr;
  }
  do {
    generation_ = renderer.generation();
    draw(before, renderer, cancelled);
  } while (renderer.generation() != generation_);

  if (!render_target_.gains) return;
  const bool same_gains = before != nullptr && before->render_target_.gains == render_target_.gains;
  scaled_ = render_target_.gains->applied_to(sums_, same_gains ? &before->sums_ : nullptr,
                                             same_gains ? &before->map() : nullptr);
}

void VisibilityField::draw(const VisibilityField* before, Renderer& renderer,
                           const CancelCheck& cancelled) {
  const double quantum = quantum_for(views_);
  std::vector<SignedView> changes;
  bool afresh =
      before == nullptr || before->generation_ != generation_ || before->sums_.quantum() != quantum;
  if (!afresh) {
    changes = difference(before->views_, views_);
    afresh = changes.size() >= views_.size();
  }
  if (afresh) changes = difference({}, views_);
  MapCanvas canvas(afresh ? VisibilityMap(render_target_.grid) : before->sums_, quantum, cancelled);
  draw_views(changes, render_target_.radius, quantum, renderer, canvas);
  sums_ = std::move(canvas).finish();
}

}  // namespace skulk
