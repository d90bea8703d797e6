#pragma once

#include <span>
#include <vector>

#include "server/engine/nav/graph/open_list.hpp"
#include "server/engine/path/search/agent_graph.hpp"
#include "server/engine/path/search/route.hpp"

namespace skulk {

/// The last move of a path. A *source* is where a walk can begin: the start, then the far end of
/// each off-mesh arc. Source ids follow the node ids.
struct Origin {
  NodeId from = kNoNode;  ///< A node or a source.
  std::uint32_t by = 0;   ///< The arc, the exit, the source's connector, or its direct line.
  float estimate = 0;
};

/// The best paths that a search has found, each stored as its last move.
class SearchTree {
 public:
  /// A connector from a node to a goal, or to the entrance of an off-mesh arc.
  struct Exit : Connector {
    std::uint32_t link_arc = 0;
    std::uint32_t next = 0;  ///< The node's next exit, or 0 for none: exit 0 is never used.
  };
  struct Source {
    float cost = kFar;
    Origin origin;  ///< The last move to the off-mesh arc's entrance.
    float departed_at = kFar;
    std::vector<Connector> connectors;
  };

  /// Adds the line of a move between two nodes, from its last point to its first.
  using TraceBack = std::function<void(const Origin&, Polyline&)>;

  /// The search fills in `origins` as it reaches nodes. Node ids are below `first_source`.
  SearchTree(const CorridorMap& corridors, const SearchRequest& request,
             const std::vector<Origin>& origins, NodeId first_source, TraceBack trace_back)
      : sources(1 + request.link_arcs.size()),
        corridors_(corridors),
        request_(request),
        origins_(origins),
        first_source_(first_source),
        trace_back_(std::move(trace_back)) {}

  [[nodiscard]] const Endpoint& start_of(std::size_t source) const {
    return source == 0 ? request_.start : request_.link_arcs[source - 1].to;
  }

  /// The route whose last move is `arrival`, and which costs `cost`.
  [[nodiscard]] Route route_to_goal(std::size_t goal, const Origin& arrival, float cost) const;
  /// The route to a node that was reached. For kNoNode, a route that stays at the start.
  [[nodiscard]] Route route_to_node(NodeId node) const;

  std::vector<Source> sources;
  std::vector<Exit> exits;
  std::vector<Polyline> direct_lines;

 private:
  /// Appends the line from a node back to the source of its walk, and returns that source.
  std::size_t append_way_back(NodeId node, Polyline& line) const;
  /// Appends the line back from the goal or link that `arrival` reached. Returns the source.
  std::size_t append_way_back(const Origin& arrival, Polyline& line) const;
  /// `last` has its points from its end back to the source.
  [[nodiscard]] std::vector<Walk> unwind(Walk last, std::size_t source, float cost) const;

  const CorridorMap& corridors_;
  const SearchRequest& request_;
  const std::vector<Origin>& origins_;
  NodeId first_source_;
  TraceBack trace_back_;
};

}  // namespace skulk
