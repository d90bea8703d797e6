#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/engine/crowd/agent/standing_bodies.hpp"
#include "server/engine/crowd/flow_field/attack_ring.hpp"
#include "server/engine/crowd/flow_field/fast_marching.hpp"

namespace skulk {

class Archive;

/// The way from everywhere to the cheapest of some goals, with the layers on top of it. Its
/// followers keep to one solution while the next is worked out.
class FlowField {
 public:
  FlowField(FieldSpec spec, const Box& bounds, double least_radius,
            std::shared_ptr<const NavGroup> nav_group);

  [[nodiscard]] const FieldSpec& spec() const { return spec_; }
  [[nodiscard]] bool solved() const { return solution_ != nullptr; }
  /// Whether there were any when its solution was begun.
  [[nodiscard]] bool knows_enemies() const {
    return solution_ && !solution_->inputs.enemies.empty();
  }

  /// Whether followers round a place may have to queue for a bottleneck, as agents on paths do.
  [[nodiscard]] bool queues_near(Vec2 place) const {
    return solution_ && !spec_.goals.empty() &&
           solution_->mesh->has_bottleneck(Box{place, place}.grown(16 * radius_));
  }

  /// Does this substep's part of a new solution, if one is called for. The first is done at once.
  void advance(double seconds, const WorldStamp& world, const Neighbours& neighbours,
               std::span<const Agent> agents, const StandingBodies& bodies);

  /// For a follower of a radius. Nothing where the field knows no way. One that is `stalled` goes
  /// from node to node, which is less smooth and leads into no trap.
  [[nodiscard]] std::optional<Guidance> guidance(Vec2 position, double radius,
                                                 const Neighbours& neighbours,
                                                 bool stalled = false) const;
  [[nodiscard]] FieldMap map(const Neighbours& neighbours) const;

  void serialize(Archive& archive);

 private:
  /// What a solution follows from, beside the spec.
  struct Inputs {
    NavContextPtr nav_context;
    std::vector<Vec2> enemies;
    std::vector<Ring> outlines;                    ///< Of the bodies that followers go round.
    std::shared_ptr<const Congestion> congestion;  ///< Null without a continuum.
  };

  struct Solution {
    Inputs inputs;
    NavContextPtr nav_context;  ///< With the outlines as barriers.
    std::shared_ptr<const FieldMesh> mesh;
    std::vector<FlowNode> flow_nodes;
    std::vector<Vec2> goals;  ///< Moved to where the body fits.

    [[nodiscard]] bool has_bodies() const { return !inputs.outlines.empty(); }
  };

  /// Where a follower is to go, and the node that says which goal that leads to.
  struct Flow {
    Guidance guidance;
    int node = 0;
  };

  /// Starts to solve for `inputs_`.
  void begin();
  /// Solves for this many more nodes, and takes the solution if it is complete.
  void solve(std::size_t nodes);
  void serialize(Archive& archive, Inputs& inputs) const;
  /// Those that followers go round: all but its enemies, and those on a goal.
  [[nodiscard]] std::vector<Ring> outlines_of(const StandingBodies& bodies) const;
  [[nodiscard]] bool can_walk(Vec2 from, Vec2 to, double radius) const;
  /// The mean of the flows of the four cells round a place. Nothing if that leads into a wall, or
  /// for a `stalled` follower that is near one.
  [[nodiscard]] std::optional<Flow> blended_flow(Vec2 position, double radius, bool stalled) const;
  /// Straight to the cheapest node nearby that a follower can walk to. Such a node is always
  /// cheaper than the last one, so this leads into no trap.
  [[nodiscard]] std::optional<Flow> flow_to_node(Vec2 position, double radius) const;
  [[nodiscard]] std::optional<Guidance> flow_at(Vec2 position, double radius, bool stalled) const;

  FieldSpec spec_;
  Grid grid_;
  double radius_;
  std::shared_ptr<const NavGroup> nav_group_;
  std::optional<RingPotential> ring_;
  std::shared_ptr<const Solution> solution_;

  // The next solution, and what it or the last one began from.
  std::optional<FastMarching> solver_;
  std::size_t solved_nodes_ = 0;
  std::vector<Vec2> next_goals_;
  double age_ = 0;  ///< Seconds.
  WorldStamp world_;
  Inputs inputs_;
  std::uint64_t body_change_ = 0;  ///< Of the outlines.
};

}  // namespace skulk
