#include "server/engine/crowd/flow_field/fast_marching.hpp"

namespace skulk {
namespace {

/// The first write to fresh memory is slow, so a large field fills its arrays in slices.
template <typename Item>
std::vector<Item> filled(std::size_t size, const CancelCheck& cancelled) {
  constexpr std::size_t kItemsPerPoll = 65'536;
  std::vector<Item> items;
  items.reserve(size);
  while (items.size() < size) {
    throw_if_cancelled(cancelled);
    items.resize(std::min(items.size() + kItemsPerPoll, size));
  }
  return items;
}

}  // namespace

FastMarching::FastMarching(NavContextPtr nav_context, bool has_bodies, const AgentParams& params,
                           std::shared_ptr<const FieldMesh> mesh,
                           std::shared_ptr<const Congestion> congestion,
                           const CancelCheck& cancelled)
    : nav_context_(std::move(nav_context)),
      has_bodies_(has_bodies),
      params_(params),
      mesh_(std::move(mesh)),
      congestion_(std::move(congestion)),
      flow_nodes_(filled<FlowNode>(mesh_->node_count(), cancelled)),
      upwinds_(filled<std::array<Upwind, 2>>(mesh_->grid().size(), cancelled)) {}

void FastMarching::add_source(Vec2 place, std::uint16_t goal) {
  const CostField costs(nav_context_->context(), params_);
  const Grid& grid = mesh_->grid();
  // Fast marching is least exact where the front is tightly curved, so seed those nodes directly.
  const double reach = (goal == FlowNode::kNoGoal ? 1 : 3) * grid.cell_size;
  mesh_->visit_nodes(Box{place, place}.grown(reach), [&](int id) {
    const Vec2 node = mesh_->node(id);
    if (!costs.clear(node, place)) return;
    const double cost = costs.cost(node, place, costs.cell());
    if (cost >= flow_nodes_[id].cost) return;
    flow_nodes_[id] = {cost, static_cast<float>(distance(node, place)),
                       SmallVec2(unit(place - node)), goal};
    front_.emplace(cost, id);
  });
}

bool FastMarching::advance(std::size_t nodes) {
  while (!front_.empty() && nodes > 0) {
    const int cell = front_.top().second;
    front_.pop();
    if (std::exchange(flow_nodes_[cell].known, true)) continue;
    --nodes;
    for (int side = 0; side < 4 && mesh_->is_cell(cell); ++side) {
      if (mesh_->joined(cell, side) && !flow_nodes_[mesh_->beside(cell, side)].known)
        relax(cell, side);
    }
    mesh_->visit_gap_ways(cell, [&](int other) { relax_straight(cell, other); });
  }
  return front_.empty();
}

void FastMarching::relax_straight(int settled, int node) {
  const FlowNode& from = flow_nodes_[settled];
  const Vec2 here = mesh_->node(node);
  const Vec2 there = mesh_->node(settled);
  const double size = distance(here, there);
  if (flow_nodes_[node].known || from.cost + size >= flow_nodes_[node].cost) return;
  const CostField costs(nav_context_->context(), params_);
  double step =
      costs.may_cost_extra(box_of({here, there})) ? costs.cost(here, there, costs.cell()) : size;
  if (congestion_) step *= congestion_->delay(mesh_->grid().index_at(there), unit(there - here));
  // Costs must fall strictly along the flow, even between nodes that nearly coincide.
  const double cost = std::max(from.cost + step, std::nextafter(from.cost, kInfinity));
  if (cost >= flow_nodes_[node].cost || !costs.clear(here, there)) return;
  flow_nodes_[node] = {cost, static_cast<float>(from.length + size),
                       size > 0 ? SmallVec2(unit(there - here)) : from.flow, from.goal};
  front_.emplace(cost, node);
}

// With neighbours of cost a and b, at steps of p and q, the node's cost t has
// ((t - a) / p)^2 + ((t - b) / q)^2 = 1, if that is above both.
void FastMarching::relax(int cell, int side) {
  const int next = mesh_->beside(cell, side);
  const Vec2 here = mesh_->node(next);
  const double size = mesh_->grid().cell_size;
  const CostField costs(nav_context_->context(), params_);
  const Vec2 there = mesh_->node(cell);
  if (has_bodies_ && !costs.nav().plain(box_of({here, there}).grown(params_.body.radius)) &&
      !costs.clear(here, there)) {
    return;
  }
  double step = size;
  if (costs.may_cost_extra(box_of({here, there}))) step += costs.extra(here, there, costs.cell());
  if (congestion_) step *= congestion_->delay(cell, -FieldMesh::kSides[side]);
  Upwind& along = upwinds_[next][side % 2];
  if (flow_nodes_[cell].cost + step >= along.cost + along.step) return;
  along = {flow_nodes_[cell].cost, static_cast<float>(step), cell};

  const Upwind& across = upwinds_[next][1 - side % 2];
  double cost = along.cost + step;
  double fraction = 1;  // The share of the flow that goes to `along`.
  if (across.cost < cost && along.cost < across.cost + across.step) {
    const double p = squared(step);
    const double q = squared(across.step);
    const double root = std::sqrt(p * q * std::max(p + q - squared(along.cost - across.cost), 0.0));
    cost = (q * along.cost + p * across.cost + root) / (p + q);
    const double pull = std::max(cost - along.cost, 0.0) / p;
    const double total = pull + std::max(cost - across.cost, 0.0) / q;
    if (total > 0) fraction = pull / total;
  }
  if (cost >= flow_nodes_[next].cost) return;

  const int other = fraction < 1 ? across.cell : cell;
  const Vec2 way = lerp(mesh_->node(other), there, fraction) - here;
  const double before = std::lerp(flow_nodes_[other].length, flow_nodes_[cell].length, fraction);
  flow_nodes_[next] = {cost, static_cast<float>(before + length(way)), SmallVec2(unit(way)),
                       flow_nodes_[fraction < 0.5 ? other : cell].goal};
  front_.emplace(flow_nodes_[next].cost, next);
}

}  // namespace skulk
