#include "server/engine/planning/network.hpp"

#include <algorithm>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/exact_cost.hpp"
#include "server/engine/planning/lanes.hpp"
#include "server/engine/planning/skirt.hpp"

namespace skulk {
namespace {

/// In spacings: nodes this far inside an excluded zone come out, and make a row along its edge.
constexpr double kZoneDepth = 0.8;

/// Where all views are short, lanes run along the walls, and nodes would slide too far.
bool hugs_walls(const Scene& scene, const Traveller& traveller) {
  const Views& views = scene.lighting.views();
  const auto is_long = [&](const auto& view) {
    return lane_pitch(scene, view->observer().range) == scene.graph.spacing();
  };
  return traveller.stealth_weight > 0 &&
         (views.empty() ? scene.patrols.empty() : std::ranges::any_of(views, is_long));
}

}  // namespace

Network::Network(const Scene& scene, const Traveller& traveller)
    : scene_(scene),
      traveller_{traveller.body, traveller.stealth_weight},
      fitted_(scene.fits.get(scene.graph, scene.corridors.walls(),
                             hugs_walls(scene, traveller) ? traveller.body.radius : kInfinity)) {}

bool Network::gets_along(Polyline& line) const {
  const Ground& ground = scene_.ground;
  if (!ground.fenced()) return true;
  const Body& body = traveller_.body;
  const double depth = kZoneDepth * scene_.graph.spacing();
  return ground.barriers(Box::around(line).grown(body.radius + depth)).empty() ||
         skirt(ground, body, line, depth);
}

void Network::trace_back(NodeId from, ArcId arc, Polyline& line) const {
  if (!scene_.ground.fenced() && fitted_.straight(from, arc)) {
    extend(line, fitted_.point(scene_.graph.arcs()[arc].to));
    return extend(line, fitted_.point(from));
  }
  thread_local Polyline forwards;
  forwards.clear();
  fitted_.append_line(from, arc, forwards);
  static_cast<void>(gets_along(forwards));
  extend_backwards(line, forwards);
}

double Network::arc_cost(NodeId from, ArcId arc, double usual) const {
  const Ground& ground = scene_.ground;
  const Box ends = box_of({fitted_.point(from), fitted_.point(scene_.graph.arcs()[arc].to)});
  if (fitted_.straight(from, arc) && ground.plain(ends.grown(traveller_.body.radius))) return usual;
  thread_local Polyline line;
  line.clear();
  fitted_.append_line(from, arc, line);
  return line_cost(line, usual);
}

double Network::line_cost(const Polyline& line, double usual) const {
  const Ground& ground = scene_.ground;
  if (ground.plain(Box::around(line).grown(traveller_.body.radius))) return usual;
  thread_local Polyline bent;
  bent = line;
  if (!gets_along(bent)) return kInfinity;
  if (bent != line) return cost(bent);
  return usual + sum_over_legs(line, [&](Vec2 a, Vec2 b) { return ground.toll(a, b); });
}

float Network::usual_cost(NodeId from, ArcId arc) const {
  const float size = scene_.graph.arcs()[arc].length;
  if (traveller_.stealth_weight == 0 || scene_.lighting.views().empty()) return size;
  float* slots = scene_.exposures.slots(fitted_.size_class(), from);
  const std::atomic_ref slot(slots[arc - scene_.graph.first_arc(from)]);
  float seen = slot.load(std::memory_order_relaxed);
  if (std::signbit(seen)) {
    seen = scene_.exposures.measure(scene_.lighting.map(), fitted_, from, arc);
    slot.store(seen, std::memory_order_relaxed);
  }
  return size + static_cast<float>(traveller_.stealth_weight) * seen;
}

const NearViews& Network::views_in(const Box& box) const {
  static const NearViews none;
  if (traveller_.stealth_weight == 0) return none;
  thread_local NearViews views;
  views.gather(scene_.lighting.views(), steering_disc(scene_, 0), box);
  return views;
}

double Network::cost(std::span<const Vec2> line) const {
  return cost(line, views_in(Box::around(line)));
}

double Network::cost(std::span<const Vec2> line, const NearViews& views) const {
  const Ground& ground = scene_.ground;
  return sum_over_legs(line, [&](Vec2 a, Vec2 b) {
    return distance(a, b) + traveller_.stealth_weight * exposure_of(ground.overlay(), views, a, b) +
           (ground.plain() ? 0 : ground.toll(a, b));
  });
}

std::vector<Connector> Network::connectors(const AxisTree& tree, double reach,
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

  const Graph& graph = scene_.graph;
  const double least = traveller_.body.least;
  graph.visit_nodes_near(place.point, reach * graph.spacing(), [&](NodeId node) {
    if (wanted && !wanted(node)) return;
    line.assign({place.point, fitted_.point(node)});
    if (distance(line[0], line[1]) < place.clearance - least ||
        scene_.corridors.walls().clear(line[0], line[1], least)) {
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

std::optional<Polyline> Network::direct(const AxisTree& tree, const Location& to) const {
  const Location& from = tree.root();
  const bool near = distance(from.point, to.point) < kWideReach * scene_.graph.spacing();
  if (!near && !tree.off_graph()) return std::nullopt;
  Polyline line{from.point, to.point};
  if (skirt(scene_.ground, traveller_.body, line)) return line;

  const MedialAxis& axis = scene_.corridors.axis();
  for (std::size_t step = 0; step < tree.size(); ++step) {
    if (tree.vertex(step) != axis.wider_end(to.edge)) continue;
    line.assign(1, from.point);
    tree.append_line(step, line);
    const bool forward = axis.to(to.edge) == tree.vertex(step);
    Polyline back{to.point};
    axis.append_line(forward ? to.edge : twin(to.edge), forward ? to.share : 1 - to.share, back);
    extend_backwards(line, back);
    if (gets_along(line)) return line;
  }
  return std::nullopt;
}

}  // namespace skulk
