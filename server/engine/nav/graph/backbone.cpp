#include "server/engine/nav/graph/backbone.hpp"

#include <algorithm>

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

/// The fraction of a stretch's clearance that a straight line must keep to replace the stretch.
constexpr double kSameRoom = 1 - 1e-9;

}  // namespace

Backbone::Backbone(const CorridorMap& corridors, double spacing, GraphLayout& layout)
    : axis_(corridors.axis()),
      walls_(corridors.walls()),
      spacing_(spacing),
      layout_(layout),
      degrees_(axis_.vertices().size()),
      open_(axis_.edges().size() / 2, 1) {
  layout_.vertex_nodes.assign(axis_.vertices().size(), kNoNode);
  prune_twigs();
}

// A twig is a dead end that only narrows towards its tip, so no body needs it to get anywhere.
void Backbone::prune_twigs() {
  // For each vertex, the XOR of its open edges and of their far ends. At a tip that leaves the one
  // remaining edge, so the much larger edge array is read only once, and in order.
  struct Way {
    EdgeId edge = 0;
    VertexId to = 0;
  };
  std::vector<Way> ways(degrees_.size());
  const auto toggle = [&](VertexId from, Way way) {
    ways[from] = {ways[from].edge ^ way.edge, ways[from].to ^ way.to};
  };
  for (EdgeId edge = 0; edge < axis_.edges().size(); ++edge) {
    ++degrees_[axis_.from(edge)];
    toggle(axis_.from(edge), {edge, axis_.to(edge)});
  }
  for (VertexId first = 0; first < degrees_.size(); ++first) {
    for (VertexId tip = first; degrees_[tip] == 1;) {
      const auto [edge, base] = ways[tip];
      if (axis_.vertices()[tip].clearance > axis_.vertices()[base].clearance) break;
      open_[edge / 2] = 0;
      toggle(base, {twin(edge), tip});
      --degrees_[tip];
      --degrees_[base];
      tip = base;
    }
  }
}

EdgeId Backbone::onward_from(EdgeId edge) const {
  EdgeId next = twin(edge);
  do {
    next = axis_.edges()[next].next_around;
  } while (open_[next / 2] == 0);
  return next;
}

bool Backbone::ends_chains(VertexId vertex) const {
  return degrees_[vertex] != 2 || layout_.vertex_nodes[vertex] != kNoNode;
}

bool Backbone::keep(GraphLayout::Piece piece, std::span<const Vec2> via, EdgeId first_new_edge,
                    const Box& changed) {
  if (piece.from == kNoNode || piece.to == kNoNode || piece.first == kGone) return false;
  EdgeId last = piece.first;
  while (last < first_new_edge && open_[last / 2] != 0 && !ends_chains(axis_.to(last))) {
    last = onward_from(last);
  }
  if (last >= first_new_edge || open_[last / 2] == 0) return false;
  if (layout_.vertex_nodes[axis_.to(last)] != piece.to) return false;

  // A straight piece may cross cells outside its stretch of the axis.
  const Segment line{layout_.nodes[piece.from].point, layout_.nodes[piece.to].point};
  if (via.empty() && box_of(line).grown(piece.clearance).meets(changed) &&
      !walls_.clear(line.from, line.to, piece.clearance * kSameRoom)) {
    return false;
  }
  for (EdgeId edge = piece.first; edge != last; edge = onward_from(edge)) open_[edge / 2] = 0;
  open_[last / 2] = 0;
  add_piece(piece, via);
  return true;
}

// Chains start at junctions, ends and nodes, and then anywhere on the loops left over.
void Backbone::complete(const CancelCheck& cancelled) {
  for (const bool loops : {false, true}) {
    for (EdgeId edge = 0; edge < axis_.edges().size(); ++edge) {
      poll_at(edge, cancelled);
      if (open_[edge / 2] != 0 && (loops || ends_chains(axis_.from(edge)))) add_chain(edge);
    }
  }
}

NodeId Backbone::node_at(VertexId vertex) {
  NodeId& node = layout_.vertex_nodes[vertex];
  if (node == kNoNode) {
    node = layout_.nodes.size();
    const AxisPoint place = axis_.start_of(axis_.vertices()[vertex].first_edge);
    layout_.nodes.push_back({place.center, place.clearance, place.left});
  }
  return node;
}

void Backbone::add_chain(EdgeId edge) {
  node_at(axis_.from(edge));
  EdgeId first = edge;
  Polyline line;
  double clearance = kInfinity;
  for (;;) {
    open_[edge / 2] = 0;
    axis_.append_line(edge, 0, line);
    clearance = std::min(clearance, axis_.least_clearance(edge));
    const VertexId vertex = axis_.to(edge);
    if (ends_chains(vertex)) return add_stretch(first, vertex, line, clearance);
    edge = onward_from(edge);
    // Also place a node before a long edge, so that a doorway has a node in each mouth.
    const Vec2 onward = axis_.vertices()[axis_.to(edge)].center - line.back();
    if (length(line) >= spacing_ || length(onward) >= spacing_) {
      add_stretch(first, vertex, line, clearance);
      first = edge;
      line.clear();
      clearance = kInfinity;
    }
  }
}

// The piece is straight where that loses no clearance.
void Backbone::add_stretch(EdgeId first, VertexId last, const Polyline& line, double clearance) {
  const GraphLayout::Piece piece{
      {node_at(axis_.from(first)), node_at(last), rounded_down(clearance)}, first};
  if (piece.from == piece.to) return;
  const bool straight =
      line.size() <= 2 || walls_.clear(line.front(), line.back(), clearance * kSameRoom);
  add_piece(piece,
            straight ? std::span<const Vec2>() : std::span(line).subspan(1, line.size() - 2));
}

void Backbone::add_piece(GraphLayout::Piece piece, std::span<const Vec2> via) {
  piece.via_start = layout_.vias.size();
  piece.via_count = via.size();
  layout_.vias.insert(layout_.vias.end(), via.begin(), via.end());
  layout_.pieces.push_back(piece);
}

}  // namespace skulk
