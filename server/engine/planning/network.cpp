#include "server/engine/planning/network.hpp"

#include <algorithm>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/skirt.hpp"

namespace skulk {
namespace {

/// In spacings: nodes this far inside an excluded zone come out, and make a row along its edge.
constexpr double kZoneDepth = 0.8;

}  // namespace

Network::Network(const Scene& scene, const Traveller& traveller)
    : scene_(scene),
      traveller_{traveller.body, traveller.stealth_weight},
      field_(scene, traveller_),
      fitted_(scene.fits.get(scene.graph, scene.corridors.walls(),
                             traveller.stealth_weight > 0 ? traveller.body.radius : kInfinity)) {}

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
  thread_local Polyline bent;
  line.clear();
  fitted_.append_line(from, arc, line);
  bent = line;
  if (!gets_along(bent)) return kInfinity;
  if (bent != line) return cost(bent);
  return usual + sum_over_legs(line, [&](Vec2 a, Vec2 b) { return ground.toll(a, b); });
}

double Network::cost(std::span<const Vec2> line) const {
  const double step = EdgeExposures::kCellsPerSample * field_.cell();
  return sum_over_legs(line, [&](Vec2 a, Vec2 b) { return field_.cost(a, b, step); });
}

std::vector<Connector> Network::connectors(const AxisTree& tree, double reach,
                                           const std::function<bool(NodeId)>& wanted) const {
  constexpr std::size_t kUsualCount = 20;
  const Location& place = tree.root();
  std::vector<Connector> found;
  found.reserve(kUsualCount);
  thread_local Polyline line;
  const auto add = [&](NodeId node) {
    if (!gets_along(line)) return;
    found.push_back(
        {node, line.back(), {line.begin() + 1, line.end() - 1}, static_cast<float>(cost(line))});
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
