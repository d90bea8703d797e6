#include "server/engine/tactics/pursuit.hpp"

#include <algorithm>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/path/smoothing/tighten.hpp"

namespace skulk::tactics {

Pursuit::Chaser::Chaser(const TacticalContext& tactical, const Threat& threat)
    : pace(threat.speed && tactical.query.timing ? *threat.speed / tactical.query.timing->speed
                                                 : 1),
      profile{.keys = threat.keys},
      nav(tactical.context.corridors, tactical.context.nav.overlay(), profile),
      context{tactical.context.corridors,
              tactical.context.graph,
              tactical.context.landmarks,
              tactical.context.fits,
              tactical.context.visibility_field,
              tactical.context.exposures,
              tactical.context.lanes,
              tactical.context.link_cache,
              {},
              nav,
              {}},
      agent_graph(context, {context.corridors.body(threat.radius)}),
      start(snap_endpoint(nav, agent_graph.params().body, threat.position, kInfinity)) {
  if (!start) return;
  flood.emplace(agent_graph, *start, usable_links(context, threat.radius, tactical.cancelled),
                Flood::Rules{.priced = false}, tactical.cancelled);
}

bool Pursuit::Chaser::surely_beyond(Vec2 point, double enough) const {
  return flood->has_no_shortcut() &&
         distance(start->place.point, point) - agent_graph.params().body.radius > enough;
}

NodeId Pursuit::Chaser::foothold(NodeId node) const {
  const Graph& graph = context.graph;
  const Body& body = agent_graph.params().body;
  const Vec2 point = graph.point(node);
  if (distance(point, graph.foot(node)) > body.least) return node;
  NodeId best = node;
  double nearest = kInfinity;
  graph.visit_nodes_near(point, body.radius + graph.spacing(), [&](NodeId other) {
    const Vec2 there = graph.point(other);
    if (squared(there - point) < nearest && distance(there, graph.foot(other)) > body.least &&
        !nav.parted(point, there)) {
      best = other;
      nearest = squared(there - point);
    }
  });
  return best;
}

double Pursuit::Chaser::distance_to(NodeId node, double enough) {
  const Graph& graph = context.graph;
  if (surely_beyond(graph.point(node), enough)) return kInfinity;
  node = foothold(node);
  while (!flood->settled(node) && flood->advance(enough)) {
  }
  if (flood->settled(node)) return flood->effort(node);
  // A node where the threat only just fits may have no arc that is wide enough.
  double least = kInfinity;
  for (ArcId id = graph.first_arc(node); id < graph.first_arc(node + 1); ++id) {
    const Arc& arc = graph.arcs()[id];
    if (flood->settled(arc.to) && !nav.parted(graph.point(node), graph.point(arc.to))) {
      least = std::min(least, flood->effort(arc.to) + arc.length);
    }
  }
  return least;
}

double Pursuit::Chaser::distance_to(Vec2 point, double enough, bool taut) {
  if (surely_beyond(point, enough)) return kInfinity;
  const AgentParams& params = agent_graph.params();
  const std::optional<Endpoint> end = snap_endpoint(nav, params.body, point, params.body.radius);
  if (!end) return kInfinity;
  const Vec2 from = start->place.point;
  if (flood->has_no_shortcut() && nav.clear(from, end->place.point, params.body.least)) {
    return distance(from, end->place.point);
  }
  const auto way = flood->way_to(end->place, taut ? kInfinity : enough);
  if (!way) return kInfinity;
  if (!taut) return way->effort;
  double sum = 0;
  for (const Walk& walk : flood->route(*way, *end).walks) {
    const auto line = walk.points.size() > 1
                          ? tighten(nav, params, walk.points, walk.from.place, walk.to.place)
                          : std::nullopt;
    sum += length(line ? *line : walk.points);
    if (walk.then != nullptr) sum += nav.link_price(*walk.then);
  }
  return sum;
}

Pursuit::Pursuit(const TacticalContext& tactical, std::span<const Threat> threats)
    : tactical_(tactical) {
  for (const Threat& threat : threats) {
    if (threat.sight_range > 0) {
      views_.push_back(tactical.inputs.look(threat.position, threat.sight_range,
                                            tactical.query.profile.observer_filter.stance));
    }
    if (!chasers_.emplace_back(tactical, threat).start) chasers_.pop_back();
  }
  const auto away = [&](const Chaser& chaser) {
    return distance(chaser.start->shown, tactical.start().shown);
  };
  chasers_.sort([&](const Chaser& a, const Chaser& b) { return away(a) < away(b); });
}

bool Pursuit::sees(Vec2 center, double radius) const {
  return std::ranges::any_of(views_, [&](const auto& view) {
    return BodyView(*view, tactical_.disc(radius)).visibility(center) > 0;
  });
}

double Pursuit::distance_to(NodeId node) {
  double least = kInfinity;
  for (Chaser& chaser : chasers_) least = std::min(least, chaser.distance_to(node, least));
  return least;
}

bool Pursuit::arrives_first(NodeId node, double effort, double least_pace, double most_pace) {
  return std::ranges::all_of(chasers_, [&](Chaser& chaser) {
    const double walked = effort * std::clamp(chaser.pace, least_pace, most_pace);
    return chaser.distance_to(node, walked) >= walked;
  });
}

bool Pursuit::arrives_first(Vec2 point, double effort, double least_pace, double most_pace) {
  return std::ranges::all_of(chasers_, [&](Chaser& chaser) {
    const double walked = effort * std::clamp(chaser.pace, least_pace, most_pace);
    return chaser.distance_to(point, walked, false) >= walked;
  });
}

bool Pursuit::beaten_along(const Path& path, double step, double least_pace, double most_pace) {
  if (chasers_.empty()) return true;
  const std::vector<double> efforts = tactical_.efforts(path);
  const auto beaten_at = [&](Vec2 point, double effort) {
    return arrives_first(point, effort, least_pace, most_pace);
  };
  double due = step;
  for (std::size_t i = 1; i < efforts.size(); ++i) {
    const Vec2 from = path.points[i - 1];
    const Vec2 to = path.points[i];
    if (from == to || is_link(path.links, i - 1)) {
      if (!beaten_at(to, efforts[i])) return false;
      continue;
    }
    const double size = distance(from, to);
    while (due < size) {
      const double fraction = due / size;
      if (!beaten_at(lerp(from, to, fraction), std::lerp(efforts[i - 1], efforts[i], fraction))) {
        return false;
      }
      due += step;
    }
    due -= size;
  }
  return true;
}

Pursuit::Approach Pursuit::approach(Vec2 point) {
  Approach first;
  for (Chaser& chaser : chasers_) {
    const double walk =
        chaser.distance_to(point, std::max(first.distance, first.effort * chaser.pace), true);
    first = {std::min(first.distance, walk), std::min(first.effort, walk / chaser.pace)};
  }
  return first;
}

}  // namespace skulk::tactics
