#include "client/picture/crowd_overlays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "client/draw/crowd.hpp"
#include "client/draw/geometry.hpp"

namespace skulk::picture {
namespace {

using namespace draw;

constexpr int kMostAgentsWithGoals = 60;

/// Ends where the member is. Empty if it has no trail.
Polyline trail_of(const CrowdMember& member, const Trails& trails) {
  const auto found = trails.by_handle.find(member.handle);
  if (found == trails.by_handle.end() || found->second.empty()) return {};
  Polyline trail = found->second;
  trail.push_back(member.position);
  return trail;
}

/// Many trails are fainter and thinner, so that it shows where they crowd.
Pen trail_pen(Colour colour, int trails) {
  const double thinning = 1 / std::sqrt(std::max(trails, 1));
  return {faded(colour, std::clamp(3.6 * thinning, 0.1, 0.7)), 0.8 + std::min(3 * thinning, 1.0)};
}

Pen track_pen(Colour colour) { return {colour, 2.2, 0, 5.5}; }

/// Strokes ever shorter ends of the line over each other.
void fade_in(DisplayList& list, const Polyline& line, Pen pen) {
  constexpr int kCoats = 5;
  pen.colour.alpha = 1 - std::pow(1 - std::min(1.5 * pen.colour.alpha, 0.8), 1.0 / kCoats);
  for (int coat = 0; coat < kCoats; ++coat) {
    list.stroke({line.begin() + std::ssize(line) * coat / kCoats, line.end()}, {pen});
  }
}

void add_attack_ring(DisplayList& list, Vec2 centre, double range, Colour colour) {
  list.stroke(closed(circle(centre, range)), {{colour, 1.2, 6, 5}});
}

}  // namespace

void face_along_trails(CrowdSnapshot& crowd, const Trails& trails) {
  for (CrowdMember& member : crowd.members()) {
    if (member.facing != Vec2{}) continue;
    const Polyline trail = trail_of(member, trails);
    if (trail.size() < 3) continue;
    member.facing = unit(trail.back() - trail[trail.size() - 3]);
  }
}

void draw_trails(DisplayList& list, const CrowdSnapshot& crowd, const Trails& trails) {
  if (trails.seconds <= 0) return;
  list.add_legend(fmt::format("trail, {}{:.4g} s", trails.cut ? "last " : "", trails.seconds),
                  LineStyle{trail_pen(kSlate, 1)});
  for (const CrowdMember& member : crowd.members()) {
    if (member.agent == nullptr) continue;
    const Pen pen = trail_pen(member.colour, crowd.specs().set_agents_size());
    if (trails.cut) {
      fade_in(list, trail_of(member, trails), pen);
    } else {
      list.stroke(trail_of(member, trails), {pen});
    }
  }
  for (const CrowdMember& member : crowd.members()) {
    if (member.body == nullptr) continue;
    list.stroke(trail_of(member, trails), {track_pen(member.colour)});
    list.add_legend("body's track", LineStyle{track_pen(kSlate)});
  }
}

void draw_attack_rings(DisplayList& list, const CrowdSnapshot& crowd) {
  std::vector<std::pair<const CrowdMember*, double>> rings;
  for (const CrowdMember& member : crowd.members()) {
    const std::string& team = member.agent != nullptr ? member.agent->team() : member.body->team();
    std::set<double> ranges;
    for (const v1::Field& field : crowd.specs().set_fields()) {
      const v1::AttackRing& ring = field.attack_ring();
      if (std::ranges::count(ring.teams(), team) > 0 && ranges.insert(ring.range()).second) {
        rings.emplace_back(&member, ring.range());
      }
    }
  }
  if (rings.empty()) return;
  const double alpha = std::clamp(2 / std::sqrt(rings.size()), 0.1, 0.8);
  for (const auto& [member, range] : rings) {
    add_attack_ring(list, member->position, range, faded(member->colour, alpha));
  }
  list.add_legend("attack range", 18, [](DisplayList& sample, const Box& box) {
    add_attack_ring(sample, middle_of(box), 7, kSlate);
  });
}

void draw_crowd_goals(DisplayList& list, const CrowdSnapshot& crowd) {
  for (const v1::Field& field : crowd.specs().set_fields()) {
    for (const v1::Point& goal : field.goals()) draw_agent_goal(list, to_vec(goal), kInk);
  }
  const auto& agents = crowd.specs().set_agents();
  if (std::ranges::count_if(agents, &v1::Agent::has_goal) > kMostAgentsWithGoals) return;
  for (const CrowdMember& member : crowd.members()) {
    if (member.agent == nullptr || !member.agent->has_goal() || member.agent->arrived()) continue;
    draw_agent_goal(list, to_vec(member.agent->goal()), member.colour);
  }
}

}  // namespace skulk::picture
