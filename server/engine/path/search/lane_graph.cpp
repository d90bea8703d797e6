#include "server/engine/path/search/lane_graph.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "server/engine/geometry/polyline.hpp"
#include "server/engine/nav/graph/node_grid.hpp"
#include "server/engine/path/cost/exact_cost.hpp"

namespace skulk {
namespace {

constexpr double kLaneBlockSide = 5;  ///< In spacings.
/// An end has straight arcs to at most this many other ends.
constexpr std::size_t kMostNearEnds = 32;

/// Which of 16 equal sectors a direction points into. Two consecutive sectors make an octant.
unsigned sector_of(Vec2 way) {
  constexpr double kTanSixteenth = std::numbers::sqrt2 - 1;
  const double x = std::abs(way.x);
  const double y = std::abs(way.y);
  return unsigned{way.y < 0} * 8 + unsigned{way.x < 0} * 4 + unsigned{x < y} * 2 +
         unsigned{std::min(x, y) < kTanSixteenth * std::max(x, y)};
}

/// Keeps the nearest node in each sector round a point, and in each direction along its own lanes.
class Neighbourhood {
 public:
  /// There are sixteen sectors if `fine`, and otherwise eight.
  Neighbourhood(const LanePoint& from, bool fine, double margin)
      : from_(from), sector_mask_(fine ? ~0U : ~1U), margin_(margin) {}

  void offer(NodeId id, Vec2 point) {
    const Vec2 way = point - from_.point;
    keep(slot_for(way), {squared(way), nullptr, id});
  }

  void offer(const LaneNode& lane) {
    const Vec2 way = lane.point - from_.point;
    keep(slot_for(way, lane), {squared(way), &lane, lane.id});
  }

  /// Calls `visit(arc)` with the arc to each kept node.
  template <typename Visit>
  void visit(const Visit& visit) const {
    for (std::uint32_t left = filled_; left != 0; left &= left - 1) {
      const unsigned index = std::countr_zero(left);
      const Slot& slot = slots_[index];
      LaneArc arc{slot.lane, slot.id, static_cast<float>(std::sqrt(slot.squared_length))};
      arc.round = index / 2 == kRound / 2;
      if (arc.round) {
        // Estimates the arc length from the chord, to 0.5% for a quarter turn.
        arc.length *= static_cast<float>(1 + slot.squared_length /
                                                 (20 * squared(from_.point - *from_.center)));
      }
      visit(arc);
    }
  }

 private:
  enum Slots : unsigned { kRound = 0, kStraight = 2, kSamePlace = 4, kFirstSector = 5 };
  struct Slot {
    double squared_length;
    const LaneNode* lane;
    NodeId id;
  };

  [[nodiscard]] unsigned slot_for(Vec2 way) const {
    return squared(way) < squared(margin_ / 8) ? kSamePlace
                                               : kFirstSector + (sector_of(way) & sector_mask_);
  }

  [[nodiscard]] unsigned slot_for(Vec2 way, const LaneNode& lane) const {
    const unsigned usual = slot_for(way);
    if (usual == kSamePlace) return usual;
    if (from_.center && lane.center &&
        squared(*lane.center - *from_.center) < squared(margin_ / 8)) {
      const Vec2 spoke = from_.point - *lane.center;
      const double rise = squared(lane.point - *lane.center) - squared(spoke);
      if (squared(rise) < squared(margin_) * squared(spoke) && dot(spoke, spoke + way) > 0) {
        return kRound + unsigned{cross(spoke, way) > 0};
      }
    }
    const bool in_line = (unsigned{std::abs(dot(lane.tangent, from_.tangent)) > 0.999} &
                          unsigned{std::abs(cross(from_.tangent, way)) < margin_}) != 0;
    return in_line ? kStraight + unsigned{dot(from_.tangent, way) > 0} : usual;
  }

