#include "server/engine/path/search/agent_graph.hpp"

#include <algorithm>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/nav/features/barrier_detour.hpp"
#include "server/engine/path/cost/exact_cost.hpp"
#include "server/engine/path/search/lanes.hpp"

namespace skulk {
namespace {

/// In spacings: nodes up to this far inside an excluded zone move out, to a row along its edge.
constexpr double kZoneDepth = 0.8;

/// Where all views are short, lanes run along the walls, and nodes would slide too far.
bool hugs_walls(const QueryContext& context, const AgentParams& params) {
  const Views& views = context.visibility_field.views();
  const auto is_long = [&](const auto& view) {
    return lane_pitch(context, view->observer().range) == context.graph.spacing();
  };
  return params.stealth_weight > 0 &&
         (views.empty() ? context.patrols.empty() : std::ranges::any_of(views, is_long));
}

}  // namespace

AgentGraph::AgentGraph(const QueryContext& context, const AgentParams& params)
    : context_(context),
      params_{params.body, params.stealth_weight},
      fitted_(context.fits.get(context.graph, context.corridors.walls(),
                               hugs_walls(context, params) ? params.body.radius : kInfinity)) {}

bool AgentGraph::gets_along(Polyline& line) const {
  const NavQuery& nav = context_.nav;
  if (!nav.has_barriers()) return true;
  const Body& body = params_.body;
  const double depth = kZoneDepth * context_.graph.spacing();
  return nav.barriers(Box::around(line).grown(body.radius + depth)).empty() ||
         bend_around_barriers(nav, body, line, depth);
}

void AgentGraph::trace_back(NodeId from, ArcId arc, Polyline& line) const {
  if (!context_.nav.has_barriers() && fitted_.straight(from, arc)) {
    extend(line, fitted_.point(context_.graph.arcs()[arc].to));
    return extend(line, fitted_.point(from));
  }
  thread_local Polyline forwards;
  forwards.clear();
  fitted_.append_line(from, arc, forwards);
  static_cast<void>(gets_along(forwards));
  extend_backwards(line, forwards);
}

double AgentGraph::arc_cost(NodeId from, ArcId arc, double usual) const {
  const NavQuery& nav = context_.nav;
  const Box ends = box_of({fitted_.point(from), fitted_.point(context_.graph.arcs()[arc].to)});
  if (fitted_.straight(from, arc) && nav.plain(ends.grown(params_.body.radius))) return usual;
  thread_local Polyline line;
  line.clear();
  fitted_.append_line(from, arc, line);
  return line_cost(line, usual);
}

double AgentGraph::line_cost(const Polyline& line, double usual) const {
  const NavQuery& nav = context_.nav;
  if (nav.plain(Box::around(line).grown(params_.body.radius))) return usual;
  thread_local Polyline bent;
  bent = line;
  if (!gets_along(bent)) return kInfinity;
  if (bent != line) return cost(bent);
  return usual + sum_over_legs(line, [&](Vec2 a, Vec2 b) { return nav.toll(a, b); });
}

float AgentGraph::usual_cost(NodeId from, ArcId arc) const {
  const float size = context_.graph.arcs()[arc].length;
  if (params_.stealth_weight == 0 || context_.visibility_field.views().empty()) return size;
  float* slots = context_.exposures.slots(fitted_.size_class(), from);
  const std::atomic_ref slot(slots[arc - context_.graph.first_arc(from)]);
  float seen = slot.load(std::memory_order_relaxed);
  if (std::signbit(seen)) {
    seen = context_.exposures.measure(context_.visibility_field.map(), fitted_, from, arc);
    slot.store(seen, std::memory_order_relaxed);
  }
  return size + static_cast<float>(params_.stealth_weight) * seen;
}

const NearViews& AgentGraph::views_in(const Box& box) const {
  static const NearViews none;
  if (params_.stealth_weight == 0) return none;
  thread_local NearViews views;
  views.gather(context_.visibility_field.views(), steering_disc(context_, 0), box);
  return views;
}

double AgentGraph::cost(std::span<const Vec2> line) const {
  return cost(line, views_in(Box::around(line)));
}

double AgentGraph::cost(std::span<const Vec2> line, const NearViews& views) const {
  const NavQuery& nav = context_.nav;
  return sum_over_legs(line, [&](Vec2 a, Vec2 b) {
    return distance(a, b) + params_.stealth_weight * exposure_of(nav.overlay(), views, a, b) +
           (nav.plain() ? 0 : nav.toll(a, b));
  });
}

std::vector<Connector> AgentGraph::connectors(const AxisTree& tree, double reach,
                                              const std::function<bool(NodeId)>& wanted) const {
  constexpr std::size_t kUsualCount = 20;
  const Location& place = tree.root();
  std::vector<Connector> found;
  found.reserve(kUsualCount);
  thread_local Polyline line;
  Box box{place.point, place.point};
  const auto add = [&](NodeId node) {
    if (!gets_along(line)) return;
    found.push_back({node, line.back(), {line.begin() + 1, line.end() - 1}});
    box.add_box(Box::around(line));
  };

  const Graph& graph = context_.graph;
  const double least = params_.body.least;
  graph.visit_nodes_near(place.point, reach * graph.spacing(), [&](NodeId node) {
    if (wanted && !wanted(node)) return;
    line.assign({place.point, fitted_.point(node)});
    if (distance(line[0], line[1]) < place.clearance - least ||
        context_.corridors.walls().clear(line[0], line[1], least)) {
      add(node);
    }
  });
  for (std::size_t step = 0; step < tree.size(); ++step) {
    const NodeId node = graph.node_of(tree.vertex(step));
    if (node == kNoNode || (wanted && !wanted(node)) ||
        std::ranges::find(found, node, &Connector::node) != found.end()) {
      continue;
    }
    line.assign(1, place.point);
    tree.append_line(step, line);
    line.push_back(fitted_.point(node));
    add(node);
  }

  const NearViews& views = views_in(box);
  for (Connector& way : found) {
    line.assign(1, place.point);
    line.insert(line.end(), way.via.begin(), way.via.end());
    line.push_back(way.point);
    way.cost = static_cast<float>(cost(line, views));
  }
  return found;
}

std::optional<Polyline> AgentGraph::direct(const AxisTree& tree, const Location& to) const {
  const Location& from = tree.root();
  const bool near = distance(from.point, to.point) < kWideReach * context_.graph.spacing();
  if (!near && !tree.off_graph()) return std::nullopt;
  Polyline line{from.point, to.point};
  if (bend_around_barriers(context_.nav, params_.body, line)) return line;
  std::optional<Polyline> on_axis = tree.line_to(to);
  return on_axis && gets_along(*on_axis) ? on_axis : std::nullopt;
}

}  // namespace skulk
