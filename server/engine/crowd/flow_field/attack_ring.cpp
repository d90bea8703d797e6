#include "server/engine/crowd/flow_field/attack_ring.hpp"

namespace skulk {

RingPotential::RingPotential(const AttackRing& ring, double radius, double cell_size)
    : cell_size_(cell_size),
      slack_(std::min(std::max(radius / 4, ring.range / 40), ring.range / 8)),
      middle_(ring.range - 2 * slack_) {
  for (const std::string& name : ring.teams) teams_.push_back(team_named(name));
}

std::vector<Vec2> RingPotential::enemies(const Neighbours& neighbours) const {
  std::vector<Vec2> places;
  for (const Team team : teams_) {
    for (const std::uint32_t slot : neighbours.members_of(team)) {
      places.push_back(neighbours[slot].position);
    }
  }
  return places;
}

std::vector<Vec2> RingPotential::posts(const AgentNavContext& nav_context, Vec2 enemy) const {
  constexpr double kMostPosts = 128;
  constexpr double kTurn = 2 * std::numbers::pi;
  std::vector<Vec2> places{enemy};
  const int count = static_cast<int>(std::min(kTurn * middle_ / (2 * cell_size_) + 4, kMostPosts));
  for (int i = 0; i < count; ++i) {
    const Vec2 place = enemy + direction(kTurn * i / count) * middle_;
    if (nav_context.nav().map().locate(place) && nav_context.sees(place, enemy))
      places.push_back(place);
  }
  return places;
}

std::optional<Guidance> RingPotential::guidance(const AgentNavContext& nav_context, Vec2 position,
                                                const Neighbours& neighbours) const {
  double nearest = kInfinity;
  Vec2 towards;
  Vec2 push;  // Out of all rings that contain the position.
  const double near = middle_ + 2 * slack_ + 2 * cell_size_;
  neighbours.visit_within(position, near, [&](const AgentProxy& other) {
    const double away = distance(position, other.position);
    if (!opposes(other.team) || away > std::max(nearest, middle_) ||
        !nav_context.sees(position, other.position)) {
      return;
    }
    const Vec2 way = unit(other.position - position);
    push = push - way * std::max(middle_ - away, 0.0);
    if (away < nearest) towards = way;
    nearest = std::min(nearest, away);
  });
  if (nearest == kInfinity) return std::nullopt;
  return Guidance{.direction = nearest > middle_ ? towards : unit(push),
                  .remaining = std::abs(nearest - middle_),
                  .slack = slack_};
}

}  // namespace skulk