  // Branchless, because the test predicts poorly: a losing node goes to a spare slot.
  void keep(unsigned index, const Slot& offered) {
    const bool wins = offered.squared_length < least_[index];
    least_[index] = std::min(least_[index], offered.squared_length);
    slots_[wins ? index : slots_.size() - 1] = offered;
    filled_ |= 1U << index;
  }

  static constexpr std::size_t kSlots = kFirstSector + 16;
  const LanePoint& from_;
  unsigned sector_mask_;
  double margin_;
  std::uint32_t filled_ = 0;
  std::array<double, kSlots> least_ = [] {
    std::array<double, kSlots> all;
    all.fill(kInfinity);
    return all;
  }();
  std::array<Slot, kSlots + 1> slots_;
};

}  // namespace

LaneGraph::LaneGraph(const AgentGraph& agent_graph, std::shared_ptr<const LinkEnds> ends,
                     bool with_lanes)
    : with_lanes_(with_lanes),
      ends_(std::move(ends)),
      end_nodes_(ends_ ? ends_->places().size() : 0),
      margin_(safety_margin(agent_graph.context())),
      grid_(grid_over(agent_graph.context().corridors,
                      kLaneBlockSide * agent_graph.context().graph.spacing())),
      blocks_(grid_.size()),
      entries_(agent_graph.context().graph.node_count()),
      next_id_(entries_.size() + end_nodes_.size()) {
  for (NodeId end = 0; end < end_nodes_.size(); ++end) {
    end_nodes_[end].point = ends_->places()[end].point;
    end_nodes_[end].clearance = ends_->places()[end].clearance;
    end_nodes_[end].id = entries_.size() + end;
  }
  const QueryContext& context = agent_graph.context();
  const auto is_short = [&](const auto& view) {
    return lane_pitch(context, view->observer().range) < context.graph.spacing();
  };
  if (std::ranges::any_of(context.visibility_field.views(), is_short) || !context.patrols.empty() ||
      !context.nav.overlay().zones().empty())
    sectors_ = Sectors::kSixteen;
}

const LaneGraph::Block& LaneGraph::block(const AgentGraph& agent_graph, int index) const {
  return blocks_[index].get([&] {
    const QueryContext& context = agent_graph.context();
    const Box cell = Box{grid_.center(index), grid_.center(index)}.grown(grid_.cell_size / 2);
    // The grid may end a little short of the level.
    Box box = cell;
    if (index % grid_.columns == grid_.columns - 1)
      box.max.x += context.corridors.walls().grid().cell_size;
    if (index / grid_.columns == grid_.rows - 1)
      box.max.y += context.corridors.walls().grid().cell_size;
    const std::span<const LanePoint> points = with_lanes_
                                                  ? lane_points(context, agent_graph.params(), box)
                                                  : std::span<const LanePoint>();
    auto made = std::make_unique<Block>(
        Block{{}, std::vector<LaneNode>(points.size()), Polyline(points.size())});
    if (points.empty() && !ends_) return made;
    if (agent_graph.params().stealth_weight > 0) {
      thread_local NearViews views;  // Gather here, so that the copy allocates only what it needs.
      views.gather(context.visibility_field.views(), steering_disc(context, 0),
                   box.grown(kLaneReach * context.graph.spacing()));
      made->views = views;
    }
    const NodeId first = next_id_.fetch_add(points.size(), std::memory_order_relaxed);
    for (NodeId i = 0; i < points.size(); ++i) {
      LaneNode& node = made->nodes[i];
      static_cast<LanePoint&>(node) = points[i];
      node.id = first + i;
      node.views = &made->views;
      made->points[i] = node.point;
    }
    return made;
  });
}

template <typename Head, typename Make>
const Head& LaneGraph::keep(std::atomic<const Head*>& slot, LaneArcs arcs, const Make& make) const {
  const std::scoped_lock lock(keeping_);
  if (const Head* known = slot.load(std::memory_order_relaxed)) return *known;
  auto* head = static_cast<Head*>(kept_.allocate(sizeof(Head) + arcs.size_bytes(), alignof(Head)));
  auto* copy = reinterpret_cast<LaneArc*>(head + 1);
  std::uninitialized_copy(arcs.begin(), arcs.end(), copy);
  slot.store(std::construct_at(head, make(LaneArcs(copy, arcs.size()))), std::memory_order_release);
  return *head;
}

LaneArcs LaneGraph::find_entries(const AgentGraph& agent_graph, NodeId node) const {
  static constexpr LaneArcs kNone;
  const Vec2 point = agent_graph.fitted().point(node);
  const LanePoint from{.point = point,
                       .clearance = distance(point, agent_graph.context().graph.foot(node))};
  const LaneArcs arcs =
      with_ends(agent_graph, node, from, wire(agent_graph, from, sectors_, false));
  if (!arcs.empty()) return keep(entries_[node], arcs, std::identity());
  entries_[node].store(&kNone, std::memory_order_release);
  return kNone;
}

const LaneAdjacency& LaneGraph::find_links(const AgentGraph& agent_graph,
                                           const LaneNode& node) const {
  const LaneArcs arcs =
      with_ends(agent_graph, node.id, node, wire(agent_graph, node, sectors_, true));
  // Beside a wall, a nearby node of the level's graph may lie on the wall's other side.
  const QueryContext& context = agent_graph.context();
  const auto is_sure = [](const LaneArc& arc) { return arc.lane == nullptr && !arc.tight; };
  const bool any_sure = std::ranges::any_of(arcs, is_sure);
  const auto gives_bounds = [&](const LaneArc& arc) {
    return any_sure ? is_sure(arc)
                    : arc.lane == nullptr && context.corridors.walls().clear(
                                                 node.point, agent_graph.fitted().point(arc.to),
                                                 context.corridors.axis().step());
  };
  LaneAdjacency links;
  links.least.fill(0);
  links.most.fill(2 * Landmarks::kUnreached);
  for (const LaneArc& arc : arcs) {
    if (!gives_bounds(arc)) continue;
    const Landmarks::Distances& distances = context.landmarks.of(arc.to);
    for (int i = 0; i < Landmarks::kCount; ++i) {
      links.least[i] = std::max(links.least[i], distances[i] - arc.length);
      links.most[i] = std::min(links.most[i], distances[i] + arc.length);
    }
  }
  return keep(node.links, arcs, [&](LaneArcs copy) {
    return LaneAdjacency{copy, links.least, links.most};
  });
}

LaneArcs LaneGraph::wire(const AgentGraph& agent_graph, const LanePoint& from, Sectors sectors,
                         bool to_graph) const {
  const QueryContext& context = agent_graph.context();
  const double reach = kLaneReach * context.graph.spacing();
  thread_local std::vector<const LaneNode*> lanes;
  std::size_t count = 0;
  grid_.visit_box(Box{from.point, from.point}.grown(reach), [&](int index) {
    const Block& near = block(agent_graph, index);
    if (lanes.size() < count + near.points.size()) lanes.resize(count + near.points.size());
    const LaneNode** found = lanes.data();
    for (std::size_t i = 0; i < near.points.size(); ++i) {
      found[count] = &near.nodes[i];
      count += std::size_t{squared(near.points[i] - from.point) < squared(reach)};
    }
    return true;
  });
  if (count == 0 && !to_graph) return {};

  const double least = agent_graph.params().body.least;
  Neighbourhood near(from, sectors == Sectors::kSixteen, margin_);
  for (const LaneNode* lane : std::span(lanes).first(count)) {
    if (lane != &from) near.offer(*lane);
  }
  if (to_graph) {
    context.graph.visit_nodes_near(from.point, reach, [&](NodeId node) {
      const Vec2 point = agent_graph.fitted().point(node);
      if (squared(point - context.graph.foot(node)) > squared(least)) near.offer(node, point);
    });
  }

  thread_local std::array<LaneArc, 32> arcs;
  count = 0;
  near.visit([&](LaneArc arc) {
    arc.tight = arc.round || arc.length > from.clearance - least;
    arcs[count++] = arc;
  });
  return {arcs.data(), count};
}

LaneArcs LaneGraph::with_ends(const AgentGraph& agent_graph, NodeId node, const LanePoint& from,
                              LaneArcs arcs) const {
  if (!ends_) return arcs;
  thread_local std::vector<LaneArc> all;
  all.assign(arcs.begin(), arcs.end());
  const NodeId first = entries_.size();
  const auto is_end = [&](NodeId id) { return id - first < end_nodes_.size(); };
  const double room = from.clearance - agent_graph.params().body.least;
  for (const std::uint32_t end :
       ends_->near(from.point, kLaneReach * agent_graph.context().graph.spacing(),
                   is_end(node) ? kMostNearEnds : end_nodes_.size())) {
    if (first + end == node) continue;
    const double size = distance(from.point, end_nodes_[end].point);
    all.push_back({.lane = &end_nodes_[end],
                   .to = first + end,
                   .length = static_cast<float>(size),
                   .tight = size > room});
  }
  for (const LinkEnds::Way& way : ends_->ways_from(node)) {
    LaneArc& arc =
        all.emplace_back(LaneArc{is_end(way.to) ? &end_nodes_[way.to - first] : nullptr, way.to});
    arc.way = 1 + (&way - ends_->ways().data());
    thread_local Polyline line;
    line.clear();
    append_line(agent_graph, from.point, arc, line);
    arc.length = static_cast<float>(length(line));
  }
  return all;
}

void LaneGraph::append_line(const AgentGraph& agent_graph, Vec2 from, const LaneArc& arc,
                            Polyline& line) const {
  const Vec2 to = arc.lane != nullptr ? arc.lane->point : agent_graph.fitted().point(arc.to);
  line.push_back(from);
  if (arc.way != 0) {
    for (const Vec2 point : ends_->ways()[arc.way - 1].line) extend(line, point);
    if (line.size() > 1 && line.back() == to) return;
  }
  if (arc.lane == nullptr || !arc.round) return line.push_back(to);
  append_round(*arc.lane->center, from, to, safety_margin(agent_graph.context()), line);
}

float LaneGraph::exposure(const AgentGraph& agent_graph, Vec2 from, const LaneArc& arc) const {
  const std::atomic_ref slot(arc.exposure);
  float seen = slot.load(std::memory_order_relaxed);
  if (!std::signbit(seen)) return seen;
  thread_local Polyline line;
  line.clear();
  append_line(agent_graph, from, arc, line);
  // A way may leave the area that a block has gathered views for.
  const NearViews& views = arc.way != 0 ? agent_graph.views_in(Box::around(line))
                           : arc.lane != nullptr && arc.lane->views != nullptr
                               ? *arc.lane->views
                               : block(agent_graph, grid_.index_at(from)).views;
  const QueryContext& context = agent_graph.context();
  const double least = agent_graph.params().body.least;
  seen = 0;
  for (std::size_t i = 1; i < line.size() && seen < LaneArc::kBlocked; ++i) {
    seen = arc.tight && !context.corridors.walls().clear(line[i - 1], line[i], least)
               ? LaneArc::kBlocked
               : seen + static_cast<float>(
                            exposure_of(context.nav.overlay(), views, line[i - 1], line[i]));
  }
  slot.store(seen, std::memory_order_relaxed);
  return seen;
}

std::shared_ptr<const LaneGraph> LaneGraphs::get(const AgentGraph& agent_graph,
                                                 const std::shared_ptr<const LinkEnds>& ends,
                                                 bool with_lanes) const {
  const QueryContext& context = agent_graph.context();
  const Key key{&context.graph,
                context.disc.occluders,
                agent_graph.params().body.radius,
                context.disc.radius,
                agent_graph.params().stealth_weight > 0,
                with_lanes,
                {context.bodies.begin(), context.bodies.end()},
                {context.patrols.begin(), context.patrols.end()},
                {ends}};
  return entries_.get(
      key, [&] { return std::make_shared<const LaneGraph>(agent_graph, ends, with_lanes); });
}

}  // namespace skulk
