#include "server/engine/path/search/search_graph.hpp"

#include <numeric>

#include "server/engine/core/growth.hpp"
#include "server/engine/nav/graph/open_list.hpp"

namespace skulk {
namespace {

/// A place has connectors to at most this many ends of links.
constexpr std::size_t kMostEndConnectors = 64;
/// For landmarks, an arc costs at most this many times its length. Larger sums would round off the
/// lengths of unseen arcs.
constexpr float kMostLandmarkRate = 100;

std::vector<Vec2> ends_of(const SearchRequest& request) {
  std::vector<Vec2> ends{request.start.place.point};
  for (const Endpoint& goal : request.goals) ends.push_back(goal.place.point);
  return ends;
}

}  // namespace

SearchGraph::SearchGraph(const AgentGraph& agent_graph, const SearchRequest& request,
                         const CancelCheck& cancelled, bool with_lanes)
    : agent_graph_(agent_graph),
      bodies_(context_, agent_graph.params(), ends_of(request), 0),
      cancelled_(cancelled),
      links_(request.links) {
  const bool watched = !context_.visibility_field.views().empty() || !context_.patrols.empty();
  has_lanes_ = with_lanes && ((weight_ > 0 && watched) || !plain_);
  if (!has_lanes_ && !ends_) return;
  lanes_ = context_.lanes->get(agent_graph, ends_, has_lanes_);
  lane_nodes_.reserve(end_count_);
  for (const LaneNode& end : lanes_->end_nodes()) lane_nodes_.push_back(&end);
}

float SearchGraph::surcharge(NodeId from, std::uint32_t move) const {
  const LaneArc* lane = (move & kByLane) != 0 ? &lane_arcs(from)[move - kByLane] : nullptr;
  const bool bends = lane != nullptr && (is_link_end(from) || is_link_end(lane->to));
  if (context_.nav.has_barriers() && !bends) {
    const Polyline& line = lane != nullptr ? line_of(point(from), *lane) : line_of(from, move);
    for (std::size_t i = 1; i < line.size(); ++i) {
      if (!context_.nav.clear(line[i - 1], line[i], least_)) return kFar;
    }
  }
  if (lane != nullptr) return lane_cost(point(from), *lane) - lane->length;
  return arc_cost(from, move) - graph_.arcs()[move].length;
}

// Lane nodes are listed in the order of discovery, since their ids depend on earlier queries.
Buckets<Arc> SearchGraph::priced_arcs() {
  std::vector<Buckets<Arc>::Entry> arcs;
  arcs.reserve(2 * graph_.arcs().size());
  const auto add = [&](NodeId from, NodeId to, float size, float cost) {
    arcs.push_back({from, {to, std::min(cost, kMostLandmarkRate * size)}});
  };
  std::vector<NodeId> found(nodes_);
  std::iota(found.begin(), found.end(), 0);
  std::vector<bool> is_found;
  for (std::size_t next = 0; next < found.size(); ++next) {
    if (next % kBatch == 0) throw_if_cancelled(cancelled_);
    const NodeId node = found[next];
    if (!is_lane(node)) {
      if (distance(point(node), graph_.foot(node)) <= least_) continue;
      for (ArcId id = graph_.first_arc(node); id < graph_.first_arc(node + 1); ++id) {
        const Arc& arc = graph_.arcs()[id];
        if (arc.clearance > least_)
          add(node, arc.to, arc.length, agent_graph_.usual_cost(node, id));
      }
    }
    for (const LaneArc& arc : lane_arcs(node)) {
      const float seen = lanes_->exposure(agent_graph_, point(node), arc);
      if (seen == LaneArc::kBlocked) continue;
      add(node, arc.to, arc.length, arc.length + weight_ * seen);
      add(arc.to, node, arc.length, arc.length + weight_ * seen);
      note_end(arc);
      is_found.resize(size());
      if (!is_lane(arc.to) || is_found[arc.to]) continue;
      is_found[arc.to] = true;
      found.push_back(arc.to);
    }
  }
  return {size(), arcs};
}

std::shared_ptr<const Landmarks> SearchGraph::cost_landmarks() {
  constexpr std::size_t kBytesPerArc = 64;  // While the landmarks are made, with the lanes' share.
  if (!has_lanes_ || weight_ == 0) return nullptr;
  const auto place = lanes_->cost_landmarks(weight_);
  if (place->peek() == nullptr) report_growth(graph_.arcs().size() * kBytesPerArc, cancelled_);
  return {place,
          &place->get([&] { return Landmarks(priced_arcs(), graph_.spacing(), cancelled_); })};
}

std::vector<Connector> SearchGraph::connectors(const AxisTree& tree, double reach) {
  const Vec2 place = tree.root().point;
  std::vector<Connector> ways = agent_graph_.connectors(tree, reach);
  for (Connector& way : ways) way.cost += overlap_price(std::array{place, way.point});
  if (ends_) add_link_connectors(tree, reach, ways);
  for (const LaneArc& arc : has_lanes_ ? lanes_->arcs_from(agent_graph_, place) : LaneArcs()) {
    note_end(arc);
    const float cost = lane_cost(place, arc);
    Polyline& line = line_of(place, arc);
    if (std::isinf(cost) || !agent_graph_.gets_along(line)) continue;
    ways.push_back({arc.to, line.back(), {line.begin() + 1, line.end() - 1}, cost});
  }
  return ways;
}

void SearchGraph::add_link_connectors(const AxisTree& tree, double reach,
                                      std::vector<Connector>& ways) const {
  const auto connect = [&](std::uint32_t end) {
    throw_if_cancelled(cancelled_);
    const std::optional<Polyline> line = agent_graph_.direct(tree, ends_->places()[end]);
    if (line)
      ways.push_back(
          {nodes_ + end, line->back(), {line->begin() + 1, line->end() - 1}, cost(*line)});
  };
  if (!tree.off_graph()) {
    std::ranges::for_each(
        ends_->near(tree.root().point, reach * graph_.spacing(), kMostEndConnectors), connect);
    return;
  }
  const auto room = [&](const Location& place) {
    return context_.corridors.room(place, agent_graph_.params().body);
  };
  for (std::uint32_t end = 0; end < end_count_; ++end) {
    if (ends_->off_graph(end) && room(ends_->places()[end]) == room(tree.root())) connect(end);
  }
}

void SearchGraph::trace_back(NodeId from, std::uint32_t move, Polyline& line) const {
  if ((move & kByLane) == 0) return agent_graph_.trace_back(from, move, line);
  Polyline& forwards = line_of(point(from), lane_arcs(from)[move - kByLane]);
  static_cast<void>(agent_graph_.gets_along(forwards));
  extend_backwards(line, forwards);
}

float SearchGraph::arc_cost(NodeId from, ArcId arc) const {
  float usual = agent_graph_.usual_cost(from, arc);
  if (!bodies_.empty() && bodies_.meets(agent_graph_.fitted().box(from, arc))) {
    usual += overlap_price(line_of(from, arc));
  }
  return context_.nav.plain() ? usual : static_cast<float>(agent_graph_.arc_cost(from, arc, usual));
}

float SearchGraph::lane_cost(Vec2 from, const LaneArc& arc) const {
  const float seen = lanes_->exposure(agent_graph_, from, arc);
  if (seen == LaneArc::kBlocked) return kFar;
  const float usual = arc.length + weight_ * seen;
  if (plain_) return usual;
  const Polyline& line = line_of(from, arc);
  return overlap_price(line) + static_cast<float>(agent_graph_.line_cost(line, usual));
}

float SearchGraph::overlap_price(std::span<const Vec2> line) const {
  if (bodies_.empty()) return 0;
  return static_cast<float>(
      sum_over_legs(line, [&](Vec2 a, Vec2 b) { return bodies_.price(a, b); }));
}

Polyline& SearchGraph::line_of(NodeId from, ArcId arc) const {
  thread_local Polyline line;
  line.clear();
  agent_graph_.fitted().append_line(from, arc, line);
  return line;
}

Polyline& SearchGraph::line_of(Vec2 from, const LaneArc& arc) const {
  thread_local Polyline line;
  line.clear();
  lanes_->append_line(agent_graph_, from, arc, line);
  return line;
}

}  // namespace skulk
