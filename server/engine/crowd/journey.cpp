#include "server/engine/crowd/journey.hpp"

#include "server/engine/crowd/arrival.hpp"
#include "server/engine/crowd/bottlenecks.hpp"
#include "server/engine/crowd/flow_field.hpp"
#include "server/engine/crowd/path_review.hpp"
#include "server/engine/crowd/punctuality.hpp"
#include "server/engine/crowd/shade.hpp"

namespace skulk {
namespace {

constexpr double kReviewSeconds = 0.4;
constexpr double kLookSeconds = 0.25;

/// How far off a corner an agent passes. Alone it hugs it, but in a throng each has its own lane,
/// or all would queue for that one point.
Itinerary::Lanes lanes_of(const Agent& agent, const Company& company) {
  constexpr double kWidestRadii = 12;
  const double radius = agent.self.radius;
  if (company.agents.size() < 3) return {};
  const double width =
      kWidestRadii * radius * std::clamp((10 - agent.notice / radius) / 6, 0.0, 1.0);
  const double own = (agent.handle * 13 % 32) / 32.0;
  // Against oncoming traffic each keeps to its right half.
  const double split = 0.6 * std::min(2.0 * agent.self.veer, 1.0);
  return {width * own * (1 - split), width * (split + own * (1 - split)), impatience(agent)};
}

/// Keeps the attraction point out of the bodies that stand on the path.
void look_past_bodies(Agent& agent, const Moment& moment, const Company& company) {
  Itinerary& itinerary = agent.journey.itinerary;
  for (const Neighbour& near : company.bodies) {
    const MovedBody& body = moment.roll.body_in(near.who->slot);
    if (body.stands() && agent.avoids_bodies()) continue;
    if (body.silhouette(itinerary.attraction(), agent.self.radius).gap < 0) {
      itinerary.skip(agent.self.radius + near.who->radius / 4);
    }
  }
}

void enter_link(Agent& agent, const LinkUse& use) {
  const Ground& ground = agent.habitat().ground();
  const Link* link = ground.overlay().link(use.link_id);
  agent.journey.itinerary.pass_link();
  const double speed = agent.cruise_speed() * (agent.spec->timed ? kPlannedPace : 1);
  agent.last_fit = agent.niche->now;
  agent.passage = {agent.journey.itinerary.attraction(), ground.link_price(*link) / speed, link};
}

void keep_to_timetable(Agent& agent, const Moment& moment, Lead& lead) {
  Journey& journey = agent.journey;
  if (journey.itinerary.on_leash()) {
    const double away = distance(agent.self.position, journey.itinerary.attraction());
    const Timetable& timetable = journey.itinerary.timetable();
    const bool stands =
        timetable.along_at(moment.time) == timetable.aim(moment.time, lead_seconds(agent));
    // A place to wait at may lie just outside a view, so the agent goes right up to it.
    journey.waiting = stands && away < agent.self.radius / 1024;
    lead.speed = journey.waiting ? 0
                 : stands        ? stopping_speed(agent, away, moment.seconds)
                                 : away / (lead_seconds(agent) + moment.seconds);
    if (away < agent.self.radius + agent.max_speed * lead_seconds(agent)) journey.stalled = 0;
  }
  if (moment.due(agent, kReviewSeconds) && is_off_schedule(agent, moment.time)) {
    journey.need = std::max(journey.need, Need::kBetter);
  }
}

std::optional<Lead> lead_of_itinerary(Agent& agent, const Moment& moment, const Company& company) {
  Journey& journey = agent.journey;
  Itinerary& itinerary = journey.itinerary;
  const Vec2 position = agent.self.position;
  const bool at_link = !itinerary.empty() && itinerary.link_ahead() != nullptr &&
                       distance(position, itinerary.attraction()) < agent.self.radius;
  if (journey.reviewed != moment.world && journey.planned &&
      (at_link || moment.due(agent, kReviewSeconds))) {
    journey.need = std::max(journey.need, review_path(agent, moment));
    journey.reviewed = moment.world;
  }
  if (itinerary.empty()) {
    if (!journey.unreachable) journey.need = Need::kUrgent;
    return std::nullopt;
  }
  if (at_link) {
    journey.waiting = !itinerary.may_pass_link(moment.time);
    if (journey.waiting && is_off_schedule(agent, moment.time))
      journey.need = std::max(journey.need, Need::kBetter);
    if (journey.need != Need::kUrgent && !journey.waiting)
      enter_link(agent, *itinerary.link_ahead());
    return std::nullopt;
  }
  if (journey.settled) return itinerary.lead(position);

  const Traveller traveller = agent.traveller();
  const CostField costs(agent.path_habitat().scene(), traveller);
  const bool timed = !itinerary.timetable().empty() && !journey.arrived;
  const bool was_held = itinerary.on_leash();
  itinerary.hold_to(timed ? itinerary.timetable().aim(moment.time, lead_seconds(agent))
                          : kInfinity);
  const double stride = agent.max_speed * moment.seconds;
  const double away = squared(itinerary.attraction() - position);
  const bool near = away < squared(agent.self.radius + 3 * stride) && !itinerary.at_stop();
  if (near || was_held || moment.due(agent, kLookSeconds)) {
    const double reach = 4 * agent.self.radius + agent.max_speed;
    // One that gets nowhere looks further, past whatever holds it.
    const double further = std::clamp(journey.stalled - 1, 1.0, 3.0);
    const bool astray = away > squared(7 * reach) && company.bodies.empty();
    if (astray || !itinerary.look_ahead(position, further * reach, 2 * stride, costs)) {
      journey.need = Need::kUrgent;
    }
    itinerary.swing_wide(position, lanes_of(agent, company), costs);
  }
  look_past_bodies(agent, moment, company);
  if (!company.agents.empty()) itinerary.find_bottlenecks(costs.ground().map(), agent.self.radius);
  Lead lead = itinerary.lead(position);
  lead.avoids_bodies = agent.avoids_bodies();
  journey.need = std::max(journey.need, need_of_other_way(agent, lead, moment, company));
  if (itinerary.link_ahead() != nullptr || away < squared(stride)) {
    lead.straight = distance(position, itinerary.attraction());
  }
  if (timed) keep_to_timetable(agent, moment, lead);
  return lead;
}

std::optional<Lead> lead_of(Agent& agent, const Moment& moment, const Company& company) {
  Journey& journey = agent.journey;
  if (journey.field != nullptr &&
      journey.itinerary.bottleneck_ahead(agent.self.position) == nullptr) {
    const Vec2 position = agent.self.position;
    const auto lead =
        journey.field->lead(position, agent.self.radius, moment.neighbours, journey.stalled > 1);
    if (lead && lead->remaining < journey.rejoins_field_below) {
      if (journey.planned) {
        journey.itinerary = {};
        journey.rerouted = true;
        journey.rejoins_field_below = kInfinity;
      }
      if (journey.unreachable) journey.start_over();
      journey.planned = journey.unreachable = journey.aimless = false;
      if (journey.need != Need::kDetour) journey.need = Need::kNone;
      // One that is held up at a bottleneck passes it on a path, and so in its turn.
      // A continuum field spreads a one-way crowd over its routes, which paths would undo.
      const bool held_up =
          agent.self.veer > 0 || (agent.temper.hindered > 0 && !journey.field->spec().continuum);
      if (!journey.arrived && held_up && moment.due(agent, kReviewSeconds) &&
          journey.field->queues_near(position)) {
        journey.need = Need::kDetour;
      }
      return lead;
    }
    if (journey.field->spec().goals.empty()) {
      journey.unreachable = journey.field->knows_enemies();
      journey.aimless = !journey.unreachable;
      return std::nullopt;
    }
  }
  return lead_of_itinerary(agent, moment, company);
}

/// Turns a lead along the side of a body that stands in its way.
Vec2 round_bodies(const Agent& agent, const Lead& lead, const Moment& moment,
                  const Company& company) {
  const Presence& self = agent.self;
  // There is no way round a body that stands where the agent must go.
  const Itinerary& itinerary = agent.journey.itinerary;
  const std::optional<Vec2> stop =
      !itinerary.empty() && itinerary.at_stop() ? itinerary.attraction() : lead.goal;
  Vec2 way = lead.direction;
  for (const Neighbour& near : company.bodies) {
    const MovedBody& body = moment.roll.body_in(near.who->slot);
    if (lead.avoids_bodies && body.stands()) continue;
    const Silhouette seen = body.silhouette(self.position, 1.2 * self.radius);
    const Vec2 closing = way * agent.max_speed - near.who->velocity;
    if (lead.remaining < seen.gap + self.radius || !seen.hit_by(closing, 1) ||
        (stop && body.silhouette(*stop, self.radius).gap < 0)) {
      continue;
    }
    const auto has_room = [&](Vec2 side) {
      const double beside = std::max(dot(near.offset, side), 0.0) + near.who->radius / 2;
      return agent.habitat().ground().clear(self.position, self.position + side * beside,
                                            agent.traveller().body.least);
    };
    const bool on_left = cross(near.offset, closing) > 0;
    const Vec2 nearer = on_left ? seen.left : seen.right;
    const Vec2 further = on_left ? seen.right : seen.left;
    const Vec2 side = has_room(nearer) || !has_room(further) ? nearer : further;
    way = unit(near.who->velocity + side * length(closing));
  }
  return way;
}

}  // namespace

Intent follow_journey(Agent& agent, const Moment& moment, const Company& company) {
  Journey& journey = agent.journey;
  if (!journey.errand && !journey.goal) {
    // It has nowhere to go, and keeps the place at which it comes to rest.
    if (agent.self.velocity != Vec2{}) return {};
    journey = {.goal = agent.self.position,
               .itinerary = Itinerary(agent.self.position),
               .reviewed = moment.world,
               .compared = moment.world,
               .ticket = journey.ticket,
               .planned = true,
               .arrived = true,
               .settled = true};
  }
  journey.waiting = false;
  const bool was_unreachable = journey.unreachable;
  const std::optional<Lead> lead = lead_of(agent, moment, company);
  if (!lead && journey.unreachable && !was_unreachable) return {.news = EventKind::kUnreachable};
  if (!lead) return {};
  Intent intent = note_progress(agent, *lead, moment);
  intent.avoids_bodies = lead->avoids_bodies;
  if (journey.settled) return intent;
  if (journey.hold != Hold::kNone && queue_up(agent, company, moment.seconds, intent))
    return intent;

  double speed = std::min(
      {stopping_speed(agent, lead->remaining, moment.seconds), lead->speed, agent.cruise_speed()});
  if (lead->straight < kInfinity) {
    const double turning = stopping_speed(agent, lead->straight / 2, moment.seconds);
    speed =
        std::min({speed, std::max(turning, agent.max_speed / 2), lead->straight / moment.seconds});
  }
  intent.wish = round_bodies(agent, *lead, moment, company) * speed;
  if (speed > 0) intent.horizon = lead->remaining / speed;
  return intent;
}

}  // namespace skulk
