#include "server/engine/tactics/spots.hpp"

#include "server/engine/nav/graph/node_grid.hpp"
#include "server/engine/path/search/lanes.hpp"

namespace skulk::tactics {
namespace {

// In the graph's spacings.
constexpr double kLatticePitch = 1.0 / 3;
constexpr double kLatticeReach = 0.7;  ///< From a node, along each axis.
constexpr double kLaneBlock = 4;
constexpr double kWallGap = 0.002;

}  // namespace

Spots::Spots(Flood& flood, const QueryContext& lane_context, const SpotLimits& limits,
             std::function<bool(Vec2)> promising)
    : flood_(flood),
      lane_context_(lane_context),
      limits_(limits),
      promising_(std::move(promising)),
      snug_(body_.radius + kWallGap * context_.graph.spacing()),
      lattice_(grid_over(context_.corridors, kLatticePitch * context_.graph.spacing())),
      blocks_(grid_over(context_.corridors, kLaneBlock * context_.graph.spacing())),
      known_cells_(lattice_.size()),
      known_vertices_(context_.corridors.axis().vertices().size()) {}

std::optional<Spots::Spot> Spots::next() {
  for (;;) {
    const double limit = open_.empty() ? kInfinity : open_.top().cost;
    if (known_stops_ == flood_.stops().size() && !flood_.advance(limit)) break;
    const NodeId stop = flood_.stops()[known_stops_];
    if (flood_.cost(stop) > limit) break;
    ++known_stops_;
    if (!flood_.is_entrance(stop)) offer_round(stop);
  }
  if (open_.empty()) return std::nullopt;
  const Spot spot = open_.top();
  open_.pop();
  return spot;
}

void Spots::put_back(const Spot& spot) { open_.push(spot); }

void Spots::offer(NodeId stop, Vec2 point) {
  const double away = distance(flood_.point(stop), point);
  open_.push({point, flood_.cost(stop) + away, flood_.effort(stop) + away});
}

void Spots::offer_round(NodeId stop) {
  const MedialAxis& axis = context_.corridors.axis();
  const Vec2 point = flood_.point(stop);
  EdgeId edge = kGone;
  double clearance = 0;
  if (flood_.is_node(stop)) {
    edge = context_.graph.layout().nodes[stop].half_cell;
    clearance = distance(point, context_.graph.foot(stop));
    if (clearance < snug_ + context_.graph.spacing()) offer_wall(stop);
  } else if (flood_.begins_walk(stop)) {
    open_.push({point, flood_.cost(stop), flood_.effort(stop)});
  }
  offer_lattice(stop, context_.nav.has_barriers() ? 0 : clearance);
  offer_lanes(stop);
  if (edge == kGone) {
    const std::optional<Location> place = context_.corridors.locate(point);
    if (!place) return;
    edge = place->edge;
  }
  offer_nooks(stop, axis.from(edge));
  offer_nooks(stop, axis.to(edge));
}

Box Spots::reach_of(NodeId stop) const {
  // The start of a walk has direct lines that no node covers.
  const double reach = flood_.begins_walk(stop) ? AgentGraph::kWideReach : kLatticeReach;
  return Box{flood_.point(stop), flood_.point(stop)}.grown(reach * context_.graph.spacing());
}

void Spots::offer_lanes(NodeId stop) {
  const Box reach = reach_of(stop);
  blocks_.visit_box(reach, [&](int block) {
    const auto [entry, is_new] = lane_spots_.try_emplace(block);
    if (is_new) {
      const Box box =
          Box{blocks_.center(block), blocks_.center(block)}.grown(blocks_.cell_size / 2);
      for (const LanePoint& lane : lane_points(lane_context_, {body_, 1}, box))
        entry->second.push_back(lane.point);
      const std::size_t lanes = entry->second.size();
      append_corners(lane_context_, body_, limits_, box, entry->second);
      // A corner may have no straight line from any node, as behind a pillar.
      for (const Vec2 corner : std::span(entry->second).subspan(lanes)) {
        if (promising_(corner)) offer(stop, corner);
      }
    }
    std::erase_if(entry->second, [&](Vec2 point) {
      if (!reach.contains(point)) return false;
      if (!promising_(point)) return true;
      if (!context_.nav.clear(flood_.point(stop), point, body_.least)) return false;
      offer(stop, point);
      return true;
    });
    return true;
  });
}

void Spots::offer_lattice(NodeId stop, double clearance) {
  const Vec2 from = flood_.point(stop);
  lattice_.visit_box(reach_of(stop), [&](int cell) {
    if (known_cells_[cell]) return true;
    const Vec2 point = lattice_.center(cell);
    if (promising_(point)) {
      // The point may lie behind a wall, and belong to another stop.
      if (distance(from, point) > clearance - snug_ &&
          !context_.nav.clear(from, point, body_.least)) {
        return true;
      }
      offer(stop, point);
    }
    known_cells_[cell] = true;
    return true;
  });
}

void Spots::offer_wall(NodeId node) {
  const Vec2 foot = context_.graph.foot(node);
  const Vec2 out = unit(context_.graph.point(node) - foot);
  for (const double pitches : {-1.0, 0.0, 1.0}) {
    const Vec2 point = foot + out * snug_ + left_of(out) * (pitches * lattice_.cell_size);
    if (promising_(point)) offer(node, point);
  }
}

void Spots::offer_nooks(NodeId stop, VertexId root) {
  const MedialAxis& axis = context_.corridors.axis();
  const auto clearance = [&](VertexId vertex) { return axis.vertices()[vertex].clearance; };
  if (known_vertices_[root] || clearance(root) < snug_) return;
  known_vertices_[root] = true;
  const auto offer_if_promising = [&](Vec2 point) {
    if (promising_(point)) offer(stop, point);
  };
  for (std::vector<VertexId> due{root}; !due.empty();) {
    const VertexId vertex = due.back();
    due.pop_back();
    if (clearance(vertex) < snug_ + lattice_.cell_size) {
      offer_if_promising(axis.vertices()[vertex].center);
    }
    axis.visit_edges_from(vertex, [&](EdgeId edge) {
      const VertexId far = axis.to(edge);
      if (clearance(far) < snug_) {
        offer_if_promising(axis.point_at(edge, axis.fraction_with_clearance(edge, snug_)).center);
      } else if (!known_vertices_[far] && context_.graph.node_of(far) == kNoNode) {
        known_vertices_[far] = true;
        due.push_back(far);
      }
    });
  }
}

}  // namespace skulk::tactics
