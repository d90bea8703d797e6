#include "server/engine/planning/fitted_graph.hpp"

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

// In spacings.
constexpr double kLeastSlide = 0.05;
constexpr double kMostSlide = 0.9;
constexpr double kSlack = 0.08;  ///< Left beside the body, so that arcs get past small corners.

/// In spacings, from a twentieth to about two. The last class takes all larger bodies.
double largest_radius(int size_class) {
  if (size_class + 1 == FittedGraph::kSizeClasses) return kInfinity;
  return 0.05 + size_class * (0.03 + size_class * 0.007);
}

}  // namespace

FittedGraph::FittedGraph(const Graph& graph, const WallIndex& walls, double radius)
    : graph_(graph), walls_(walls) {
  while (largest_radius(size_class_) * graph.spacing() < radius) ++size_class_;
  radius_ = largest_radius(size_class_) * graph.spacing();
}

Vec2 FittedGraph::point(NodeId node) const {
  const Vec2 spoke = graph_.point(node) - graph_.foot(node);
  const double target = radius_ + kSlack * graph_.spacing();
  const bool slides = squared(spoke) > squared(target + kLeastSlide * graph_.spacing()) &&
                      squared(spoke) < squared(target + kMostSlide * graph_.spacing());
  return slides ? graph_.foot(node) + unit(spoke) * target : graph_.point(node);
}

Box FittedGraph::box_of(const Graph& graph, NodeId from, ArcId arc) {
  Box box = Box::around(graph.via(arc));
  box.add(graph.point(from));
  box.add(graph.point(graph.arcs()[arc].to));
  return box.grown(kMostSlide * graph.spacing());
}

Box FittedGraph::page_box(const Graph& graph, std::size_t page) {
  return graph.page_boxes()[page].grown(kMostSlide * graph.spacing());
}

void FittedGraph::append_line(NodeId from, ArcId arc, Polyline& line) const {
  const NodeId to = graph_.arcs()[arc].to;
  const Vec2 first = point(from);
  const Vec2 last = point(to);
  extend(line, first);
  const bool slid = first != graph_.point(from) || last != graph_.point(to);
  if (!slid || !walls_.clear(first, last, radius_)) {
    extend(line, graph_.point(from));
    for (const Vec2 between : graph_.via(arc)) extend(line, between);
    extend(line, graph_.point(to));
  }
  extend(line, last);
}

}  // namespace skulk
