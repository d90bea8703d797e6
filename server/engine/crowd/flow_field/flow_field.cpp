#include "server/engine/crowd/flow_field/flow_field.hpp"

#include "server/engine/nav/features/endpoints.hpp"

namespace skulk {
namespace {

/// The fraction of its radius that a follower needs to walk straight. It slides past grazed walls.
constexpr double kWalkRadius = 0.97;

/// Adds the sideways part of the wall repulsion to the flow. A push against the flow could create a
/// local minimum.
Vec2 with_push(Vec2 flow, Vec2 push) {
  return unit(flow + capped(push - flow * dot(push, flow), 2));
}

}  // namespace

FlowField::FlowField(FieldSpec spec, const Box& bounds, double least_radius,
                     std::shared_ptr<const NavGroup> nav_group)
    : spec_(std::move(spec)),
      grid_(Grid::covering(bounds, spec_.cell_size_within(bounds))),
      radius_(std::max({spec_.radius, least_radius, spec_.radius > 0 ? 0 : grid_.cell_size / 8})),
      nav_group_(std::move(nav_group)) {
  if (spec_.attack_ring) ring_.emplace(*spec_.attack_ring, radius_, grid_.cell_size);
}

bool FlowField::needs_mesh() const {
  return !solution_ || solution_->nav_context->level_state() != inputs_.nav_context->level_state();
}

void FlowField::start_solver(std::shared_ptr<const FieldMesh> mesh, const CancelCheck& cancelled) {
  const AgentNavContext& nav_context = *inputs_.nav_context;
  const NavQuery& nav = nav_context.nav();
  const bool has_bodies = !inputs_.outlines.empty();
  NavContextPtr with_bodies =
      has_bodies
          ? std::make_shared<const AgentNavContext>(
                nav_context,
                std::make_shared<const Overlay>(nav.overlay().with_barriers(inputs_.outlines)))
          : inputs_.nav_context;
  solver_.emplace(std::move(with_bodies), has_bodies,
                  nav_context.params(radius_, spec_.stealth_weight), std::move(mesh),
                  inputs_.congestion, cancelled);

  next_goals_.clear();
  for (const Vec2 goal : spec_.goals) {
    const auto end = snap_endpoint(nav, nav.map().body(radius_), goal, 2 * radius_);
    if (!end) continue;
    solver_->add_source(end->place.point, next_goals_.size());
    next_goals_.push_back(end->place.point);
  }
  for (const Vec2 enemy : inputs_.enemies) {
    for (const Vec2 post : ring_->posts(nav_context, enemy))
      solver_->add_source(post, FlowNode::kNoGoal);
  }
}

void FlowField::advance(WorkUnits work, const CancelCheck& cancelled) {
  const WorkUnits for_mesh = mesh_work();
  const WorkUnits before = std::max(*progress_, for_mesh);
  const WorkUnits after = *progress_ + work;
  if (!solver_ && for_mesh > 0) {
    const NavQuery& nav = inputs_.nav_context->nav();
    if (!next_mesh_)
      next_mesh_ = std::make_shared<FieldMesh>(nav, grid_, radius_, spec_.wall_repulsion);
    next_mesh_->build(nav,
                      std::min(static_cast<double>(after) / static_cast<double>(for_mesh), 1.0));
  }
  if (!solver_ && after > for_mesh) {
    start_solver(for_mesh > 0 ? next_mesh_ : solution_->mesh, cancelled);
    next_mesh_.reset();
  }
  progress_ = after;
  if (after <= for_mesh || !solver_->advance(after - before)) return;
  solution_ = std::make_shared<const Solution>(Solution{
      inputs_, solver_->nav_context(), solver_->mesh(), std::move(*solver_).take(), next_goals_});
  solver_.reset();
  progress_.reset();
}

void FlowField::solve(WorkUnits& work, const CancelCheck& cancelled) {
  constexpr WorkUnits kWorkPerPoll = 16'384;
  while (progress_ && work > 0) {
    throw_if_cancelled(cancelled);
    const WorkUnits part = std::min(work, kWorkPerPoll);
    advance(part, cancelled);
    work -= part;
  }
}

std::vector<Ring> FlowField::outlines_of(const StandingBodies& bodies) const {
  std::vector<Ring> outlines;
  for (const StandingBodies::Shape& shape : bodies.shapes()) {
    const Box box = Box::around(shape.outline).grown(radius_);
    if (layers_meet(shape.layer, spec_.profile.layer) && !(ring_ && ring_->opposes(shape.team)) &&
        std::ranges::none_of(spec_.goals, [&](Vec2 goal) { return box.contains(goal); })) {
      outlines.push_back(shape.outline);
    }
  }
  return outlines;
}

void FlowField::refresh(const WorldStamp& world, const Neighbours& neighbours,
                        std::span<const Agent> agents, const StandingBodies& bodies) {
  std::vector<Vec2> enemies = ring_ ? ring_->enemies(neighbours) : std::vector<Vec2>();
  bool changed = world.level_change != world_.level_change ||
                 (spec_.stealth_weight > 0 && world.change != world_.change);
  if (std::exchange(body_change_, bodies.change()) != bodies.change()) {
    const std::vector<Ring> before = std::exchange(inputs_.outlines, outlines_of(bodies));
    changed = changed || before != inputs_.outlines;
  }
  if (solution_ && !changed && !spec_.continuum && enemies == inputs_.enemies) return;
  inputs_.nav_context = nav_group_->now;
  inputs_.enemies = std::move(enemies);
  if (spec_.continuum) {
    inputs_.congestion = std::make_shared<const Congestion>(
        grid_, *spec_.continuum, spec_.profile.layer, agents, inputs_.congestion.get());
  }
  age_ = 0;
  world_ = world;
  progress_ = 0;
}

WorkUnits FlowField::claim(WorkUnits most, double seconds, const WorldStamp& world,
                           const Neighbours& neighbours, std::span<const Agent> agents,
                           const StandingBodies& bodies) {
  if (!can_be_solved()) {
    solution_.reset();
    progress_.reset();
    next_mesh_.reset();
    solver_.reset();
    inputs_.nav_context.reset();
    return 0;
  }
  age_ += seconds;
  if (most == 0) return 0;
  if (!progress_ && (!solution_ || age_ >= spec_.refresh_seconds))
    refresh(world, neighbours, agents, bodies);
  if (!progress_) return 0;
  // A first mesh is not built yet, so this allows for as many nodes on the axis as there are cells.
  const WorkUnits whole =
      mesh_work() + (solution_ ? solution_->mesh->node_count() : 2 * grid_.size());
  const bool at_once = !solution_ || seconds >= spec_.refresh_seconds;
  const double fraction = at_once ? 1 : seconds / spec_.refresh_seconds;
  return std::min(static_cast<WorkUnits>(fraction * static_cast<double>(whole)) + 1, most);
}

bool FlowField::can_walk(Vec2 from, Vec2 to, double radius) const {
  return solution_->nav_context->nav().clear(from, to, radius);
}

std::optional<FlowField::Flow> FlowField::blended_flow(Vec2 position, double radius,
                                                       bool stalled) const {
  const FieldMesh& mesh = *solution_->mesh;
  const std::vector<FlowNode>& flow_nodes = solution_->flow_nodes;
  const Box box = Box{position, position}.grown(grid_.cell_size / 2);
  const bool near_body = solution_->has_bodies() &&
                         !solution_->nav_context->nav().plain(box.grown(radius_ + grid_.cell_size));
  Vec2 flow;
  Vec2 push;
  double remaining = 0;
  double weights = 0;
  int lowest = -1;
  bool all_open = !near_body;
  grid_.visit_box(box, [&](int cell) {
    const FlowNode& flow_node = flow_nodes[cell];
    const bool open = mesh.open(cell) && !near_body;
    all_open = all_open && open;
    if (!flow_node.known || !(open || can_walk(position, mesh.node(cell), kWalkRadius * radius)))
      return true;
    const Vec2 off = (position - grid_.center(cell)) / grid_.cell_size;
    const double weight = std::max((1 - std::abs(off.x)) * (1 - std::abs(off.y)), 1e-6);
    const Vec2 to_node = mesh.node(cell) - position;
    // Beside a wall, aim at the point that the node's flow leads to, not parallel to the flow.
    const Vec2 way = open ? *flow_node.flow : unit(to_node + *flow_node.flow * grid_.cell_size);
    flow = flow + way * weight;
    push = push + mesh.push(cell) * weight;
    remaining += (flow_node.length + dot(to_node, *flow_node.flow)) * weight;
    weights += weight;
    if (lowest < 0 || flow_node.cost < flow_nodes[lowest].cost) lowest = cell;
    return true;
  });
  if (lowest < 0) return std::nullopt;

  // On a ridge between two routes, the nodes' flows cancel.
  const bool agree = squared(flow) > squared(0.7 * weights);
  if (!all_open &&
      !(agree && !stalled &&
        can_walk(position, position + unit(flow) * grid_.cell_size, kWalkRadius * radius))) {
    return std::nullopt;
  }
  const Vec2 way =
      agree ? unit(flow)
            : unit(mesh.node(lowest) - position + *flow_nodes[lowest].flow * grid_.cell_size);
  return Flow{{with_push(way, push / weights), std::max(remaining / weights, 0.0)}, lowest};
}

std::optional<FlowField::Flow> FlowField::flow_to_node(Vec2 position, double radius) const {
  const FieldMesh& mesh = *solution_->mesh;
  const std::vector<FlowNode>& flow_nodes = solution_->flow_nodes;
  thread_local std::vector<std::pair<double, int>> near;
  near.clear();
  mesh.visit_nodes(Box{position, position}.grown(1.5 * grid_.cell_size + radius_), [&](int node) {
    if (flow_nodes[node].known) near.emplace_back(flow_nodes[node].cost, node);
  });
  std::ranges::sort(near);
  for (const auto& [cost, node] : near) {
    const Vec2 way = mesh.node(node) - position;
    if (!can_walk(position, mesh.node(node), kWalkRadius * radius)) continue;
    const bool is_there = length(way) < radius / 64;
    return Flow{
        {is_there ? *flow_nodes[node].flow : unit(way), flow_nodes[node].length + length(way)},
        node};
  }
  return std::nullopt;
}

std::optional<Guidance> FlowField::flow_at(Vec2 position, double radius, bool stalled) const {
  std::optional<Flow> flow = blended_flow(position, radius, stalled);
  if (!flow) flow = flow_to_node(position, radius);
  if (!flow) return std::nullopt;
  const FlowNode& best = solution_->flow_nodes[flow->node];
  Guidance& guidance = flow->guidance;
  guidance.avoids_bodies = solution_->has_bodies();
  if (best.goal == FlowNode::kNoGoal) {
    guidance.remaining +=
        grid_.cell_size + radius_;  // Only the ring's guidance may report arrival.
    return guidance;
  }
  guidance.goal = solution_->goals[best.goal];
  const double away = distance(position, *guidance.goal);
  guidance.remaining = std::max(guidance.remaining, away);
  if (guidance.remaining < 3 * grid_.cell_size &&
      can_walk(position, *guidance.goal, kWalkRadius * radius)) {
    guidance.direction = unit(*guidance.goal - position);
    guidance.remaining = away;
  }
  return guidance;
}

std::optional<Guidance> FlowField::guidance(Vec2 position, double radius,
                                            const Neighbours& neighbours, bool stalled) const {
  if (!solution_) return std::nullopt;
  if (ring_) {
    if (auto guidance = ring_->guidance(*nav_group_->now, position, neighbours)) return guidance;
  }
  return flow_at(position, radius, stalled);
}

FieldMap FlowField::map(const Neighbours& neighbours, const CancelCheck& cancelled) const {
  FieldMap map{grid_, std::vector(grid_.size(), std::numeric_limits<float>::infinity()),
               std::vector<Vec2>(grid_.size())};
  for (int cell = 0; solution_ && cell < grid_.size(); ++cell) {
    if (cell % grid_.columns == 0) throw_if_cancelled(cancelled);
    if (!solution_->flow_nodes[cell].known) continue;
    map.costs[cell] = static_cast<float>(solution_->flow_nodes[cell].cost);
    const std::optional<Guidance> way = guidance(solution_->mesh->node(cell), radius_, neighbours);
    if (way && way->remaining > way->slack) map.flows[cell] = way->direction;
  }
  return map;
}

}  // namespace skulk
