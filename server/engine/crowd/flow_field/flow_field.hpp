#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/engine/core/work.hpp"
#include "server/engine/crowd/agent/standing_bodies.hpp"
#include "server/engine/crowd/flow_field/attack_ring.hpp"
#include "server/engine/crowd/flow_field/fast_marching.hpp"

namespace skulk {

class Archive;

/// A flow field to the cheapest of several goals, with optional wall repulsion, attack rings and
/// congestion. Followers use the current solution while the next is computed.
class FlowField {
 public:
  FlowField(FieldSpec spec, const Box& bounds, double least_radius,
            std::shared_ptr<const NavGroup> nav_group);

  [[nodiscard]] const FieldSpec& spec() const { return spec_; }
  [[nodiscard]] bool solved() const { return solution_ != nullptr; }
  /// Whether there were enemies when the current solution was started.
  [[nodiscard]] bool knows_enemies() const {
    return solution_ && !solution_->inputs.enemies.empty();
  }

  /// Whether followers near a position may have to queue for a bottleneck, as agents on paths do.
  [[nodiscard]] bool queues_near(Vec2 place) const {
    return solution_ && !spec_.goals.empty() &&
           solution_->mesh->has_bottleneck(Box{place, place}.grown(16 * radius_));
  }

  /// False while the field's layer has no free space.
  [[nodiscard]] bool can_be_solved() const { return nav_group_->now != nullptr; }

  /// Call once in each substep. Starts a new solution if one is due and `most` is above 0. Returns
  /// the work that the field will take of `most`, for which the caller then calls `solve`. The
  /// first solution takes all that it can get, and later ones are spread over the refresh time.
  [[nodiscard]] WorkUnits claim(WorkUnits most, double seconds, const WorldStamp& world,
                                const Neighbours& neighbours, std::span<const Agent> agents,
                                const StandingBodies& bodies);
  /// Spends `work` on the solution in progress, and takes the solution if it is complete. How the
  /// work is split makes no difference. Throws Cancelled, and leaves the unspent part in `work`.
  void solve(WorkUnits& work, const CancelCheck& cancelled);
  /// Completes the solution in progress. Throws Cancelled.
  void finish(const CancelCheck& cancelled) {
    WorkUnits unlimited = std::numeric_limits<WorkUnits>::max();
    solve(unlimited, cancelled);
  }

  /// The flow for a follower of `radius`, or nullopt where there is no route. Near walls, a
  /// `stalled` follower goes from node to node, which is less smooth but has no local minima.
  [[nodiscard]] std::optional<Guidance> guidance(Vec2 position, double radius,
                                                 const Neighbours& neighbours,
                                                 bool stalled = false) const;
  [[nodiscard]] FieldMap map(const Neighbours& neighbours, const CancelCheck& cancelled) const;

  void serialize(Archive& archive);

 private:
  /// The inputs of a solution, apart from the spec.
  struct Inputs {
    NavContextPtr nav_context;
    std::vector<Vec2> enemies;
    std::vector<Ring> outlines;                    ///< The bodies that followers go round.
    std::shared_ptr<const Congestion> congestion;  ///< Null without a continuum.
  };

  struct Solution {
    Inputs inputs;
    NavContextPtr nav_context;  ///< With the outlines as barriers.
    std::shared_ptr<const FieldMesh> mesh;
    std::vector<FlowNode> flow_nodes;
    std::vector<Vec2> goals;  ///< Snapped to where the agent fits.

    [[nodiscard]] bool has_bodies() const { return !inputs.outlines.empty(); }
  };

  /// A follower's guidance, and the node that identifies its goal.
  struct Flow {
    Guidance guidance;
    int node = 0;
  };

  /// Whether the mesh of the present solution does not suit `inputs_`.
  [[nodiscard]] bool needs_mesh() const;
  [[nodiscard]] WorkUnits mesh_work() const { return needs_mesh() ? grid_.size() : 0; }
  /// Starts a solution if the inputs have changed.
  void refresh(const WorldStamp& world, const Neighbours& neighbours, std::span<const Agent> agents,
               const StandingBodies& bodies);
  /// Throws Cancelled, with the progress unchanged.
  void advance(WorkUnits work, const CancelCheck& cancelled);
  void start_solver(std::shared_ptr<const FieldMesh> mesh, const CancelCheck& cancelled);
  void serialize(Archive& archive, Inputs& inputs) const;
  /// The bodies that followers go round: all on their layer, except enemies and bodies on a goal.
  [[nodiscard]] std::vector<Ring> outlines_of(const StandingBodies& bodies) const;
  [[nodiscard]] bool can_walk(Vec2 from, Vec2 to, double radius) const;
  /// The weighted mean flow of the four cells round a position. Nullopt if that flow leads into a
  /// wall, or if a `stalled` follower is near a wall.
  [[nodiscard]] std::optional<Flow> blended_flow(Vec2 position, double radius, bool stalled) const;
  /// Heads straight for the cheapest nearby node that a follower can walk to. Each such node is
  /// cheaper than the last, so there are no local minima.
  [[nodiscard]] std::optional<Flow> flow_to_node(Vec2 position, double radius) const;
  [[nodiscard]] std::optional<Guidance> flow_at(Vec2 position, double radius, bool stalled) const;

  FieldSpec spec_;
  Grid grid_;
  double radius_;
  std::shared_ptr<const NavGroup> nav_group_;
  std::optional<RingPotential> ring_;
  std::shared_ptr<const Solution> solution_;

  // The solution in progress, and the inputs of the latest solution to be started.
  std::optional<WorkUnits> progress_;  ///< The work done. Unset if no solution is in progress.
  std::shared_ptr<FieldMesh> next_mesh_;
  std::optional<FastMarching> solver_;
  std::vector<Vec2> next_goals_;
  double age_ = 0;  ///< Seconds.
  WorldStamp world_;
  Inputs inputs_;
  std::uint64_t body_change_ = 0;  ///< The change of standing bodies that the outlines match.
};

}  // namespace skulk
