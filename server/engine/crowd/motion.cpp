#include "server/engine/crowd/motion.hpp"

#include "server/engine/crowd/avoidance.hpp"
#include "server/engine/crowd/bottlenecks.hpp"
#include "server/engine/crowd/footing.hpp"
#include "server/engine/crowd/journey.hpp"
#include "server/engine/crowd/pursuit.hpp"
#include "server/engine/crowd/right_of_way.hpp"
#include "server/engine/crowd/steering.hpp"
#include "server/engine/crowd/traffic.hpp"

namespace skulk {
namespace {

/// How many others an agent tries to heed.
constexpr std::size_t kCompany = 6;
/// For how long it waits in a link for its far end to be free.
constexpr double kLandingSeconds = 1;
/// For how long it tries one way out of an obstacle in vain.
constexpr double kWayOutSeconds = 2;

void pass_link(Agent& agent, const Moment& moment) {
  Presence& self = agent.self;
  Passage& passage = *agent.passage;
  const Vec2 way = passage.to - self.position;
  const bool last = passage.seconds_left <= moment.seconds;
  self.position = last ? passage.to : self.position + way * (moment.seconds / passage.seconds_left);
  self = {self.position,  {}, {}, {}, self.radius, 0, self.team, self.slot, self.layer,
          Manner::kAbsent};
  passage.seconds_left -= moment.seconds;
  if (!last) return;
  std::vector<Neighbour> in_way;
  moment.neighbours.find_agents(self, 0, in_way);
  if (!in_way.empty() && passage.seconds_left > -kLandingSeconds) return;
  self.manner = Manner::kMoving;
  agent.passage.reset();
  agent.footing = 0;
}

Company find_company(Agent& agent, const Moment& moment) {
  thread_local std::vector<Neighbour> agents;
  thread_local std::vector<Neighbour> bodies;
  const Presence& self = agent.self;
  // It must know of all whom it could touch in this moment, and of those who claim its place.
  const double least = std::max(2 * agent.max_speed * moment.seconds, 0.9 * self.radius);
  const double most = agent.max_speed * kHorizonSeconds;
  double gap = std::max(self.manner == Manner::kResting ? 0 : std::min(agent.notice, most), least);
  if (agent.journey.hold != Hold::kNone) gap = std::max(gap, kQueueGapRadii * self.radius);
  agents.clear();
  bodies.clear();
  if (!moment.neighbours.find_agents(self, gap, agents)) {
    gap = least;
    agents.clear();
    moment.neighbours.find_agents(self, gap, agents);
  }
  moment.neighbours.find_bodies(self, most + least, kHorizonSeconds, bodies);
  agent.notice = gap * (agents.size() > kCompany ? 0.9 : agents.size() < kCompany ? 1.1 : 1);
  if (!agent.has_eyes) return {agents, bodies};

  thread_local std::vector<Neighbour> unnoticed;
  const auto is_unnoticed = [&](const Neighbour& near) {
    return is_enemy(near.who->team, self.team, agent.perception.enemy_teams) &&
           !std::ranges::binary_search(agent.perception.noticed,
                                       moment.roll.handle_in(near.who->slot));
  };
  unnoticed.clear();
  for (std::vector<Neighbour>* list : {&agents, &bodies}) {
    std::ranges::copy_if(*list, std::back_inserter(unnoticed), is_unnoticed);
    std::erase_if(*list, is_unnoticed);
  }
  return {agents, bodies, unnoticed};
}

/// Along the way out of an obstacle. An agent that is held up looks for another.
Intent walk_out(Agent& agent, Vec2 way, const Moment& moment) {
  Journey& journey = agent.journey;
  Intent intent{.wish = unit(way) * stopping_speed(agent, length(way), moment.seconds),
                .horizon = 0,
                .insists = true};
  if (agent.temper.hindered < kWayOutSeconds) return intent;
  if (moment.due(agent, kWayOutSeconds)) agent.footing = 0;
  journey.stalled += moment.seconds;
  if (journey.errand && journey.stalled > kStuckSeconds && !std::exchange(journey.stuck, true)) {
    intent.news = EventKind::kStuck;
  }
  return intent;
}

/// An agent that is walking out overlaps walls, so avoidance cannot keep others from pushing it in.
bool strays_through_wall(const Agent& agent, Vec2 move) {
  const Ground& ground = agent.habitat().ground();
  const Vec2 position = agent.self.position;
  return ground.parted(position, position + move) && !ground.parted(position, agent.passage->to);
}

Intent intent_of(Agent& agent, const Moment& moment, const Company& company) {
  if (agent.passage) {
    const Vec2 way = agent.passage->to - agent.self.position;
    const bool far_enough = agent.temper.hindered > 0 && has_footing(agent);
    if (length(way) > agent.self.radius / 256 && !far_enough) {
      return walk_out(agent, way, moment);
    }
    agent.passage.reset();
    agent.last_fit.reset();
    agent.walls.forget();
  }
  const bool steered = !agent.memories.empty();
  Intent intent;
  if (agent.journey.errand || !steered) intent = follow_journey(agent, moment, company);
  if (!steered) return intent;
  follow_pursuit(agent, moment, company, intent);
  intent.wish = steer_agent(agent, intent.wish, moment);
  if (note_stall(agent, moment.seconds) && !intent.news) intent.news = EventKind::kStuck;
  return intent;
}

/// For an agent that has no room anywhere.
std::optional<EventKind> stand_still(Agent& agent) {
  Journey& journey = agent.journey;
  agent.self.velocity = agent.self.wish = {};
  agent.pursuit.reset();
  journey.need = Need::kNone;
  journey.planned = true;
  const bool news = journey.errand && !std::exchange(journey.unreachable, true);
  return news ? std::optional(EventKind::kUnreachable) : std::nullopt;
}

Manner manner_of(const Agent& agent, const Courtesy& courtesy) {
  if (courtesy.gives_way) return Manner::kGivingWay;
  if (courtesy.wish == Vec2{} && agent.self.velocity == Vec2{}) return Manner::kResting;
  return agent.journey.arrived && agent.journey.goal ? Manner::kHoming : Manner::kMoving;
}

}  // namespace

std::optional<EventKind> move_agent(Agent& agent, const Moment& moment) {
  Presence& self = agent.self;
  if (!agent.niche->now) return stand_still(agent);
  if (self.manner == Manner::kAbsent) {
    pass_link(agent, moment);
    return std::nullopt;
  }
  keep_footing(agent, moment.world);

  if (is_trapped(agent)) return stand_still(agent);

  const Company company = find_company(agent, moment);
  const Intent intent = intent_of(agent, moment, company);
  if (agent.passage && agent.passage->link != nullptr) {
    self.manner = Manner::kAbsent;
    return EventKind::kLinkEntered;
  }
  const Courtesy courtesy = heed_claims(agent, intent, company);
  const bool in_traffic = !courtesy.gives_way && courtesy.wish != Vec2{};
  const Vec2 wish =
      in_traffic ? join_traffic(agent, intent, company, moment.seconds) : courtesy.wish;
  const Course course{wish, in_traffic ? intent.horizon : 0, courtesy.wish, intent.avoids_bodies};
  self.velocity = avoid_collisions(agent, course, moment, company);
  if (agent.passage && strays_through_wall(agent, self.velocity * moment.seconds))
    self.velocity = {};
  self.position = self.position + self.velocity * moment.seconds;
  if (self.velocity != Vec2{}) agent.facing = unit(self.velocity);
  self.wish = courtesy.wish;
  self.heading = unit(self.wish);
  const bool travels = agent.memories.empty() || agent.journey.errand;
  self.pace = static_cast<float>(travels ? agent.cruise_speed() : length(self.wish));
  press_on(agent, courtesy, company, moment.seconds);
  self.manner = manner_of(agent, courtesy);
  return intent.news;
}

}  // namespace skulk
