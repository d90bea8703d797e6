#include "server/engine/path/search/link_ends.hpp"

#include <algorithm>
#include <map>

namespace skulk {
namespace {

constexpr std::uint32_t kEndsPerPoll = 32;
/// In a room without nodes, each end has a way to this many of the next ends, in a cycle.
constexpr std::size_t kWaysInRoom = 16;

}  // namespace

LinkEnds::LinkEnds(const QueryContext& context, const Body& body, std::vector<Location> places,
                   const CancelCheck& cancelled)
    : places_(std::move(places)), off_graph_(places_.size()) {
  const Graph& graph = context.graph;
  const NodeId first = graph.node_count();
  const auto add_way = [&](std::uint32_t end, NodeId to, Polyline line) -> const Way& {
    if (context.corridors.walls().clear(line.front(), line.back(), body.least))
      line = {line.front(), line.back()};
    return ways_.emplace_back(Way{first + end, to, std::move(line)});
  };

  std::map<VertexId, std::vector<std::uint32_t>> rooms_off_graph;
  for (std::uint32_t end = 0; end < places_.size(); ++end) {
    if (end % kEndsPerPoll == 0) throw_if_cancelled(cancelled);
    const AxisTree tree(context, body, places_[end]);
    off_graph_[end] = tree.off_graph();
    if (tree.off_graph()) rooms_off_graph[context.corridors.room(tree.root(), body)].push_back(end);
    for (std::size_t step = 0; step < tree.size(); ++step) {
      const NodeId node = graph.node_of(tree.vertex(step));
      if (node == kNoNode) continue;
      Polyline line{tree.root().point};
      tree.append_line(step, line);
      const Way& way = add_way(end, node, std::move(line));
      ways_.push_back({node, way.from, {way.line.rbegin(), way.line.rend()}});
    }
  }
  for (const auto& [room, ends] : rooms_off_graph) {
    for (std::size_t i = 0; i < ends.size(); ++i) {
      throw_if_cancelled(cancelled);
      const AxisTree tree(context, body, places_[ends[i]]);
      for (std::size_t ahead = 1; ahead < std::min(ends.size(), kWaysInRoom + 1); ++ahead) {
        const std::uint32_t other = ends[(i + ahead) % ends.size()];
        if (auto line = tree.line_to(places_[other]))
          add_way(ends[i], first + other, std::move(*line));
      }
    }
  }
  std::ranges::stable_sort(ways_, {}, &Way::from);

  Box box;
  for (const Location& place : places_) box.add(place.point);
  grid_ =
      Grid::covering(box, std::max(graph.spacing(), box.longer_side() / std::sqrt(places_.size())));
  cell_ends_ = {static_cast<std::size_t>(grid_.size()), [&](const auto& add) {
                  for (std::uint32_t end = 0; end < places_.size(); ++end)
                    add(grid_.index_at(places_[end].point), end);
                }};
}

std::span<const LinkEnds::Way> LinkEnds::ways_from(NodeId node) const {
  return {std::ranges::lower_bound(ways_, node, {}, &Way::from),
          std::ranges::upper_bound(ways_, node, {}, &Way::from)};
}

std::span<const std::uint32_t> LinkEnds::near(Vec2 point, double reach, std::size_t most) const {
  thread_local std::vector<std::uint32_t> found;
  found.clear();
  const auto rank = [&](std::uint32_t end) {
    return std::pair(squared(places_[end].point - point), end);
  };
  grid_.visit_box(Box{point, point}.grown(reach), [&](int cell) {
    for (const std::uint32_t end : cell_ends_[cell]) {
      if (rank(end).first < squared(reach)) found.push_back(end);
    }
    return true;
  });
  if (found.size() <= most) return found;
  std::ranges::partial_sort(found, found.begin() + static_cast<std::ptrdiff_t>(most), {}, rank);
  return std::span(found).first(most);
}

bool operator==(const LinkEnds& a, const LinkEnds& b) {
  return &a == &b ||
         std::ranges::equal(a.places_, b.places_, [](const Location& one, const Location& other) {
           return one.point == other.point && one.edge == other.edge;
         });
}

}  // namespace skulk
