#pragma once

#include <optional>
#include <span>
#include <vector>

#include "server/engine/nav/features/enclosures.hpp"
#include "server/engine/nav/features/endpoints.hpp"
#include "server/engine/path/query/path.hpp"
#include "server/engine/path/search/agent_graph.hpp"
#include "server/engine/path/search/usable_links.hpp"

namespace skulk {

/// The exact set of places that a body can reach from a start, on foot and by off-mesh links.
class Reachability {
 public:
  enum class Bounds {
    kWalls,  ///< Ignores barriers. Cost: O(log walls + rooms that links join).
    kAll,    ///< Includes barriers. Adds the cost of Enclosures, if there are any barriers.
  };

  Reachability(const NavQuery& nav, const Body& body, const Location& start, UsableLinks links,
               Bounds bounds);

  /// The body must fit at `place`.
  [[nodiscard]] bool contains(const Location& place);

  /// A minimal set of doors and zones that keep the body from all the goals: without them it would
  /// reach a goal. Blockers nearest the straight line are preferred. Empty if walls also block the
  /// body. The results of contains() are unchanged afterwards.
  [[nodiscard]] Blockers blockers(std::span<const Endpoint> goals);

 private:
  using Region = std::pair<VertexId, std::uint64_t>;

  [[nodiscard]] Region region_of(const Location& place);
  void find_regions();

  const NavQuery& nav_;
  Body body_;
  Location start_;
  UsableLinks links_;
  std::optional<Enclosures> enclosures_;
  std::vector<Region> regions_;  ///< The reachable regions, sorted.
};

/// Bounds of the graph nodes that an agent can reach, and of the places near them. Cost: linear in
/// those nodes.
[[nodiscard]] Box box_in_reach(const AgentGraph& agent_graph, const Location& start,
                               std::span<const OffMeshArc> link_arcs, Reachability& reach);

}  // namespace skulk
