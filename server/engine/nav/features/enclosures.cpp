#include "server/engine/nav/features/enclosures.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <random>

#include "server/engine/geometry/polyline.hpp"

namespace skulk {
namespace {

constexpr EdgeId kUnreachedVertex = ~0U;
constexpr EdgeId kRootVertex = ~1U;

/// The shortest line from one segment to another.
Segment bridge_between(const Segment& a, const Segment& b) {
  if (a.crosses(b)) {
    const double before = side(b.from, b.to, a.from);
    const Vec2 point = lerp(a.from, a.to, before / (before - side(b.from, b.to, a.to)));
    return {point, point};
  }
  const std::array lines{Segment{a.from, b.nearest(a.from)}, Segment{a.to, b.nearest(a.to)},
                         Segment{a.nearest(b.from), b.from}, Segment{a.nearest(b.to), b.to}};
  return std::ranges::min(lines, {},
                          [](const Segment& line) { return squared(line.to - line.from); });
}

}  // namespace

Enclosures::Enclosures(const NavQuery& nav, const Body& body)
    : nav_(nav),
      body_(body),
      barriers_(nav.barriers(Box{{}, {}}.grown(kInfinity))),
      ways_back_(axis_.vertices().size(), kUnreachedVertex) {
  find_spans();
  choose(std::vector(barriers_.size(), true));
}

std::vector<std::uint32_t> Enclosures::group_walls() const {
  boost::disjoint_sets_with_storage<> groups(axis_.walls().size());
  const auto join = [&](EdgeId a, EdgeId b) {
    groups.union_set(axis_.edges()[a].wall, axis_.edges()[b].wall);
  };
  for (EdgeId edge = 0; edge < axis_.edges().size(); ++edge) {
    join(edge, twin(axis_.edges()[edge].next_around));  // The same wall, or the next of its ring.
    if (axis_.least_clearance(edge) < body_.least) join(edge, twin(edge));
  }
  std::vector<std::uint32_t> leaders(axis_.walls().size());
  for (std::size_t wall = 0; wall < leaders.size(); ++wall) leaders[wall] = groups.find_set(wall);
  return leaders;
}

// No path along the axis crosses a fence made only of walls, so such fences need no spans.
void Enclosures::find_spans() {
  const std::vector<std::uint32_t> leaders = group_walls();
  const double width = 2 * body_.least;
  std::vector<std::uint32_t> walls;
  for (std::uint32_t id = 0; id < barriers_.size(); ++id) {
    const Segment& barrier = barriers_[id]->segment;
    for (const Overlay::Line* other : nav_.barriers(box_of(barrier).grown(width))) {
      if (other >= barriers_[id] || barrier.squared_distance(other->segment) >= squared(width))
        continue;
      const Segment bridge = bridge_between(barrier, other->segment);
      const std::uint32_t to = std::ranges::lower_bound(barriers_, other) - barriers_.begin();
      spans_.push_back({id, to, {barrier.from, bridge.from, bridge.to, other->segment.from}});
    }
    walls.clear();
    grid_.visit_box(box_of(barrier).grown(width), [&](int cell) {
      for (const EdgeId edge : nav_.map().walls().half_cells(cell))
        walls.push_back(axis_.edges()[edge].wall);
      return true;
    });
    std::ranges::sort(walls);
    walls.erase(std::unique(walls.begin(), walls.end()), walls.end());
    for (const std::uint32_t wall : walls) {
      if (barrier.squared_distance(axis_.walls()[wall]) >= squared(width)) continue;
      const Segment bridge = bridge_between(barrier, axis_.walls()[wall]);
      const std::uint32_t to = barriers_.size() + leaders[wall];
      spans_.push_back({id, to, {barrier.from, bridge.from, bridge.to}});
    }
  }
}

// Each span outside a spanning forest closes one fence, with the forest's path between its ends.
std::vector<std::uint64_t> Enclosures::code_spans(const std::vector<bool>& counts) const {
  const std::size_t posts = barriers_.size() + axis_.walls().size();
  const Buckets<std::uint32_t> spans_at(posts, [&](const auto& add) {
    for (std::uint32_t id = 0; id < spans_.size(); ++id) {
      const Span& span = spans_[id];
      if (!counts[span.from] || (span.to < counts.size() && !counts[span.to])) continue;
      add(span.from, id);
      add(span.to, id);
    }
  });
  const auto beyond = [&](std::uint32_t span, std::uint32_t post) {
    return spans_[span].from ^ spans_[span].to ^ post;
  };

  std::mt19937_64 random;
  std::vector<std::uint64_t> codes(spans_.size());
  std::vector<std::uint64_t> sums(posts);
  std::vector<bool> reached(posts);
  std::vector<bool> taken(spans_.size());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> tree;  // Each post, and the span to it.
  for (std::uint32_t root = 0; root < barriers_.size(); ++root) {
    if (reached[root]) continue;
    reached[root] = true;
    tree.assign(1, {root, 0});
    for (std::size_t i = 0; i < tree.size(); ++i) {
      const std::uint32_t post = tree[i].first;
      for (const std::uint32_t span : spans_at[post]) {
        if (taken[span]) continue;
        taken[span] = true;
        const std::uint32_t next = beyond(span, post);
        if (reached[next]) {
          codes[span] = random();
          sums[post] ^= codes[span];
          sums[next] ^= codes[span];
        } else {
          reached[next] = true;
          tree.emplace_back(next, span);
        }
      }
    }
    for (std::size_t i = tree.size() - 1; i > 0; --i) {
      const auto [post, span] = tree[i];
      codes[span] = sums[post];
      sums[beyond(span, post)] ^= sums[post];
    }
  }
  return codes;
}

void Enclosures::choose(const std::vector<bool>& counts) {
  labels_.clear();
  coded_.clear();
  const std::vector<std::uint64_t> codes = code_spans(counts);
  for (std::size_t id = 0; id < spans_.size(); ++id) {
    const Polyline& line = spans_[id].line;
    for (std::size_t i = 1; i < line.size() && codes[id] != 0; ++i) {
      if (line[i - 1] != line[i]) coded_.push_back({{line[i - 1], line[i]}, codes[id]});
    }
  }
  cell_segments_ = Buckets<std::uint32_t>(grid_.size(), [&](const auto& add) {
    for (std::uint32_t id = 0; id < coded_.size(); ++id) {
      grid_.visit_box(box_of(coded_[id].segment), [&](int cell) {
        add(cell, id);
        return true;
      });
    }
  });
}

std::uint64_t Enclosures::crossed(std::span<const Vec2> line) const {
  // Nudged off the lattice, so that the axis of a grid-aligned level hits no segment's end.
  const Vec2 nudge = Vec2{0.3183098861, 0.2718281828} * (axis_.step() / 4);
  thread_local std::vector<std::uint32_t> near;
  std::uint64_t sum = 0;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Segment leg{line[i - 1] + nudge, line[i] + nudge};
    near.clear();
    grid_.visit_segment(leg.from, leg.to, [&](int cell) {
      near.insert(near.end(), cell_segments_[cell].begin(), cell_segments_[cell].end());
      return true;
    });
    std::ranges::sort(near);
    near.erase(std::unique(near.begin(), near.end()), near.end());
    for (const std::uint32_t id : near) {
      if (coded_[id].segment.changes_side(leg.from, leg.to)) sum ^= coded_[id].code;
    }
  }
  return sum;
}

