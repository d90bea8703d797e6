#pragma once

#include <memory>
#include <queue>
#include <vector>

#include "server/engine/crowd/congestion.hpp"
#include "server/engine/crowd/field_mesh.hpp"
#include "server/engine/crowd/habitat.hpp"

namespace skulk {

/// The cheapest way from one node of a field.
struct Drain {
  static constexpr std::uint16_t kNoGoal = 0xffff;

  float cost = std::numeric_limits<float>::infinity();
  float length = 0;
  SmallVec2 flow;  ///< Its first direction.
  std::uint16_t goal = kNoGoal;
  bool known = false;
};

/// Solves the Eikonal equation by fast marching, outwards from its sources, a part at a time. The
/// cost of a move may depend on its direction. Every node's way leads to a source, by nodes of ever
/// lower cost.
class March {
 public:
  /// `congestion` may be null. `has_bodies`: the habitat has barriers that the mesh does not know.
  March(HabitatPtr habitat, bool has_bodies, const Traveller& traveller,
        std::shared_ptr<const FieldMesh> mesh, std::shared_ptr<const Congestion> congestion);

  /// The nodes round a free place drain into it. All sources come before the first `advance`.
  void add_source(Vec2 place, std::uint16_t goal);

  /// Settles at most `nodes` more, and returns whether that was all. Cost: O(nodes * log n).
  bool advance(std::size_t nodes);

  [[nodiscard]] const HabitatPtr& habitat() const { return habitat_; }
  [[nodiscard]] const std::shared_ptr<const FieldMesh>& mesh() const { return mesh_; }
  [[nodiscard]] bool has_bodies() const { return has_bodies_; }
  /// For each node.
  [[nodiscard]] std::vector<Drain> take() && { return std::move(drains_); }

 private:
  /// The cheaper of a node's two settled neighbours along one axis.
  struct Upwind {
    float cost = std::numeric_limits<float>::infinity();  ///< The neighbour's own.
    float step = 0;                                       ///< Of the move to it.
    int cell = 0;
  };
  using Front = std::pair<float, int>;

  void relax(int cell, int side);
  /// Offers a node the straight way to a settled one.
  void relax_straight(int settled, int node);

  HabitatPtr habitat_;
  bool has_bodies_;
  Traveller traveller_;
  std::shared_ptr<const FieldMesh> mesh_;
  std::shared_ptr<const Congestion> congestion_;
  std::vector<Drain> drains_;
  std::vector<std::array<Upwind, 2>> upwinds_;
  std::priority_queue<Front, std::vector<Front>, std::greater<>> front_;
};

}  // namespace skulk
