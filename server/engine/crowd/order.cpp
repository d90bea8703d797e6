// How a led agent takes its orders.

#include "server/engine/crowd/crowd.hpp"
#include "server/engine/crowd/punctuality.hpp"

namespace skulk {
namespace {

/// One who chases changes its goal all the time, and mostly needs no plan for it.
bool can_go_straight(const Agent& agent, Vec2 goal) {
  const Vec2 position = agent.self.position;
  const Ground& ground = agent.habitat().ground();
  return agent.stealth_weight == 0 && !agent.passage &&
         distance(position, goal) < 6 * agent.max_speed &&
         ground.plain(box_of({position, goal}).grown(agent.self.radius)) &&
         ground.clear(position, goal, agent.traveller().body.least);
}

void set_out(Agent& agent, const Order& order, const WorldStamp& world, double time) {
  Journey& journey = agent.journey;
  if (order.path != nullptr) {
    const Traveller traveller = agent.traveller();
    journey.itinerary = Itinerary(*order.path, agent.scene(), traveller);
    if (!order.path->times.empty()) trust_forecast(agent, time);
  } else if (can_go_straight(agent, *order.goal)) {
    journey.itinerary = Itinerary(*order.goal);
  }
  journey.reviewed = journey.compared = world;
  journey.planned = !journey.itinerary.empty();
  journey.need = journey.planned ? Need::kNone : Need::kUrgent;
}

}  // namespace

void Crowd::obey(Agent& agent, const Order& order) {
  Journey& journey = agent.journey;
  if (!order.goal) {
    const bool stays = journey.side_trip ? journey.settled : journey.arrived;
    if (journey.errand && !stays) journey = {.ticket = journey.ticket};
  } else {
    const bool new_pace = std::exchange(agent.pace, order.pace) != order.pace;
    agent.stealth_weight = order.stealth_weight;
    if (!journey.errand || journey.goal != order.goal) {
      const bool is_own = order.goal == agent.spec->goal;
      journey = {.goal = order.goal,
                 .ticket = ++last_ticket_,
                 .errand = true,
                 .side_trip = !is_own || agent.spec->arrived};
      goals_changed_ = goals_changed_ || is_own;
      set_out(agent, order, world_, time_);
    } else if (new_pace && !journey.itinerary.timetable().empty()) {
      journey.need = std::max(journey.need, Need::kBetter);
    }
    // Its tree keeps it from dithering.
    journey.changes_of_mind = 0;
  }
  needs_[agent.self.slot] = agent.need();
}

}  // namespace skulk
