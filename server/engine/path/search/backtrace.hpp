#pragma once

#include <functional>
#include <span>
#include <vector>

#include "server/engine/path/search/search_graph.hpp"

namespace skulk {

/// A *source* is a place at which a search sets out. Source ids follow all node ids.
inline constexpr NodeId kFirstSource = 1U << 31U;

/// The last move of the best path to a node.
struct Origin {
  NodeId from = kNoNode;  ///< A node or a source.
  std::uint32_t by = 0;   ///< A move of the SearchGraph, or one of the source's connectors.
  float estimate = 0;
};

/// The best paths that one side of a search has found.
struct SearchTree {
  const SearchGraph& graph;
  std::span<const Origin> origins;    ///< For each node.
  std::function<float(NodeId)> cost;  ///< Of the path to a node.
  std::span<const Endpoint> sources;
  std::span<const std::vector<Connector>> connectors;  ///< For each source.
};

/// The path from a node back to a source.
struct Backtrace {
  /// The path that the tree holds for a node.
  [[nodiscard]] static Backtrace from(const SearchTree& tree, NodeId node);
  /// The walk along `line`, and on to `end` if the line stops short.
  [[nodiscard]] static Backtrace along(std::span<const Vec2> line, const Endpoint& end);

  std::vector<Walk> walks;  ///< The first walk has no `from`, and its `dark` is not known.
  float later_cost = 0;     ///< The cost of all that follows the first walk.
  std::size_t source = 0;
};

/// Joins two backtraces from one node into the walks from the source of `behind` to the source of
/// `ahead`. `cost` is that of the whole.
[[nodiscard]] std::vector<Walk> joined(Backtrace behind, Backtrace ahead, float cost);

/// Turns a list of walks round, so that it leads from its end to its start.
void turn_round(std::vector<Walk>& walks);

}  // namespace skulk
