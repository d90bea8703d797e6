#include "server/engine/crowd/path_review.hpp"

#include "server/engine/crowd/agent_plan.hpp"
#include "server/engine/crowd/punctuality.hpp"

namespace skulk {
namespace {

constexpr double kShortcutSeconds = 1;
/// One that has lost this long in a jam looks for a wider way, and again every so often.
constexpr double kDetourAfterSeconds = 6;
constexpr double kDetourSeconds = 4;

/// Whether a change to the world may have opened a much better way.
Need look_for_shortcut(const Agent& agent, const Lead& lead, const WorldStamp& world) {
  const Journey& journey = agent.journey;
  if (journey.compared == world || journey.unreachable || journey.overshoot) return Need::kNone;
  const double least =
      journey.field == nullptr && agent.habitat().ground().overlay().links().empty()
          ? distance(agent.self.position, *lead.goal)
          : 0;
  const double most_gain = journey.itinerary.cost_left() - least;
  if (most_gain < least / 8 + agent.self.radius) return Need::kNone;
  if (journey.compared.level_change != world.level_change) return Need::kShortcut;
  // A timed path has foreseen the observers that move.
  const bool minds_views =
      agent.stealth_weight > 0 && (journey.itinerary.timetable().empty() ||
                                   journey.still_views != agent.habitat().scene().lighting.views());
  return minds_views || journey.compared.body_change != world.body_change ? Need::kRecheck
                                                                          : Need::kNone;
}

/// It holds only early in a stall, so that an agent with no way round does not plan for ever.
bool is_held_by_body(const Agent& agent, const Moment& moment, const Company& company) {
  const auto stands = [&](const Neighbour& other) {
    return other.who->manner == Manner::kBody && moment.roll.body_in(other.who->slot).stands();
  };
  return agent.journey.stalled > 1 && agent.journey.stalled < 2.5 && !agent.avoids_bodies() &&
         (std::ranges::any_of(company.bodies, stands) ||
          std::ranges::any_of(company.unnoticed, stands));
}

bool is_jammed(const Agent& agent, const Lead& lead, const Company& company) {
  const Journey& journey = agent.journey;
  return agent.seconds_lost() > kDetourAfterSeconds &&
         (!company.agents.empty() || journey.hold != Hold::kNone) && !journey.arrived &&
         journey.itinerary.timetable().empty() && lead.remaining > 20 * agent.self.radius;
}

}  // namespace

Need review_path(Agent& agent, const Moment& moment) {
  Journey& journey = agent.journey;
  const Traveller traveller = agent.traveller();
  const CostField costs(agent.habitat().scene(), traveller);
  const bool new_level = journey.reviewed.level_change != moment.world.level_change;
  if (new_level) {
    if (journey.itinerary.empty() || !journey.itinerary.passable(costs)) return Need::kUrgent;
    if (journey.unreachable) return Need::kBetter;
  }
  if (journey.itinerary.empty()) return Need::kNone;
  if ((new_level || journey.reviewed.body_change != moment.world.body_change) &&
      plans_round_bodies(agent) && !journey.settled) {
    if (!journey.itinerary.passable({agent.niche->with_bodies->scene(), traveller})) {
      return Need::kUrgent;
    }
    journey.avoids_bodies_beyond = 0;
  }
  const bool timed = !journey.itinerary.timetable().empty();
  return journey.itinerary.dearer(costs) || (timed && forecast_spoils(agent, moment.time))
             ? Need::kBetter
             : Need::kNone;
}

Need need_of_other_way(const Agent& agent, const Lead& lead, const Moment& moment,
                       const Company& company) {
  const Need need = is_jammed(agent, lead, company) && moment.due(agent, kDetourSeconds)
                        ? Need::kDetour
                        : Need::kNone;
  if (!moment.due(agent, kShortcutSeconds)) return need;
  if (is_held_by_body(agent, moment, company)) return Need::kUrgent;
  return std::max(need, look_for_shortcut(agent, lead, moment.world));
}

}  // namespace skulk
