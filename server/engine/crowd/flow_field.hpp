#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "server/engine/crowd/attack_ring.hpp"
#include "server/engine/crowd/eikonal.hpp"

namespace skulk {

/// The way from everywhere to the cheapest of some goals, with the layers on top of it. Its
/// followers keep to one solution while the next is worked out.
class FlowField {
 public:
  FlowField(FieldSpec spec, const Box& bounds, double least_radius,
            std::shared_ptr<const Niche> niche);

  [[nodiscard]] const FieldSpec& spec() const { return spec_; }
  [[nodiscard]] bool solved() const { return solution_.has_value(); }
  /// Whether there were any when its solution was begun.
  [[nodiscard]] bool knows_enemies() const { return solution_ && solution_->has_enemies; }

  /// Does this moment's part of a new solution, if one is called for. The first is done at once.
  void advance(double seconds, const WorldStamp& world, const Neighbours& neighbours,
               std::span<const Agent> agents);

  /// Nothing where the field knows no way.
  [[nodiscard]] std::optional<Lead> lead(Vec2 position, const Neighbours& neighbours) const;
  [[nodiscard]] FieldMap map(const Neighbours& neighbours) const;

 private:
  struct Solution {
    HabitatPtr habitat;
    std::shared_ptr<const FieldMesh> mesh;
    std::vector<Drain> drains;
    std::vector<Vec2> goals;  ///< Moved to where the body fits.
    bool has_enemies = false;
  };

  void begin(const WorldStamp& world, std::vector<Vec2> enemies, std::span<const Agent> agents);
  [[nodiscard]] std::optional<Lead> flow_at(Vec2 position) const;

  FieldSpec spec_;
  Grid grid_;
  double radius_;
  std::shared_ptr<const Niche> niche_;
  std::optional<RingPotential> ring_;
  std::optional<Solution> solution_;

  // The next solution, and what it or the last one began from.
  std::optional<March> march_;
  std::vector<Vec2> next_goals_;
  double age_ = 0;  ///< Seconds.
  WorldStamp world_;
  std::vector<Vec2> enemies_;
  std::shared_ptr<const Congestion> congestion_;
};

}  // namespace skulk
