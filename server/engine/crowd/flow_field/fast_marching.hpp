#pragma once

#include <memory>
#include <queue>
#include <vector>

#include "server/engine/crowd/agent/agent_nav_context.hpp"
#include "server/engine/crowd/flow_field/congestion.hpp"
#include "server/engine/crowd/flow_field/field_mesh.hpp"

namespace skulk {

/// The cheapest route from one node of a flow field to a goal.
struct FlowNode {
  static constexpr std::uint16_t kNoGoal = 0xffff;

  double cost = kInfinity;  ///< A float would lose the steps behind a door with a huge price.
  float length = 0;
  SmallVec2 flow;  ///< The route's first direction.
  std::uint16_t goal = kNoGoal;
  bool known = false;
};

/// Solves the Eikonal equation incrementally by fast marching, outwards from the sources. The cost
/// of a move may depend on its direction. Every node's flow leads to a source, through nodes of
/// strictly falling cost.
class FastMarching {
 public:
  /// `congestion` may be null. `has_bodies`: the nav context has barriers that the mesh lacks.
  /// Throws Cancelled.
  FastMarching(NavContextPtr nav_context, bool has_bodies, const AgentParams& params,
               std::shared_ptr<const FieldMesh> mesh, std::shared_ptr<const Congestion> congestion,
               const CancelCheck& cancelled);

  /// Seeds the nodes round a free position. Add all sources before the first `advance`.
  void add_source(Vec2 place, std::uint16_t goal);

  /// Settles at most `nodes` more nodes. Returns true when done. Cost: O(nodes * log n).
  bool advance(std::size_t nodes);

  [[nodiscard]] const NavContextPtr& nav_context() const { return nav_context_; }
  [[nodiscard]] const std::shared_ptr<const FieldMesh>& mesh() const { return mesh_; }
  /// The solution, by node.
  [[nodiscard]] std::vector<FlowNode> take() && { return std::move(flow_nodes_); }

 private:
  /// The cheaper of a node's two settled neighbours along one axis.
  struct Upwind {
    double cost = kInfinity;  ///< The neighbour's cost.
    float step = 0;           ///< The cost of the move there.
    int cell = 0;
  };
  using Front = std::pair<double, int>;

  void relax(int cell, int side);
  /// Relaxes `node` along the straight line to the node `settled`.
  void relax_straight(int settled, int node);

  NavContextPtr nav_context_;
  bool has_bodies_;
  AgentParams params_;
  std::shared_ptr<const FieldMesh> mesh_;
  std::shared_ptr<const Congestion> congestion_;
  std::vector<FlowNode> flow_nodes_;
  std::vector<std::array<Upwind, 2>> upwinds_;
  std::priority_queue<Front, std::vector<Front>, std::greater<>> front_;
};

}  // namespace skulk
