#include "server/engine/crowd/eikonal.hpp"

namespace skulk {

March::March(HabitatPtr habitat, const Traveller& traveller, std::shared_ptr<const FieldMesh> mesh,
             std::shared_ptr<const Congestion> congestion)
    : habitat_(std::move(habitat)),
      traveller_(traveller),
      mesh_(std::move(mesh)),
      congestion_(std::move(congestion)),
      drains_(mesh_->grid().size()),
      upwinds_(drains_.size()) {}

void March::add_source(Vec2 place, std::uint16_t goal) {
  const CostField costs(habitat_->scene(), traveller_);
  const Grid& grid = mesh_->grid();
  // The method is least exact where the front is tightly curved, so that part is done directly.
  const double reach = (goal == Drain::kNoGoal ? 1 : 3) * grid.cell_size;
  grid.visit_box(Box{place, place}.grown(reach), [&](int cell) {
    const Vec2 node = mesh_->node(cell);
    if (!mesh_->has_node(cell) || !costs.clear(node, place)) return true;
    const auto cost = static_cast<float>(costs.cost(node, place, costs.cell()));
    if (cost >= drains_[cell].cost) return true;
    drains_[cell] = {cost, static_cast<float>(distance(node, place)), SmallVec2(unit(place - node)),
                     goal};
    front_.emplace(cost, cell);
    return true;
  });
}

bool March::advance(std::size_t nodes) {
  while (!front_.empty() && nodes > 0) {
    const int cell = front_.top().second;
    front_.pop();
    if (std::exchange(drains_[cell].known, true)) continue;
    --nodes;
    for (int side = 0; side < 4; ++side) {
      if (mesh_->joined(cell, side) && !drains_[mesh_->beside(cell, side)].known) relax(cell, side);
    }
  }
  return front_.empty();
}

// With neighbours of cost a and b, at steps of p and q, the node's cost t has
// ((t - a) / p)^2 + ((t - b) / q)^2 = 1, if that is above both.
void March::relax(int cell, int side) {
  const int next = mesh_->beside(cell, side);
  const Vec2 here = mesh_->node(next);
  const double size = mesh_->grid().cell_size;
  const CostField costs(habitat_->scene(), traveller_);
  const Vec2 there = mesh_->node(cell);
  double step = size;
  if (costs.may_cost_extra(box_of({here, there}))) step += costs.extra(here, there, costs.cell());
  if (congestion_) step *= congestion_->delay(cell, -FieldMesh::kSides[side]);
  Upwind& along = upwinds_[next][side % 2];
  if (drains_[cell].cost + step >= along.cost + along.step) return;
  along = {drains_[cell].cost, static_cast<float>(step), cell};

  const Upwind& across = upwinds_[next][1 - side % 2];
  double cost = along.cost + step;
  double share = 1;  // Of the flow that goes to `along`.
  if (across.cost < cost && along.cost < across.cost + across.step) {
    const double p = squared(step);
    const double q = squared(across.step);
    const double root = std::sqrt(p * q * std::max(p + q - squared(along.cost - across.cost), 0.0));
    cost = (q * along.cost + p * across.cost + root) / (p + q);
    const double pull = std::max(cost - along.cost, 0.0) / p;
    const double total = pull + std::max(cost - across.cost, 0.0) / q;
    if (total > 0) share = pull / total;
  }
  if (cost >= drains_[next].cost) return;

  const int other = share < 1 ? across.cell : cell;
  const Vec2 way = lerp(mesh_->node(other), there, share) - here;
  const double before = std::lerp(drains_[other].length, drains_[cell].length, share);
  drains_[next] = {static_cast<float>(cost), static_cast<float>(before + length(way)),
                   SmallVec2(unit(way)), drains_[share < 0.5 ? other : cell].goal};
  front_.emplace(drains_[next].cost, next);
}

}  // namespace skulk
