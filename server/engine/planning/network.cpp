#include "server/engine/planning/network.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/skirt.hpp"

namespace skulk {
namespace {

/// In spacings: nodes this far inside an excluded zone come out, and make a row along its edge.
constexpr double kZoneDepth = 0.8;

/// The edges of the axis that a body can get to from a place without passing a node. They form a
/// tree, since every loop of the axis has a node.
class AxisTree {
 public:
  AxisTree(const Scene& scene, const Body& body, const Location& root)
      : axis_(scene.corridors.axis()), root_(root) {
    const auto fits = [&](VertexId vertex) {
      return axis_.vertices()[vertex].clearance >= body.least;
    };
    for (const EdgeId edge : {root.edge, twin(root.edge)}) {
      if (fits(axis_.to(edge))) steps_.push_back({edge, kRoot});
    }
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const EdgeId came_by = steps_[i].edge;
      if (scene.graph.node_of(axis_.to(came_by)) != kNoNode) continue;
      axis_.visit_edges_from(axis_.to(came_by), [&](EdgeId edge) {
        if (edge != twin(came_by) && fits(axis_.to(edge))) steps_.push_back({edge, i});
      });
    }
  }

  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  [[nodiscard]] VertexId vertex(std::size_t step) const { return axis_.to(steps_[step].edge); }

  /// From the root's retraction to the vertex of a step.
  void append_line(std::size_t step, Polyline& line) const {
    std::vector<EdgeId> edges;
    for (; step != kRoot; step = steps_[step].parent) edges.push_back(steps_[step].edge);
    double share = edges.back() == root_.edge ? root_.share : 1 - root_.share;
    std::ranges::reverse(edges);
    for (const EdgeId edge : edges) axis_.append_line(edge, std::exchange(share, 0), line);
  }

 private:
  static constexpr std::size_t kRoot = ~std::size_t{0};
  struct Step {
    EdgeId edge;
    std::size_t parent;
  };

  const MedialAxis& axis_;
  const Location& root_;
  std::vector<Step> steps_;
};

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

void Network::trace(NodeId from, ArcId arc, Polyline& line) const {
  line.clear();
  fitted_.append_line(from, arc, line);
  static_cast<void>(gets_along(line));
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

std::vector<Connector> Network::connectors(const Location& place, double reach,
                                           const std::function<bool(NodeId)>& wanted) const {
  std::vector<Connector> found;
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
  const AxisTree tree(scene_, traveller_.body, place);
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

bool Network::off_graph(const Location& place) const {
  const AxisTree tree(scene_, traveller_.body, place);
  for (std::size_t step = 0; step < tree.size(); ++step) {
    if (scene_.graph.node_of(tree.vertex(step)) != kNoNode) return false;
  }
  return true;
}

std::optional<Polyline> Network::direct(const Location& from, const Location& to,
                                        bool from_off_graph) const {
  const bool near = distance(from.point, to.point) < kWideReach * scene_.graph.spacing();
  if (!near && !from_off_graph) return std::nullopt;
  Polyline line{from.point, to.point};
  if (skirt(scene_.ground, traveller_.body, line)) return line;

  const MedialAxis& axis = scene_.corridors.axis();
  const AxisTree tree(scene_, traveller_.body, from);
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
