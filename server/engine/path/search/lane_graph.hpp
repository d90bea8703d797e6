#pragma once

#include <atomic>
#include <memory>
#include <memory_resource>
#include <mutex>
#include <vector>

#include "server/engine/core/lazy.hpp"
#include "server/engine/core/lru_cache.hpp"
#include "server/engine/path/search/agent_graph.hpp"
#include "server/engine/path/search/lanes.hpp"
#include "server/engine/path/search/link_ends.hpp"
#include "server/engine/visibility/near_views.hpp"

namespace skulk {

struct LaneNode;

/// An arc from a node of the level's graph or the lane graph to a nearby node.
struct LaneArc {
  const LaneNode* lane = nullptr;  ///< The arc's end. Null if that is a node of the level's graph.
  NodeId to = 0;
  float length = 0;
  /// EdgeExposures::kUnknown until a search needs it. Read and write it through std::atomic_ref.
  mutable float exposure = EdgeExposures::kUnknown;
  std::uint32_t way : 30 = 0;  ///< 1 + the index of the LinkEnds::Way that the arc follows, or 0.
  bool round : 1 = false;      ///< The arc follows the round lane that both ends are on.
  bool tight : 1 = false;      ///< A wall may block the arc, which is tested with its exposure.

  /// The exposure of an arc that the body does not fit along.
  static constexpr float kBlocked = 1e20F;
};
using LaneArcs = std::span<const LaneArc>;

/// The data that a search needs about a lane node.
struct LaneAdjacency {
  LaneArcs arcs;
  /// Bounds on the node's landmark distances, derived from those of its neighbours.
  Landmarks::Distances least, most;
};

/// A point of a lane, or one of the LinkEnds.
struct LaneNode : LanePoint {
  NodeId id = 0;  ///< Lane ids follow those of the LinkEnds, in order of creation.
  const NearViews* views = nullptr;  ///< The views that the node's arcs may meet. Null for an end.
  mutable std::atomic<const LaneAdjacency*> links = nullptr;  ///< Null until a search gets there.
};

/// The lanes and the ends of links, for one query context and one body size. They are joined to
/// each other and to the level's graph. Each part is built when a search first reaches it.
/// Thread-safe. Every call must pass an AgentGraph of that query context and size.
class LaneGraph {
 public:
  /// `ends` is null if there is no link.
  LaneGraph(const AgentGraph& agent_graph, std::shared_ptr<const LinkEnds> ends, bool with_lanes);

  [[nodiscard]] std::span<const LaneNode> end_nodes() const { return end_nodes_; }

  /// An upper bound (exclusive) on the ids of the nodes built so far.
  [[nodiscard]] NodeId size() const { return next_id_.load(std::memory_order_relaxed); }

  /// The arcs from a node of the level's graph to lanes and ends.
  [[nodiscard]] LaneArcs arcs(const AgentGraph& agent_graph, NodeId node) const {
    const LaneArcs* known = entries_[node].load(std::memory_order_acquire);
    return known != nullptr ? *known : find_entries(agent_graph, node);
  }
  /// Prefetches the result of arcs().
  [[gnu::always_inline]] void prefetch(NodeId node) const {
    __builtin_prefetch(entries_[node].load(std::memory_order_relaxed));
  }
  [[nodiscard]] const LaneAdjacency& links(const AgentGraph& agent_graph,
                                           const LaneNode& node) const {
    const LaneAdjacency* known = node.links.load(std::memory_order_acquire);
    return known != nullptr ? *known : find_links(agent_graph, node);
  }
  /// The arcs to lanes from any place where the body fits. Valid until the thread's next call of
  /// any member.
  [[nodiscard]] LaneArcs arcs_from(const AgentGraph& agent_graph, Vec2 place) const {
    return wire(agent_graph, {place}, Sectors::kSixteen, false);
  }

