#include "server/engine/planning/lane_graph.hpp"

#include <algorithm>
#include <array>

#include "server/engine/planning/exact_cost.hpp"
#include "server/engine/planning/node_grid.hpp"

namespace skulk {
namespace {

// In spacings.
constexpr double kLaneBlockSide = 5;
constexpr double kLaneReach = 1.3;  ///< The longest arc.

/// Keeps the nearest node in each sector round a point, and in each direction along its own lanes.
class Neighbourhood {
 public:
  Neighbourhood(const LanePoint& from, int sectors, double reach, double margin)
      : from_(from), sectors_(sectors), margin_(margin) {
    std::fill_n(slots_.begin(), kFirstSector + sectors, Slot{squared(reach), nullptr, kNoNode});
  }

  void offer(NodeId id, Vec2 point, const LaneNode* lane) {
    const Vec2 way = point - from_.point;
    const Slot offered{squared(way), lane, id};
    const auto keep = [&](int slot) {
      if (offered.squared_length < slots_[slot].squared_length) slots_[slot] = offered;
    };
    if (offered.squared_length < squared(margin_ / 8)) return keep(kSamePlace);
    if (lane != nullptr && lane->center && from_.center &&
        squared(*lane->center - *from_.center) < squared(margin_ / 8)) {
      const Vec2 spoke = from_.point - *lane->center;
      const double rise = squared(point - *lane->center) - squared(spoke);
      if (squared(rise) < squared(margin_) * squared(spoke) && dot(spoke, spoke + way) > 0) {
        return keep(kRound + (cross(spoke, way) > 0 ? 1 : 0));
      }
    }
    if (lane != nullptr && std::abs(dot(lane->tangent, from_.tangent)) > 0.999 &&
        std::abs(cross(from_.tangent, way)) < margin_) {
      return keep(kStraight + (dot(from_.tangent, way) > 0 ? 1 : 0));
    }
    keep(kFirstSector + std::min(static_cast<int>(pseudo_angle(way) * sectors_ / 4), sectors_ - 1));
  }

  /// Calls `visit(arc)` with each. Its length is that of a straight line.
  template <typename Visit>
  void visit(const Visit& visit) const {
    for (int i = 0; i < kFirstSector + sectors_; ++i) {
      if (slots_[i].id == kNoNode) continue;
      visit(LaneArc{.lane = slots_[i].lane,
                    .to = slots_[i].id,
                    .length = static_cast<float>(std::sqrt(slots_[i].squared_length)),
                    .round = i / 2 == kRound / 2});
    }
  }

 private:
  enum Slots { kRound = 0, kStraight = 2, kSamePlace = 4, kFirstSector = 5 };
  struct Slot {
    double squared_length;
    const LaneNode* lane;
    NodeId id;
  };