void Enclosures::span_room(VertexId root) {
  ways_back_[root] = kRootVertex;
  std::vector<VertexId> reached{root};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    axis_.visit_edges_from(reached[i], [&](EdgeId edge) {
      const VertexId next = axis_.to(edge);
      if (ways_back_[next] != kUnreachedVertex || axis_.least_clearance(edge) < body_.least) return;
      ways_back_[next] = twin(edge);
      reached.push_back(next);
    });
  }
}

std::uint64_t Enclosures::label(VertexId vertex) {
  if (ways_back_[vertex] == kUnreachedVertex) span_room(vertex);
  std::vector<EdgeId> way;
  for (; ways_back_[vertex] != kRootVertex && !labels_.contains(vertex);
       vertex = axis_.to(way.back())) {
    way.push_back(ways_back_[vertex]);
  }
  std::uint64_t sum = labels_[vertex];
  Polyline line;
  for (; !way.empty(); way.pop_back()) {
    line.assign(1, axis_.start_of(way.back()).center);
    axis_.append_line(way.back(), 0, line);
    sum ^= crossed(line);
    labels_[axis_.from(way.back())] = sum;
  }
  return sum;
}

std::uint64_t Enclosures::label(const Location& place) {
  const VertexId vertex = axis_.wider_end(place.edge);
  const bool forward = axis_.to(place.edge) == vertex;
  Polyline line{place.point};
  axis_.append_line(forward ? place.edge : twin(place.edge),
                    forward ? place.fraction : 1 - place.fraction, line);
  return label(vertex) ^ crossed(line);
}

}  // namespace skulk
