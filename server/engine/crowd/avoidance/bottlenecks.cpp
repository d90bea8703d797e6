#include "server/engine/crowd/avoidance/bottlenecks.hpp"

#include <queue>
#include <set>

namespace skulk {
namespace {

constexpr double kDirectEverySeconds = 0.199;
/// While the other end waits, an end keeps its turn for this long plus two traversals.
constexpr double kTurnSeconds = 20;
/// An end loses its turn once none of its agents has made progress for this long.
constexpr double kIdleTurnSeconds = 5;

// In radii before the entry.
constexpr double kApproachRadii = 40;
constexpr double kStopLineRadii = 8;
constexpr double kQueueLineRadii = 4;
/// How many agents of one queue approach the entry at once.
constexpr int kCalledUp = 2;

double way_to_entry(const Agent& agent, const PathFollower::Bottleneck& ahead) {
  return ahead.from - agent.move_task.follower.along(agent.self.position);
}

}  // namespace

void Bottlenecks::direct(std::span<Agent> agents, double seconds) {
  since_look_ += seconds;
  if (since_look_ < kDirectEverySeconds) return;
  std::vector<Entrant> entrants;
  for (Agent& agent : agents) {
    MoveTask& move_task = agent.move_task;
    const bool was_held = std::exchange(move_task.hold, Hold::kNone) != Hold::kNone;
    if (move_task.follower.bottleneck_ahead(agent.self.position) != nullptr && !move_task.settled &&
        !move_task.overshoot && !agent.traversal) {
      entrants.push_back({&agent, was_held});
    }
  }
  direct(entrants, &PathFollower::chain_ahead, chain_lights_);
  direct(entrants, &PathFollower::bottleneck_ahead, lights_);
  since_look_ = 0;
}

void Bottlenecks::direct(std::span<const Entrant> entrants, Ahead ahead_of, Lights& lights) const {
  for (auto& [x, light] : lights) light.queues = {};
  for (Entrant entrant : entrants) {
    const Agent& agent = *entrant.agent;
    const PathFollower::Bottleneck* ahead =
        (agent.move_task.follower.*ahead_of)(agent.self.position);
    if (ahead == nullptr || agent.move_task.hold != Hold::kNone) continue;
    entrant.way = way_to_entry(agent, *ahead);
    if (entrant.way < kApproachRadii * agent.self.radius) join(entrant, *ahead, lights);
  }
  std::erase_if(lights, [](const auto& entry) {
    return entry.second.queues[0].entrants.empty() && entry.second.queues[1].entrants.empty();
  });
  for (auto& [x, light] : lights) operate(light, since_look_);
}

void Bottlenecks::join(Entrant entrant, const PathFollower::Bottleneck& ahead, Lights& lights) {
  const Agent& agent = *entrant.agent;
  const double slack = 4 * agent.self.radius;
  const double x = (ahead.entry.x + ahead.exit.x) / 2;
  const auto misfit = [&](const Light& light, int end) {
    return std::max(distance(light.ends[end], ahead.entry),
                    distance(light.ends[1 - end], ahead.exit));
  };
  auto found = lights.lower_bound(x - slack);
  while (found != lights.end() && found->first <= x + slack &&
         std::min(misfit(found->second, 0), misfit(found->second, 1)) > slack) {
    ++found;
  }
  if (found == lights.end() || found->first > x + slack) {
    found = lights.emplace(x, Light{{ahead.entry, ahead.exit}});
  }
  Light& light = found->second;
  const Vec2 through = light.ends[1] - light.ends[0];
  Queue& queue = light.queues[dot(through, ahead.exit - ahead.entry) >= 0 ? 0 : 1];
  queue.entrants.push_back(entrant);
  queue.nearest = std::min(queue.nearest, entrant.way);
  if (!entrant.was_held) queue.stalled = std::min(queue.stalled, agent.move_task.stalled);
  queue.priority = std::max(queue.priority, agent.priority);
  queue.inside = queue.inside || entrant.is_committed();
  if (entrant.way < 0 && !entrant.was_held && agent.move_task.stalled < 1) light.blocked = 0;
}

bool Bottlenecks::is_turn_over(const Light& light) {
  const Queue& green = light.queues[light.green];
  const Queue& red = light.queues[1 - light.green];
  if (red.entrants.empty()) return false;
  if (green.entrants.empty() || red.priority > green.priority) return true;
  const Agent& first = *red.entrants.front().agent;
  const double way = distance(light.ends[0], light.ends[1]) + kStopLineRadii * first.self.radius;
  return (green.stalled > kIdleTurnSeconds && light.seconds > kIdleTurnSeconds) ||
         (red.inside && !green.inside) || green.nearest > red.nearest + way ||
         (red.priority == green.priority &&
          light.seconds > kTurnSeconds + 2 * way / first.max_speed);
}

void Bottlenecks::operate(Light& light, double seconds) {
  light.seconds = light.queues[1 - light.green].entrants.empty() ? 0 : light.seconds + seconds;
  light.blocked += seconds;
  bool closing = is_turn_over(light);
  if (const Queue& green = light.queues[light.green];
      closing && (!green.inside || green.stalled > kIdleTurnSeconds)) {
    light.green = 1 - light.green;
    light.seconds = 0;
    closing = false;
  }
  for (const int end : {0, 1}) {
    std::vector<Entrant>& entrants = light.queues[end].entrants;
    // An agent that has been called up keeps its place against one that is only a little nearer.
    std::ranges::stable_sort(entrants, {}, [](const Entrant& entrant) {
      return entrant.way - (entrant.was_held ? 0 : entrant.agent->self.radius);
    });
    int called = 0;
    for (const Entrant& entrant : entrants) {
      MoveTask& move_task = entrant.agent->move_task;
      if (entrant.way < 0) continue;
      if (end != light.green || closing) {
        if (!entrant.is_committed()) move_task.hold = Hold::kOncomingTraffic;
      } else if (called >= kCalledUp) {
        move_task.hold = Hold::kOthersFirst;
      } else if (move_task.stalled < kIdleTurnSeconds) {
        ++called;  // A stalled agent does not count, so it holds up no other.
      }
      // Waiting for a turn does not count as a stall while other agents get through.
      if (move_task.hold != Hold::kNone && light.blocked < kIdleTurnSeconds) {
        move_task.stalled = std::max(move_task.stalled - seconds, 0.0);
      }
    }
  }
}

bool queue_up(Agent& agent, const NearbyMembers& nearby, double seconds, Intent& intent) {
  const AgentProxy& self = agent.self;
  const PathFollower::Bottleneck* ahead = agent.move_task.follower.bottleneck_ahead(self.position);
  if (ahead == nullptr) return false;
  intent.insists = false;
  const bool is_red = agent.move_task.hold == Hold::kOncomingTraffic;
  const bool stood = self.motion != MotionState::kMoving;
  const double braking = squared(self.velocity) / (2 * agent.max_acceleration);
  // A waiting agent moves up only once there is a good gap.
  const double spacing = stood ? 1 + kQueueGapRadii / 2 : 1.4;
  const auto waits_ahead = [&](const Neighbour& near) {
    return near.who->motion != MotionState::kMoving &&
           near.distance < spacing * (self.radius + near.who->radius) + braking &&
           dot(near.offset, ahead->entry - self.position) >
               0.4 * near.distance * distance(self.position, ahead->entry);
  };
  const double line = (is_red ? kStopLineRadii : kQueueLineRadii) + (stood ? 1 : 0);
  if (!(stood && is_red) && way_to_entry(agent, *ahead) > line * self.radius + braking &&
      std::ranges::none_of(nearby.agents, waits_ahead)) {
    return false;
  }
  agent.move_task.waiting = true;
  if (is_red) agent.jam_timers.jammed += seconds;
  return true;
}

std::optional<Vec2> room_beyond(const NavQuery& nav, Vec2 place, Vec2 direction, double radius) {
  constexpr double kRoomRadii = 5;
  const MedialAxis& axis = nav.map().axis();
  const std::optional<Location> start = nav.map().locate(place);
  if (!start || !is_narrow(nav.map(), *start, radius)) return std::nullopt;
  const auto span_of = [&](EdgeId edge) {
    return axis.vertices()[axis.to(edge)].center - axis.vertices()[axis.from(edge)].center;
  };
  const EdgeId first = dot(span_of(start->edge), direction) > 0 ? start->edge : twin(start->edge);
  using Entry = std::pair<double, EdgeId>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> open;
  std::set<VertexId> reached{axis.from(first)};
  std::optional<Vec2> roomiest;
  double most = 2 * radius;
  for (open.emplace(0, first); !open.empty();) {
    const Entry next = open.top();
    open.pop();
    const VertexId end = axis.to(next.second);
    const AxisVertex& vertex = axis.vertices()[end];
    if (vertex.clearance < radius || !reached.insert(end).second) continue;
    if (vertex.clearance >= kRoomRadii * radius) {
      return axis
          .point_at(next.second, axis.fraction_with_clearance(next.second, kRoomRadii * radius))
          .center;
    }
    if (vertex.clearance > most) {
      most = vertex.clearance;
      roomiest = vertex.center;
    } else if (roomiest && distance(vertex.center, *roomiest) > 4 * kRoomRadii * radius) {
      break;
    }
    axis.visit_edges_from(
        end, [&](EdgeId edge) { open.emplace(next.first + length(span_of(edge)), edge); });
  }
  return roomiest;
}

}  // namespace skulk