  const LanePoint& from_;
  int sectors_;
  double margin_;
  std::array<Slot, 32> slots_;
};

}  // namespace

LaneGraph::LaneGraph(const Network& network)
    : grid_(grid_over(network.scene().corridors, kLaneBlockSide * network.scene().graph.spacing())),
      blocks_(grid_.size()),
      entries_(network.scene().graph.node_count()),
      next_id_(entries_.size()) {
  const Scene& scene = network.scene();
  const auto is_short = [&](const auto& view) {
    return lane_pitch(scene, view->observer().range) < scene.graph.spacing();
  };
  if (std::ranges::any_of(scene.lighting.views(), is_short) ||
      !scene.ground.overlay().zones().empty())
    sectors_ = kManySectors;
}

const LaneGraph::Block& LaneGraph::block(const Network& network, int index) const {
  return blocks_[index].get([&] {
    const Scene& scene = network.scene();
    const Box cell = Box{grid_.center(index), grid_.center(index)}.grown(grid_.cell_size / 2);
    // The grid may end a little short of the level.
    Box box = cell;
    if (index % grid_.columns == grid_.columns - 1)
      box.max.x += scene.corridors.walls().grid().cell_size;
    if (index / grid_.columns == grid_.rows - 1)
      box.max.y += scene.corridors.walls().grid().cell_size;
    const std::vector<LanePoint> points = lane_points(scene, network.traveller(), box);
    auto made = std::make_unique<Block>(Block{{}, std::vector<LaneNode>(points.size())});
    if (points.empty()) return made;
    made->views.gather(scene.lighting.views(), steering_disc(scene, 0),
                       box.grown(kLaneReach * scene.graph.spacing()));
    const NodeId first = next_id_.fetch_add(points.size(), std::memory_order_relaxed);
    for (NodeId i = 0; i < points.size(); ++i) {
      LaneNode& node = made->nodes[i];
      static_cast<LanePoint&>(node) = points[i];
      node.id = first + i;
      node.views = &made->views;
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

LaneArcs LaneGraph::find_entries(const Network& network, NodeId node) const {
  static constexpr LaneArcs kNone;
  const Vec2 point = network.fitted().point(node);
  const LaneArcs arcs = wire(
      network, {.point = point, .clearance = distance(point, network.scene().graph.foot(node))},
      sectors_, false);
  if (!arcs.empty()) return keep(entries_[node], arcs, std::identity());
  entries_[node].store(&kNone, std::memory_order_release);
  return kNone;
}

const LaneLinks& LaneGraph::find_links(const Network& network, const LaneNode& node) const {
  const LaneArcs arcs = wire(network, node, sectors_, true);
  LaneLinks links;
  links.least.fill(0);
  links.most.fill(2 * Landmarks::kUnreached);
  for (const LaneArc& arc : arcs) {
    if (arc.lane != nullptr) continue;
    const Landmarks::Distances& distances = network.scene().landmarks.of(arc.to);
    for (int i = 0; i < Landmarks::kCount; ++i) {
      links.least[i] = std::max(links.least[i], distances[i] - arc.length);
      links.most[i] = std::min(links.most[i], distances[i] + arc.length);
    }
  }
  return keep(node.links, arcs, [&](LaneArcs copy) {
    return LaneLinks{copy, links.least, links.most};
  });
}

LaneArcs LaneGraph::wire(const Network& network, const LanePoint& from, int sectors,
                         bool to_graph) const {
  const Scene& scene = network.scene();
  const double reach = kLaneReach * scene.graph.spacing();
  Neighbourhood near(from, sectors, reach, safety_margin(scene));
  bool any = to_graph;
  grid_.visit_box(Box{from.point, from.point}.grown(reach), [&](int index) {
    for (const LaneNode& node : block(network, index).nodes) {
      if (squared(node.point - from.point) >= squared(reach) || &node == &from) continue;
      near.offer(node.id, node.point, &node);
      any = true;
    }
    return true;
  });
  if (!any) return {};
  if (to_graph) {
    scene.graph.visit_nodes_near(from.point, reach, [&](NodeId node) {
      near.offer(node, network.fitted().point(node), nullptr);
    });
  }

  const WallIndex& walls = scene.corridors.walls();
  const double least = network.traveller().body.least;
  const double room = from.clearance - least;
  thread_local std::vector<LaneArc> arcs;
  thread_local Polyline line;
  arcs.clear();
  near.visit([&](LaneArc arc) {
    if (arc.round || arc.length > room) {
      line.clear();
      append_line(network, from.point, arc, line);
      for (std::size_t i = 1; i < line.size(); ++i) {
        if (!walls.clear(line[i - 1], line[i], least)) return;
      }
      arc.length = static_cast<float>(length(line));
    }
    arcs.push_back(arc);
  });
  return arcs;
}

void LaneGraph::append_line(const Network& network, Vec2 from, const LaneArc& arc, Polyline& line) {
  const Vec2 to = arc.lane != nullptr ? arc.lane->point : network.fitted().point(arc.to);
  line.push_back(from);
  if (arc.lane == nullptr || !arc.round) return line.push_back(to);
  append_round(*arc.lane->center, from, to, safety_margin(network.scene()), line);
}

float LaneGraph::exposure(const Network& network, Vec2 from, const LaneArc& arc) const {
  const std::atomic_ref slot(arc.exposure);
  float seen = slot.load(std::memory_order_relaxed);
  if (!std::signbit(seen)) return seen;
  const NearViews& views =
      arc.lane != nullptr ? *arc.lane->views : block(network, grid_.index_at(from)).views;
  thread_local Polyline line;
  line.clear();
  append_line(network, from, arc, line);
  const Overlay& overlay = network.scene().ground.overlay();
  seen = static_cast<float>(
      sum_over_legs(line, [&](Vec2 a, Vec2 b) { return exposure_of(overlay, views, a, b); }));
  slot.store(seen, std::memory_order_relaxed);
  return seen;
}

std::shared_ptr<const LaneGraph> LaneGraphs::get(const Network& network) const {
  const Scene& scene = network.scene();
  const Key key{&scene.graph,
                scene.disc.occluders,
                network.traveller().body.radius,
                scene.disc.radius,
                network.traveller().stealth_weight > 0,
                {scene.bodies.begin(), scene.bodies.end()}};
  std::list<Entry> dropped;  // Freed after the lock is.
  const std::scoped_lock lock(mutex_);
  if (const auto found = std::ranges::find(entries_, key, &Entry::first); found != entries_.end()) {
    entries_.splice(entries_.begin(), entries_, found);
  } else {
    if (entries_.size() == kEntries) dropped.splice(dropped.end(), entries_, --entries_.end());
    entries_.emplace_front(key, std::make_shared<const LaneGraph>(network));
  }
  return entries_.front().second;
}

}  // namespace skulk
