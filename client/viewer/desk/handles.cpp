#include "client/viewer/desk/handles.hpp"

#include "client/viewer/sketch/paths.hpp"
#include "client/viewer/sketch/shapes.hpp"

namespace skulk::viewer {
namespace {

using namespace palette;

constexpr Pen kChosenPen{kInk, 1.6, 4, 4, kWhite};

void draw_selection(Sketch& sketch, const Desk& desk) {
  const Selection& chosen = desk.selection;
  if (chosen.empty()) return;
  constexpr Glyph kRing{Shape::kDisc, 7, faded(kGlassEdge, 0.25), kInk, 1.2, "selected"};
  for (const v1::Observer& guard : *desk.scene->guards) {
    if (!chosen.actors.contains(guard.id())) continue;
    sketch.mark(to_vec(guard.position()), kRing, 11 * desk.scale / desk.camera.zoom);
  }
  for (const Figure& figure : desk.scene->cast->figures()) {
    if (!chosen.actors.contains(figure.id())) continue;
    sketch.mark(figure.position, kRing, figure.radius() + 3 * desk.scale / desk.camera.zoom);
    if (figure.agent == nullptr || !figure.agent->has_goal()) continue;
    sketch.mark(to_vec(figure.agent->goal()), {Shape::kDiamond, 7, kHalo, kInk, 1.4, "its goal"});
  }
  for (const v1::Obstacle& obstacle : desk.scene->level->obstacles()) {
    if (!chosen.obstacles.contains(obstacle.id())) continue;
    for (const Ring& ring : placed_rings_of(obstacle)) sketch.outline(ring, kChosenPen);
  }
}

}  // namespace

Sketch sketch_handles(const Desk& desk, const Mouse& mouse) {
  Sketch sketch(desk.camera.centre);
  const Wishes wishes = desk.wishes();
  for (const Knob& knob : knobs_of(desk)) {
    sketch.stroke({lerp(knob.eye, knob.place, 0.25), knob.place}, {kSightBrown, 1.2});
    sketch.mark(knob.place, {Shape::kDisc, 4.5, kWhite, kSightBrown, 1.4});
  }
  draw_selection(sketch, desk);
  if (wishes.query && wishes.shown[kPath]) {
    draw_ends(sketch, *wishes.query);
    if (wishes.foreseen) {
      draw_walker(sketch, *desk.scene->path, wishes.query->radius(), *wishes.foreseen);
    }
  }
  sketch.outline(mouse.preview(), kChosenPen);
  return sketch;
}

}  // namespace skulk::viewer
