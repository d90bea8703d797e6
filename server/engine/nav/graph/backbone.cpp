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
  layout_.edge_pieces.assign(open_.size(), kGone);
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

std::vector<std::uint8_t> Backbone::find_broken(const GraphLayout& before, const AxisEdit& edit) {
  std::vector<std::uint8_t> broken(before.pieces.size());
  for (std::size_t pair = 0; pair < before.edge_pieces.size(); ++pair) {
    const std::uint32_t piece = before.edge_pieces[pair];
    if (piece == kGone) continue;
    const EdgeId edge = edit.edges[2 * pair];
    if (edge == kGone || open_[edge / 2] == 0) {
      broken[piece] = 1;
    } else {
      layout_.edge_pieces[edge / 2] = piece;
    }
  }
  for (EdgeId pair = 0; pair < open_.size() && !broken.empty(); ++pair) {
    if ((open_[pair] & int{layout_.edge_pieces[pair] == kGone}) == 0) continue;
    for (const VertexId end : {axis_.from(2 * pair), axis_.to(2 * pair)}) {
      if (layout_.vertex_nodes[end] != kNoNode) continue;
      axis_.visit_edges_from(end, [&](EdgeId edge) {
        if (const std::uint32_t piece = layout_.edge_pieces[edge / 2]; piece != kGone)
          broken[piece] = 1;
      });
    }
  }
  return broken;
}

std::vector<NodeId> Backbone::keep(const GraphLayout& before, const AxisEdit& edit,
                                   const Box& changed) {
  // A straight piece may cross cells outside its stretch of the axis.
  const auto is_cramped = [&](const GraphLayout::Piece& piece) {
    const Segment line{layout_.nodes[piece.from].point, layout_.nodes[piece.to].point};
    return box_of(line).grown(piece.clearance).meets(changed) && piece.via_count == 0 &&
           !walls_.clear(line.from, line.to, piece.clearance * kSameRoom);
  };
  const std::vector<std::uint8_t> broken = find_broken(before, edit);
  std::vector<NodeId> loose_ends;
  // The last entry takes the edges without a piece, which saves a branch.
  std::vector<std::uint32_t> new_ids(before.pieces.size() + 1, kGone);
  for (std::size_t old = 0; old < before.pieces.size(); ++old) {
    GraphLayout::Piece piece = before.pieces[old];
    piece.from = layout_.new_ids[piece.from];
    piece.to = layout_.new_ids[piece.to];
    if (broken[old] != 0 || piece.from == kNoNode || piece.to == kNoNode || is_cramped(piece)) {
      loose_ends.insert(loose_ends.end(), {piece.from, piece.to});
    } else {
      new_ids[old] = layout_.pieces.size();
      add_piece(piece, before.via(piece));
    }
  }
  for (std::size_t pair = 0; pair < open_.size(); ++pair) {
    std::uint32_t& piece = layout_.edge_pieces[pair];
    piece = new_ids[std::min<std::size_t>(piece, before.pieces.size())];
    open_[pair] &= int{piece == kGone};
  }
  return loose_ends;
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
  std::vector<EdgeId> edges;
  Polyline line;
  double clearance = kInfinity;
  for (;;) {
    open_[edge / 2] = 0;
    edges.push_back(edge);
    axis_.append_line(edge, 0, line);
    clearance = std::min(clearance, axis_.least_clearance(edge));
    if (ends_chains(axis_.to(edge))) return add_stretch(edges, line, clearance);
    edge = onward_from(edge);
    // Also place a node before a long edge, so that a doorway has a node in each mouth.
    const Vec2 onward = axis_.vertices()[axis_.to(edge)].center - line.back();
    if (length(line) >= spacing_ || length(onward) >= spacing_) {
      add_stretch(edges, line, clearance);
      edges.clear();
      line.clear();
      clearance = kInfinity;
    }
  }
}

// The piece is straight where that loses no clearance.
void Backbone::add_stretch(std::span<const EdgeId> edges, const Polyline& line, double clearance) {
  const GraphLayout::Piece piece{{node_at(axis_.from(edges.front())),
                                  node_at(axis_.to(edges.back())), rounded_down(clearance)}};
  if (piece.from == piece.to) return;
  for (const EdgeId edge : edges) layout_.edge_pieces[edge / 2] = layout_.pieces.size();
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