  /// Adds the line of an arc that begins at `from`, both ends included.
  void append_line(const AgentGraph& agent_graph, Vec2 from, const LaneArc& arc,
                   Polyline& line) const;
  /// An arc's exact exposure, cached. For a stealth weight of 0 it is 0, unless the arc is blocked.
  [[nodiscard]] float exposure(const AgentGraph& agent_graph, Vec2 from, const LaneArc& arc) const;

  /// The place for the landmarks on the costs of one stealth weight.
  [[nodiscard]] std::shared_ptr<const Once<Landmarks>> cost_landmarks(double stealth_weight) const {
    return cost_landmarks_.get(stealth_weight, [] { return std::make_shared<Once<Landmarks>>(); });
  }

 private:
  /// A node has an arc to the nearest node in each sector round it. Eight sectors are enough where
  /// the level's graph is as fine as the lanes.
  enum class Sectors { kEight, kSixteen };

  struct Block {
    NearViews views;
    std::vector<LaneNode> nodes;
    Polyline points;  ///< The nodes' positions, contiguous in memory.
  };

  [[nodiscard]] const Block& block(const AgentGraph& agent_graph, int index) const;
  [[nodiscard]] LaneArcs find_entries(const AgentGraph& agent_graph, NodeId node) const;
  [[nodiscard]] const LaneAdjacency& find_links(const AgentGraph& agent_graph,
                                                const LaneNode& node) const;
  /// Stores `make(copy)` followed by a copy of `arcs`, and publishes it in `slot` if that is empty.
  template <typename Head, typename Make>
  const Head& keep(std::atomic<const Head*>& slot, LaneArcs arcs, const Make& make) const;
  [[nodiscard]] LaneArcs wire(const AgentGraph& agent_graph, const LanePoint& from, Sectors sectors,
                              bool to_graph) const;
  /// A node's `arcs`, followed by its arcs to the ends nearby and along its LinkEnds::Ways.
  [[nodiscard]] LaneArcs with_ends(const AgentGraph& agent_graph, NodeId node,
                                   const LanePoint& from, LaneArcs arcs) const;

  bool with_lanes_;
  std::shared_ptr<const LinkEnds> ends_;
  std::vector<LaneNode> end_nodes_;
  Sectors sectors_ = Sectors::kEight;
  double margin_;
  Grid grid_;
  std::vector<Lazy<Block>> blocks_;
  mutable std::vector<std::atomic<const LaneArcs*>>
      entries_;  ///< For each node of the level's graph.
  mutable std::atomic<NodeId> next_id_;
  LruCache<double, std::shared_ptr<const Once<Landmarks>>, 4> cost_landmarks_;
  mutable std::mutex keeping_;
  mutable std::pmr::monotonic_buffer_resource kept_{std::size_t{1} << 15U};
};

/// An LRU cache of the lane graphs for one ExposureData. Thread-safe.
class LaneGraphs {
 public:
  static constexpr std::size_t kEntries = 8;

  [[nodiscard]] std::shared_ptr<const LaneGraph> get(const AgentGraph& agent_graph,
                                                     const std::shared_ptr<const LinkEnds>& ends,
                                                     bool with_lanes) const;

 private:
  /// Compares by value, so that profiles with the same links share their lanes.
  struct Ends {
    std::shared_ptr<const LinkEnds> all;

    friend bool operator==(const Ends& a, const Ends& b) {
      return a.all && b.all ? *a.all == *b.all : a.all == b.all;
    }
  };
  struct Key {
    const Graph* graph = nullptr;
    const Occluders* occluders = nullptr;
    double radius = 0, sight_radius = 0;
    bool stealthy = false, with_lanes = false;
    std::vector<ObserverBody> bodies;
    std::vector<PatrolArea> patrols;
    Ends ends;

    friend bool operator==(const Key&, const Key&) = default;
  };

  LruCache<Key, std::shared_ptr<const LaneGraph>, kEntries> entries_;
};

}  // namespace skulk
