#include "client/viewer/desk/handles.hpp"

#include "client/draw/crowd.hpp"
#include "client/draw/paths.hpp"

namespace skulk::viewer {
namespace {

using namespace draw;

constexpr LineStyle kSelectedOutline{{kInk, 1.6, 4, 4}, {kWhite, 4.2}};

void draw_selection(DisplayList& list, const Desk& desk) {
  const Selection& chosen = desk.selection;
  if (chosen.empty()) return;
  const auto add_ring = [&](Vec2 place, double world_radius, double more_points) {
    constexpr Icon kRing{Symbol::kDisc, 6, faded(kGlassEdge, 0.25), kInk, 1.2};
    list.add(Marker{place, kRing, {}, world_radius + more_points * desk.scale / desk.camera.zoom});
    list.add_legend("selected", std::array{kRing});
  };
  for (const v1::Observer& guard : *desk.scene->guards) {
    if (chosen.actors.contains(guard.id())) add_ring(to_vec(guard.position()), 0, 10);
  }
  for (const CrowdMember& member : desk.scene->crowd->members()) {
    if (!chosen.actors.contains(member.id())) continue;
    add_ring(member.position, member.radius(), 2);
    if (member.agent == nullptr || !member.agent->has_goal()) continue;
    draw_agent_goal(list, to_vec(member.agent->goal()), kInk);
  }
  for (const v1::Obstacle& obstacle : desk.scene->level->obstacles()) {
    if (!chosen.obstacles.contains(obstacle.id())) continue;
    for (const Ring& ring : rings_of(obstacle)) list.stroke(closed(ring), kSelectedOutline);
  }
}

void draw_query_ends(DisplayList& list, const v1::PathQuery& query) {
  constexpr Icon kFootprint{Symbol::kDisc, 0, faded(kPathBlue, 0.2), kPathBlue, 1};
  for (const v1::Point* end : {&query.start(), &query.goal()}) {
    list.add(Marker{to_vec(*end), kFootprint, {}, query.radius()});
  }
  for (const v1::Point& goal : query.other_goals()) draw_goal(list, to_vec(goal), GoalKind::kOther);
  draw_start(list, to_vec(query.start()));
  draw_goal(list, to_vec(query.goal()), GoalKind::kChosen);
}

}  // namespace

DisplayList draw_handles(const Desk& desk, const Mouse& mouse) {
  DisplayList list;
  const Wishes wishes = desk.wishes();
  for (const Knob& knob : knobs_of(desk)) {
    list.stroke({lerp(knob.eye, knob.place, 0.25), knob.place}, {{kSightBrown, 1.2}});
    list.mark(knob.place, {Symbol::kDisc, 3.1, kWhite, kSightBrown, 1.4});
  }
  draw_selection(list, desk);
  if (wishes.query && wishes.shown[kPath]) {
    draw_query_ends(list, *wishes.query);
    if (wishes.foreseen) {
      draw_agent_on_path(list, *desk.scene->path, wishes.query->radius(), *wishes.foreseen);
    }
  }
  list.stroke(closed(mouse.preview()), kSelectedOutline);
  return list;
}

}  // namespace skulk::viewer
