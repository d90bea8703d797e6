#include "server/engine/crowd/flow_field.hpp"

#include "server/engine/planning/ends.hpp"

namespace skulk {
namespace {

/// The flow with the walls' push, less any part of that against it, which could make a trap.
Vec2 with_push(Vec2 flow, Vec2 push) {
  return unit(flow + capped(push - flow * dot(push, flow), 2));
}

}  // namespace

FlowField::FlowField(FieldSpec spec, const Box& bounds, double least_radius,
                     std::shared_ptr<const Niche> niche)
    : spec_(std::move(spec)),
      grid_(Grid::covering(bounds, spec_.cell_size_within(bounds))),
      radius_(std::max({spec_.radius, least_radius, spec_.radius > 0 ? 0 : grid_.cell_size / 8})),
      niche_(std::move(niche)) {
  if (spec_.attack_ring) ring_.emplace(*spec_.attack_ring, radius_, grid_.cell_size);
}

void FlowField::begin(const WorldStamp& world, std::vector<Vec2> enemies,
                      std::span<const Agent> agents) {
  const Habitat& habitat = *niche_->now;
  const Ground& ground = habitat.ground();
  auto mesh = solution_ && world.level_change == world_.level_change
                  ? solution_->mesh
                  : std::make_shared<const FieldMesh>(ground, grid_, radius_, spec_.wall_repulsion);
  if (spec_.continuum) {
    congestion_ = std::make_shared<const Congestion>(grid_, *spec_.continuum, spec_.profile.layer,
                                                     agents, congestion_.get());
  }
  march_.emplace(niche_->now, habitat.traveller(radius_, spec_.stealth_weight), std::move(mesh),
                 congestion_);
  next_goals_.clear();
  for (const Vec2 goal : spec_.goals) {
    const auto end = place_end(ground, ground.map().body(radius_), goal, 2 * radius_);
    if (!end) continue;
    march_->add_source(end->place.point, next_goals_.size());
    next_goals_.push_back(end->place.point);
  }
  for (const Vec2 enemy : enemies) {
    for (const Vec2 post : ring_->posts(habitat, enemy)) march_->add_source(post, Drain::kNoGoal);
  }
  age_ = 0;
  world_ = world;
  enemies_ = std::move(enemies);
}

void FlowField::advance(double seconds, const WorldStamp& world, const Neighbours& neighbours,
                        std::span<const Agent> agents) {
  if (!niche_->now) {
    solution_.reset();
    march_.reset();
    return;
  }
  age_ += seconds;
  if (!march_ && (!solution_ || age_ >= spec_.refresh_seconds)) {
    std::vector<Vec2> enemies = ring_ ? ring_->enemies(neighbours) : std::vector<Vec2>();
    const bool changed =
        spec_.stealth_weight > 0 ? world != world_ : world.level_change != world_.level_change;
    if (!solution_ || changed || spec_.continuum || enemies != enemies_) {
      begin(world, std::move(enemies), agents);
    }
  }
  if (!march_) return;
  const bool at_once = !solution_ || seconds >= spec_.refresh_seconds;
  const double share = at_once ? 1 : seconds / spec_.refresh_seconds;
  if (!march_->advance(static_cast<std::size_t>(share * grid_.size()) + 1)) return;
  solution_ = {march_->habitat(), march_->mesh(), std::move(*march_).take(), next_goals_,
               !enemies_.empty()};
  march_.reset();
}

std::optional<Lead> FlowField::flow_at(Vec2 position) const {
  const FieldMesh* mesh = solution_->mesh.get();
  const std::vector<Drain>& drains = solution_->drains;
  const auto can_walk = [&](Vec2 to) {
    return solution_->habitat->ground().clear(position, to, radius_ / 2);
  };
  Vec2 flow;
  Vec2 push;
  double remaining = 0;
  double weights = 0;
  int lowest = -1;
  // The four nodes round it count by how near they are. Where none will do, sixteen are tried.
  for (const double span : {1.0, 2.0}) {
    const Box box = Box{position, position}.grown((span - 0.5) * grid_.cell_size);
    grid_.visit_box(box, [&](int cell) {
      const Drain& drain = drains[cell];
      if (!drain.known || !(mesh->open(cell) || can_walk(mesh->node(cell)))) return true;
      const Vec2 off = (position - grid_.center(cell)) / (span * grid_.cell_size);
      const double weight = std::max((1 - std::abs(off.x)) * (1 - std::abs(off.y)), 1e-6);
      const Vec2 to_node = mesh->node(cell) - position;
      // Beside a wall it aims at where the node's flow leads, and not just the same way.
      const Vec2 way =
          mesh->open(cell) ? *drain.flow : unit(to_node + *drain.flow * grid_.cell_size);
      flow = flow + way * weight;
      push = push + mesh->push(cell) * weight;
      remaining += (drain.length + dot(to_node, *drain.flow)) * weight;
      weights += weight;
      if (lowest < 0 || drain.cost < drains[lowest].cost) lowest = cell;
      return true;
    });
    if (weights > 0) break;
  }
  if (lowest < 0) return std::nullopt;

  const Drain& best = drains[lowest];
  // On a ridge between two ways, the nodes' flows cancel.
  const Vec2 way = squared(flow) > squared(0.7 * weights)
                       ? unit(flow)
                       : unit(mesh->node(lowest) - position + *best.flow * grid_.cell_size);
  Lead lead{with_push(way, push / weights), std::max(remaining / weights, 0.0)};
  if (best.goal == Drain::kNoGoal) {
    lead.remaining += grid_.cell_size + radius_;  // Only the ring itself can say that it is there.
    return lead;
  }
  lead.goal = solution_->goals[best.goal];
  const double away = distance(position, *lead.goal);
  lead.remaining = std::max(lead.remaining, away);
  if (lead.remaining < 3 * grid_.cell_size && can_walk(*lead.goal)) {
    lead.direction = unit(*lead.goal - position);
    lead.remaining = away;
  }
  return lead;
}

std::optional<Lead> FlowField::lead(Vec2 position, const Neighbours& neighbours) const {
  if (!solution_) return std::nullopt;
  if (ring_) {
    if (auto lead = ring_->lead(*niche_->now, position, neighbours)) return lead;
  }
  return flow_at(position);
}

FieldMap FlowField::map(const Neighbours& neighbours) const {
  FieldMap map{grid_, std::vector(grid_.size(), Drain().cost), std::vector<Vec2>(grid_.size())};
  for (int cell = 0; solution_ && cell < grid_.size(); ++cell) {
    if (!solution_->drains[cell].known) continue;
    map.costs[cell] = solution_->drains[cell].cost;
    const std::optional<Lead> way = lead(solution_->mesh->node(cell), neighbours);
    if (way && way->remaining > way->slack) map.flows[cell] = way->direction;
  }
  return map;
}

}  // namespace skulk
