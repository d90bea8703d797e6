#include "server/engine/planning/search_graph.hpp"

#include "server/engine/planning/open_list.hpp"

namespace skulk {
namespace {

std::vector<Vec2> ends_of(const Errand& errand) {
  std::vector<Vec2> ends{errand.start.place.point};
  for (const End& goal : errand.goals) ends.push_back(goal.place.point);
  return ends;
}

}  // namespace

SearchGraph::SearchGraph(const Network& network, const Errand& errand)
    : network_(network), bodies_(scene_, network.traveller(), ends_of(errand), 0) {
  const bool watched = !scene_.lighting.views().empty() || !scene_.patrols.empty();
  if ((weight_ > 0 && watched) || !plain_) lanes_ = scene_.lanes.get(network);
}

float SearchGraph::surcharge(NodeId from, std::uint32_t move) const {
  const LaneArc* lane = (move & kByLane) != 0 ? &lane_arcs(from)[move - kByLane] : nullptr;
  if (scene_.ground.fenced()) {
    const Polyline& line = lane != nullptr ? line_of(point(from), *lane) : line_of(from, move);
    for (std::size_t i = 1; i < line.size(); ++i) {
      if (!scene_.ground.clear(line[i - 1], line[i], least_)) return kFar;
    }
  }
  if (lane != nullptr) return lane_cost(point(from), *lane) - lane->length;
  const float usual = network_.usual_cost(from, move);
  return (plain_ ? usual : arc_cost(from, move, usual)) - graph_.arcs()[move].length;
}

std::vector<Connector> SearchGraph::connectors(const AxisTree& tree, double reach) {
  const Vec2 place = tree.root().point;
  std::vector<Connector> ways = network_.connectors(tree, reach);
  for (Connector& way : ways) way.cost += overlap_price(std::array{place, way.point});
  for (const LaneArc& arc : lanes_ ? lanes_->arcs_from(network_, place) : LaneArcs()) {
    const float cost = lane_cost(place, arc);
    Polyline& line = line_of(place, arc);
    if (std::isinf(cost) || !network_.gets_along(line)) continue;
    note_end(arc);
    ways.push_back({arc.to, line.back(), {line.begin() + 1, line.end() - 1}, cost});
  }
  return ways;
}

void SearchGraph::trace_back(NodeId from, std::uint32_t move, Polyline& line) const {
  if ((move & kByLane) == 0) return network_.trace_back(from, move, line);
  Polyline& forwards = line_of(point(from), lane_arcs(from)[move - kByLane]);
  static_cast<void>(network_.gets_along(forwards));
  extend_backwards(line, forwards);
}

float SearchGraph::arc_cost(NodeId from, ArcId arc, float usual) const {
  if (!bodies_.empty() && bodies_.meets(network_.fitted().box(from, arc))) {
    usual += overlap_price(line_of(from, arc));
  }
  return scene_.ground.plain() ? usual : static_cast<float>(network_.arc_cost(from, arc, usual));
}

float SearchGraph::lane_cost(Vec2 from, const LaneArc& arc) const {
  const float seen = lanes_->exposure(network_, from, arc);
  if (seen == LaneArc::kBlocked) return kFar;
  const float usual = arc.length + weight_ * seen;
  if (plain_) return usual;
  const Polyline& line = line_of(from, arc);
  return overlap_price(line) + static_cast<float>(network_.line_cost(line, usual));
}

float SearchGraph::overlap_price(std::span<const Vec2> line) const {
  if (bodies_.empty()) return 0;
  return static_cast<float>(
      sum_over_legs(line, [&](Vec2 a, Vec2 b) { return bodies_.price(a, b); }));
}

Polyline& SearchGraph::line_of(NodeId from, ArcId arc) const {
  thread_local Polyline line;
  line.clear();
  network_.fitted().append_line(from, arc, line);
  return line;
}

Polyline& SearchGraph::line_of(Vec2 from, const LaneArc& arc) const {
  thread_local Polyline line;
  line.clear();
  LaneGraph::append_line(network_, from, arc, line);
  return line;
}

}  // namespace skulk
