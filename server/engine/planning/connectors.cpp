#include "server/engine/planning/connectors.hpp"

#include <algorithm>
#include <utility>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/planning/cost_field.hpp"

namespace skulk {
namespace {

constexpr double kLinkReach = 2.2;  // In spacings.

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

std::vector<Connector> link_to_graph(const Scene& scene, const FittedGraph& fitted,
                                     const Traveller& traveller, const Location& end) {
  const Traveller in_search{traveller.body, traveller.stealth_weight};
  const CostField field(scene, in_search);
  std::vector<Connector> links;
  const auto add = [&](NodeId node, Polyline via) {
    double size = 0;
    double extra = 0;
    Vec2 at = end.point;
    for (std::size_t i = 0; i <= via.size(); ++i) {
      const Vec2 next = i < via.size() ? via[i] : fitted.point(node);
      size += distance(at, next);
      extra +=
          field.extra(std::exchange(at, next), next, EdgeExposures::kCellsPerSample * field.cell());
    }
    links.push_back(
        {node, std::move(via), static_cast<float>(size), static_cast<float>(size + extra)});
  };

  const double open = end.clearance - traveller.body.least;
  scene.graph.visit_nodes_near(end.point, kLinkReach * scene.graph.spacing(), [&](NodeId node) {
    const Vec2 point = fitted.point(node);
    if (distance(end.point, point) < open || field.clear(end.point, point)) add(node, {});
  });
  const AxisTree tree(scene, traveller.body, end);
  for (std::size_t step = 0; step < tree.size(); ++step) {
    const NodeId node = scene.graph.node_of(tree.vertex(step));
    if (node == kNoNode || std::ranges::find(links, node, &Connector::node) != links.end())
      continue;
    Polyline via;
    tree.append_line(step, via);
    add(node, std::move(via));
  }
  return links;
}

std::optional<Polyline> link_directly(const Scene& scene, const Body& body, const Location& start,
                                      const Location& goal) {
  const MedialAxis& axis = scene.corridors.axis();
  const AxisTree tree(scene, body, start);
  for (std::size_t step = 0; step < tree.size(); ++step) {
    if (tree.vertex(step) != axis.wider_end(goal.edge)) continue;
    Polyline line{start.point};
    tree.append_line(step, line);
    const bool forward = axis.to(goal.edge) == tree.vertex(step);
    Polyline back{goal.point};
    axis.append_line(forward ? goal.edge : twin(goal.edge), forward ? goal.share : 1 - goal.share,
                     back);
    extend_backwards(line, back);
    return line;
  }
  return std::nullopt;
}

}  // namespace skulk
