#include "client/picture/crowd_layers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/picture/crowd_marks.hpp"
#include "client/picture/marks.hpp"
#include "client/picture/samples.hpp"

namespace skulk::picture {
namespace {

constexpr Colour kAnyTeam = kSlate;
constexpr int kMostAgentsWithGoals = 60;

/// From the ground up, with their names.
constexpr std::array<std::pair<v1::Layer, const char*>, 3> kAgentLayers{
    {{v1::LAYER_GROUND, "ground"}, {v1::LAYER_HUGE, "huge"}, {v1::LAYER_AIR, "air"}}};

v1::Layer layer_of(const v1::Agent& agent) {
  return agent.layer() == v1::LAYER_UNSPECIFIED ? v1::LAYER_GROUND : agent.layer();
}

std::optional<Spot> direction(Spot from, Spot to) {
  const double length = distance(from, to);
  if (length < 1e-3) return std::nullopt;
  return Spot{(to.x - from.x) / length, (to.y - from.y) / length};
}

/// Many trails are fainter and thinner, so that where they crowd shows.
Pen trail_pen(Colour colour, int trails) {
  const double thinning = 1 / std::sqrt(std::max(trails, 1));
  return {{colour.rgb, std::clamp(3.6 * thinning, 0.1, 0.7)}, 0.8 + std::min(3 * thinning, 1.0)};
}

/// Strokes ever shorter ends of the line over each other.
void fade_in(Canvas& canvas, const Line& line, Pen pen) {
  constexpr int kCoats = 5;
  pen.colour.alpha = 1 - std::pow(1 - std::min(1.5 * pen.colour.alpha, 0.8), 1.0 / kCoats);
  for (int coat = 0; coat < kCoats; ++coat) {
    const Line end(line.begin() + std::ssize(line) * coat / kCoats, line.end());
    canvas.stroke({&end, 1}, pen);
  }
}

}  // namespace

CrowdLayers::CrowdLayers(const Frame& frame, const v1::GetCrowdResponse& crowd,
                         const Trails& trails)
    : frame_(frame), crowd_(crowd), trails_(trails) {
  for (const v1::Agent& agent : crowd.crowd().set_agents()) {
    Figure& figure = add(agent, colour_of(agent.team()));
    figure.agent = &agent;
    const v1::Point& velocity = agent.velocity();
    const Line& trail = figure.trail;
    // One that has stopped faces the way that it came.
    if (std::hypot(velocity.x(), velocity.y()) > 0.05 * agent.max_speed()) {
      figure.facing = frame.direction(velocity.x(), velocity.y());
    } else if (trail.size() > 1) {
      figure.facing =
          direction(trail[trail.size() - std::min<std::size_t>(trail.size(), 3)], trail.back());
    }
  }
  for (const v1::Body& body : crowd.crowd().set_bodies()) {
    add(body, body.team().empty() ? kAnyTeam : colour_of(body.team())).body = &body;
  }
}

template <class Member>
CrowdLayers::Figure& CrowdLayers::add(const Member& member, Colour colour) {
  Figure& figure = figures_.emplace_back();
  figure.id = member.id();
  figure.team = member.team();
  figure.colour = colour;
  figure.centre = frame_.spot(member.position());
  const auto trail = trails_.by_handle.find(member.handle());
  if (trail == trails_.by_handle.end()) return figure;
  for (const auto [x, y] : trail->second) figure.trail.push_back(frame_.spot(x, y));
  if (!figure.trail.empty()) figure.trail.push_back(figure.centre);
  return figure;
}

Colour CrowdLayers::colour_of(const std::string& team) {
  const std::size_t index = std::ranges::find(teams_, team) - teams_.begin();
  if (index == kTeamColours.size()) return kTeamColours.back();
  if (index == teams_.size()) teams_.push_back(team);
  return kTeamColours[index];
}

Line CrowdLayers::outline_of(const Figure& figure) const {
  if (figure.body == nullptr || !figure.body->has_size()) {
    const double radius = figure.body != nullptr ? figure.body->radius() : figure.agent->radius();
    return circle(figure.centre, std::clamp(radius * frame_.scale(), 2.0, 1e4));
  }
  v1::Obstacle box;
  *box.mutable_position() = figure.body->position();
  box.set_heading_degrees(figure.body->heading_degrees());
  for (const auto [x, y] : rectangle({-0.5, -0.5}, {0.5, 0.5})) {
    v1::Point& corner = *box.add_outline();
    corner.set_x(x * figure.body->size().x());
    corner.set_y(y * figure.body->size().y());
  }
  return frame_.rings(box).front();
}

std::vector<double> CrowdLayers::ranges_round(const Figure& figure) const {
  std::vector<double> ranges;
  for (const v1::Field& field : crowd_.crowd().set_fields()) {
    const v1::AttackRing& ring = field.attack_ring();
    if (std::ranges::count(ring.teams(), figure.team) > 0 &&
        std::ranges::count(ranges, ring.range()) == 0) {
      ranges.push_back(ring.range());
    }
  }
  return ranges;
}

bool CrowdLayers::shows_goals() const {
  const auto& agents = crowd_.crowd().set_agents();
  const auto with_goals = std::ranges::count_if(agents, &v1::Agent::has_goal);
  return with_goals > 0 && with_goals <= kMostAgentsWithGoals;
}

void CrowdLayers::trails(Canvas& canvas) const {
  for (const Figure& figure : figures_) {
    if (figure.agent == nullptr) continue;
    const Pen pen = trail_pen(figure.colour, crowd_.crowd().set_agents_size());
    if (trails_.cut) {
      fade_in(canvas, figure.trail, pen);
    } else {
      canvas.stroke({&figure.trail, 1}, pen);
    }
  }
  for (const Figure& figure : figures_) {
    if (figure.body != nullptr) mark_body_track(canvas, figure.trail, figure.colour);
  }
}

void CrowdLayers::attack_rings(Canvas& canvas) const {
  std::vector<std::pair<const Figure*, double>> rings;
  for (const Figure& figure : figures_) {
    for (const double range : ranges_round(figure)) rings.emplace_back(&figure, range);
  }
  for (const auto& [figure, range] : rings) {
    const double alpha = std::clamp(2 / std::sqrt(rings.size()), 0.1, 0.8);
    mark_attack_ring(canvas, circle(figure->centre, std::min(range * frame_.scale(), 1e4)),
                     {figure->colour.rgb, alpha});
  }
}

void CrowdLayers::goals(Canvas& canvas) const {
  for (const v1::Field& field : crowd_.crowd().set_fields()) {
    for (const v1::Point& goal : field.goals()) mark_agent_goal(canvas, frame_.spot(goal), kInk);
  }
  if (!shows_goals()) return;
  for (const Figure& figure : figures_) {
    if (figure.agent == nullptr || !figure.agent->has_goal()) continue;
    const Spot goal = frame_.spot(figure.agent->goal());
    if (!figure.agent->arrived()) mark_agent_goal(canvas, goal, figure.colour);
  }
}

void CrowdLayers::members(Canvas& canvas) const {
  for (const Figure& figure : figures_) {
    if (figure.body != nullptr) mark_body(canvas, outline_of(figure), figure.colour);
  }
  for (const auto& [layer, name] : kAgentLayers) {
    for (const Figure& figure : figures_) {
      if (figure.agent == nullptr || layer_of(*figure.agent) != layer) continue;
      mark_agent(canvas, figure.centre, figure.agent->radius() * frame_.scale(), figure.facing,
                 layer, figure.colour);
    }
  }
}

void CrowdLayers::explain(Legend& legend) const {
  const auto any = [&](const auto& holds) { return std::ranges::any_of(figures_, holds); };
  const auto add_agent = [&](const std::string& name, v1::Layer layer, Colour colour) {
    const auto mark = [=](Canvas& canvas, Spot spot) {
      mark_agent(canvas, spot, 7.5, Spot{1, 0}, layer, colour);
    };
    legend.add(name, point_sample(mark), 16);
  };
  const auto& agents = crowd_.crowd().set_agents();
  for (const auto& [layer, name] : kAgentLayers) {
    if (std::ranges::count(agents, layer, layer_of) == 0) continue;
    add_agent(fmt::format("{} agent", name), layer, kAnyTeam);
  }
  if (!crowd_.crowd().set_bodies().empty()) {
    legend.add("body", [](Canvas& canvas, Spot low, Spot high) {
      mark_body(canvas, rectangle(low, high), kAnyTeam);
    });
  }
  for (std::size_t i = 0; i < teams_.size() && teams_ != std::vector<std::string>{""}; ++i) {
    const bool shared = i + 1 == kTeamColours.size();
    const auto swatch = [i](Canvas& canvas, Spot spot) {
      const Line box = rectangle({spot.x - 6, spot.y - 6}, {spot.x + 6, spot.y + 6});
      canvas.fill({&box, 1}, kTeamColours[i]);
    };
    const std::string name = teams_[i].empty() ? "no team" : teams_[i];
    legend.add(shared ? "other teams" : name, point_sample(swatch), 16);
  }
  if (trails_.seconds > 0) {
    legend.add(fmt::format("trail, {}{:.4g} s", trails_.cut ? "last " : "", trails_.seconds),
               pen_sample(trail_pen(kAnyTeam, 1)));
    if (!crowd_.crowd().set_bodies().empty()) {
      legend.add("body's track", line_sample([](Canvas& canvas, const Line& line) {
                   mark_body_track(canvas, line, kAnyTeam);
                 }));
    }
  }
  const auto heads_for_goal = [](const Figure& figure) {
    return figure.agent != nullptr && figure.agent->has_goal() && !figure.agent->arrived();
  };
  if ((shows_goals() && any(heads_for_goal)) ||
      std::ranges::any_of(crowd_.crowd().set_fields(),
                          [](const v1::Field& field) { return !field.goals().empty(); })) {
    const auto mark = [](Canvas& canvas, Spot spot) { mark_agent_goal(canvas, spot, kInk); };
    legend.add("goal", point_sample(mark), 16);
  }
  if (any([&](const Figure& figure) { return !ranges_round(figure).empty(); })) {
    const auto mark = [](Canvas& canvas, Spot spot) {
      mark_attack_ring(canvas, circle(spot, 7), kAnyTeam);
    };
    legend.add("attack range", point_sample(mark), 16);
  }
}

}  // namespace skulk::picture
