// How the state of a crowd is saved and loaded. State derived from the specs is not saved.

#include "server/engine/crowd/spec/serialize.hpp"

#include "server/engine/crowd/crowd.hpp"
#include "server/engine/level/limits.hpp"

namespace skulk {

void serialize(Archive& archive, WorldStamp& stamp) {
  archive(stamp.change, stamp.level_change, stamp.belief_change, stamp.body_change);
}

void serialize(Archive& archive, Timetable::Entry& entry) { archive(entry.time, entry.along); }
void Timetable::serialize(Archive& archive) { archive(entries_); }

void serialize(Archive& archive, LinkUse& use) { archive(use.link_id, use.point_index); }

void serialize(Archive& archive, PathFollower::Bottleneck& bottleneck) {
  archive(bottleneck.entry, bottleneck.exit, bottleneck.from, bottleneck.to);
}

void PathFollower::serialize(Archive& archive) {
  if (archive.loading()) *this = {};
  serialize_list(archive, points_, [&](Waypoint& point) {
    archive(point.x, point.y, point.along, Unbounded(point.extra));
  });
  archive(Unbounded(leash_), surveyed_);
  if (empty()) return;
  archive(end_, attraction_, swing_, ahead_, Unbounded(stride_), leg_, links_passed_, held_back_,
          bottlenecks_, chains_, links_, timetable_);
  if (!archive.loading()) return;
  archive.check(points_[0].along == 0 && std::ranges::is_sorted(points_, {}, &Waypoint::along) &&
                    links_passed_ <= links_.size() &&
                    std::ranges::adjacent_find(links_, std::greater_equal(),
                                               &LinkUse::point_index) == links_.end() &&
                    (links_.empty() || links_.back().point_index < points_.size() - 1) &&
                    leg_ >= first() && leg_ <= last(),
                "a path");
  length_ = points_.back().along;
  stop_ = points_[last()].along;
  archive.check(ahead_ >= points_[first()].along && ahead_ <= stop_, "a place on a path");
}

void NearWalls::serialize(Archive& archive) {
  archive(Unbounded(valid_within_));
  if (valid_within_ >= 0) archive(anchor_, walls_);
}

void serialize(Archive& archive, GoalGroup& group) {
  archive(group.area, group.arrived_area, group.openness);
  archive.check(group.area > 0 && group.arrived_area >= 0 && group.openness > 0, "a shared goal");
}

/// `field` is the first flow field in the agent's steering, or null.
void serialize(Archive& archive, MoveTask& task, const FlowField* field) {
  const bool follows_field = serialize_presence(archive, task.field);
  if (archive.loading()) task.field = follows_field ? field : nullptr;
  archive.choice(task.need, ReplanReason::kUrgent);
  archive.choice(task.long_plan, LongPlanState::kRunning);
  archive.choice(task.hold, Hold::kOncomingTraffic);
  archive.shared(task.goal_group);
  archive(task.goal, task.overshoot, task.follower, task.reviewed, task.compared, task.ticket,
          task.has_destination, task.side_trip, task.planned, task.planned_long, task.outdated,
          task.changed_reviews, task.unreachable, task.stuck, task.arrived, task.evicted,
          task.awaits_field, task.aimless, task.settled, task.waiting, task.rerouted,
          task.changes_of_mind, task.evictions, Unbounded(task.avoids_bodies_beyond),
          Unbounded(task.rejoins_field_below), task.arrival_radius, Unbounded(task.nearest),
          Unbounded(task.remaining), task.stalled, task.forecast, task.still_views,
          Unbounded(task.foreseen));
  const bool can_plan = task.goal || (task.field != nullptr && !task.field->spec().goals.empty());
  const bool needs_no_plan =
      task.follower.empty() && task.long_plan == LongPlanState::kNone &&
      (task.need == ReplanReason::kNone || task.need == ReplanReason::kDetour);
  archive.check(
      (can_plan || needs_no_plan) && (task.goal || task.has_destination == (task.field != nullptr)),
      "an agent's destination");
}

void serialize(Archive& archive, Traversal& traversal) {
  archive(traversal.to, Unbounded(traversal.seconds_left));
}

void serialize(Archive& archive, Agent& agent) {
  AgentProxy& self = agent.self;
  archive.choice(self.motion, MotionState::kAbsent);
  archive(self.position, self.velocity, self.desired_velocity, self.heading, self.claim,
          self.deadlocked, self.hemmed, self.veer, self.pace, self.claim_radius);
  JamTimers& jam = agent.jam_timers;
  archive(agent.facing, agent.stealth_weight, agent.pace, agent.gaze_degrees,
          Unbounded(agent.notice), agent.overlap_checked_at, jam.hindered, jam.halted,
          jam.deadlocked, jam.pressing, jam.cornered, jam.jammed, agent.stall.place,
          agent.stall.seconds, agent.walls, agent.traversal, agent.last_level, agent.placed_in,
          agent.enemies.enemy_teams, agent.enemies.noticed);
  archive.check(self.motion != MotionState::kBody &&
                    (self.motion != MotionState::kAbsent || agent.traversal) &&
                    length(self.position) <= 8 * limits::kCoordinate &&
                    length(self.velocity) <= 2 * agent.max_speed && agent.pace > 0 &&
                    agent.pace <= 1 && agent.stealth_weight >= 0 &&
                    agent.stealth_weight <= 4 * limits::kStealthWeight,
                "an agent's motion");

  LevelStatePtr last_fit = agent.last_fit ? agent.last_fit->level : nullptr;
  archive(last_fit);
  if (archive.loading() && last_fit) {
    archive.check(last_fit->level()->nav_data(self.layer) != nullptr, "an agent's level");
    agent.last_fit = std::make_unique<const LevelNav>(last_fit, agent.spec->profile);
  }

  const FlowField* field = nullptr;
  for (SteeringMemory& memory : agent.memories) {
    archive(memory.target, memory.leg, memory.heading, memory.turn, memory.blocked,
            memory.blocked_target, memory.path_velocity);
    if (field == nullptr) field = memory.field;
  }
  serialize(archive, agent.move_task, field);
  if (serialize_presence(archive, agent.pursuit)) {
    if (archive.loading()) agent.pursuit = std::make_unique<MoveTask>();
    serialize(archive, *agent.pursuit, nullptr);
  }
}

void MovedBody::serialize(Archive& archive) {
  archive(spec_.position, spec_.heading_degrees, last_position_, velocity_, told_velocity_, rest_,
          still_seconds_);
}

void serialize(Archive& archive, StandingBodies::Shape& shape) {
  archive(shape.outline, shape.layer, shape.team);
  archive.check(shape.outline.size() >= 3, "a body's outline");
}

void StandingBodies::serialize(Archive& archive) { archive(shapes_, change_, until_look_); }

// The queues are not saved, since each update rebuilds them.
void Bottlenecks::serialize(Archive& archive) {
  archive(since_look_);
  for (Lights* lights : {&chain_lights_, &lights_}) {
    serialize_map(
        archive, *lights,
        [&](Light& light) {
          archive.choice(light.green, 1);
          archive(light.ends, light.seconds, light.blocked);
        },
        Light());
  }
}

void PlanQueue::serialize(Archive& archive) { archive(next_); }

/// `context` may be null.
void serialize(Archive& archive, NavContextPtr& context, const Profile& profile) {
  archive.shared(context, [&] {
    PredictedVisibility prediction = context ? context->prediction() : PredictedVisibility();
    std::uint64_t level_change = context ? context->level_change() : 0;
    serialize(archive, prediction, profile.observer_filter.stance);
    archive(level_change);
    if (!archive.loading()) return;
    archive.check(prediction.still->level_state()->level()->nav_data(profile.layer) != nullptr,
                  "a layer");
    context = std::make_shared<const AgentNavContext>(prediction.still, prediction.moving, profile,
                                                      level_change);
  });
}

/// The parts of a query that request_of() sets.
void serialize(Archive& archive, PathQuery& query) {
  archive(query.start, query.goal, query.other_goals, query.radius, query.stealth_weight,
          query.allow_partial, query.name_blockers, query.profile.layer);
  if (serialize_presence(archive, query.previous)) {
    PreviousPath& previous = archive.loading() ? query.previous.emplace() : *query.previous;
    archive(previous.points, previous.links, previous.margin);
  }
  if (serialize_presence(archive, query.timing)) {
    Timing& timing = archive.loading() ? query.timing.emplace() : *query.timing;
    archive(timing.speed, timing.depart_time);
  }
}

/// Checks what planning relies on. An agent's query may pass the limits of a client's query.
bool is_sound(const PathQuery& query, const Agent& agent) {
  const auto is_near = [](Vec2 point) { return length(point) <= 8 * limits::kCoordinate; };
  if (const std::optional<PreviousPath>& previous = query.previous) {
    const auto is_on_path = [&](const LinkUse& use) {
      return use.point_index < previous->points.size() - 1;
    };
    if (previous->points.empty() || !std::ranges::all_of(previous->points, is_near) ||
        !std::ranges::all_of(previous->links, is_on_path))
      return false;
  }
  if (const std::optional<Timing>& timing = query.timing) {
    if (timing->speed <= 0 || timing->speed > limits::kRate || !timing->depart_time ||
        std::abs(*timing->depart_time) > 2 * limits::kTime ||
        query.profile.layer != agent.self.layer)
      return false;
  }
  return is_near(query.start) && is_near(query.goal) &&
         std::ranges::all_of(query.other_goals, is_near) && query.radius == agent.self.radius &&
         query.stealth_weight >= 0 && query.stealth_weight <= 4 * limits::kStealthWeight;
}

void LongPlans::serialize(Archive& archive, const AgentPool& pool) {
  archive(waiting_);
  // A plan that no one waits for is dropped in the next substep.
  const Agent* agent = running_ ? pool.agent(running_->agent) : nullptr;
  Handle handle = agent != nullptr && running_->is_wanted_by(*agent) ? agent->handle : 0;
  archive(handle);
  agent = handle != 0 ? pool.agent(handle) : nullptr;
  archive.check(handle == 0 || agent != nullptr, "a long plan's agent");
  if (agent == nullptr) return;
  if (archive.loading()) running_ = std::make_unique<Running>();
  Running& running = *running_;
  PlanRequest& request = running.request;
  WorkUnits granted = archive.loading() ? 0 : running.job->granted();
  bool round_bodies = request.nav_group.with_bodies != nullptr;
  const Profile profile = with_map_radius(agent->spec->profile, agent->spec->radius);
  skulk::serialize(archive, request.nav_group.now, profile);
  archive(running.for_pursuit, running.world, running.bodies, running.lead, running.departure,
          request.query, round_bodies, granted);
  if (!archive.loading()) return;
  const NavContextPtr& now = request.nav_group.now;
  archive.check(now && is_sound(request.query, *agent), "a long plan");
  running.agent = handle;
  request.radius = agent->self.radius;
  request.sight_radius = agent->sight_radius;
  if (round_bodies)
    request.nav_group.with_bodies =
        running.bodies.added_to(*now, profile.layer, now->level_change());
  running.start(granted);
}

void Congestion::serialize(Archive& archive) {
  archive.raw(std::span(cells_));
  if (!archive.loading()) return;
  const auto is_sound = [](const Cell& cell) {
    return cell.density >= 0 && cell.density + length(*cell.flux) <= Archive::kLargest;
  };
  archive.check(std::ranges::all_of(cells_, is_sound), "a crowd's density");
}

void FlowField::serialize(Archive& archive, Inputs& inputs) const {
  skulk::serialize(archive, inputs.nav_context, with_map_radius(spec_.profile, spec_.radius));
  archive(inputs.enemies, inputs.outlines);
  archive.check(
      (ring_ || inputs.enemies.empty()) &&
          std::ranges::all_of(inputs.outlines, [](const Ring& ring) { return ring.size() >= 3; }),
      "a field");
  if (!spec_.continuum) return;
  // Each field has a grid of its own, so no congestion is shared with another.
  if (!serialize_presence(archive, inputs.congestion)) return;
  if (archive.loading()) {
    inputs.congestion = std::make_shared<Congestion>(grid_, *spec_.continuum, spec_.profile.layer,
                                                     std::span<const Agent>(), nullptr);
  }
  archive(*inputs.congestion);
}

// A solution is saved as its inputs, and is solved again.
void FlowField::serialize(Archive& archive) {
  if (serialize_presence(archive, solution_)) {
    bool is_own = !archive.loading();
    archive.shared(solution_, [&] {
      is_own = true;
      if (!archive.loading()) return serialize(archive, const_cast<Inputs&>(solution_->inputs));
      serialize(archive, inputs_);
      archive.check(inputs_.nav_context != nullptr, "a field");
      progress_ = 0;
      finish(archive.services<LoadServices>().cancelled);
    });
    archive.check(nav_group_->now && (is_own || archive.copying()), "a field");
  }
  serialize(archive, inputs_);
  archive(age_, world_, body_change_);
  std::optional<WorkUnits> progress = progress_;
  archive(progress);
  if (!archive.loading() || !progress) return;
  archive.check(inputs_.nav_context && nav_group_->now, "a field");
  progress_ = 0;
  solve(*progress, archive.copying() ? CancelCheck() : archive.services<LoadServices>().cancelled);
}

CrowdChanges Crowd::specs() const {
  CrowdChanges specs{.settings = settings_};
  for (const auto& [id, field] : fields_) specs.set_fields.push_back(field.spec());
  specs.set_agents.reserve(pool_.agents().size());
  for (const Agent& agent : pool_.agents()) {
    AgentSpec& spec = specs.set_agents.emplace_back(*agent.spec);
    spec.position = Vec2{};
    spec.handle = agent.handle;
  }
  for (const MovedBody& body : pool_.bodies()) specs.set_bodies.push_back(body.spec());
  return specs;
}

void Crowd::serialize(Archive& archive) {
  const Handle highest_in_use = last_handle_;
  archive(world_, time_, steps_, substeps_, last_handle_, last_ticket_, events_, last_event_,
          goals_changed_, queue_, standing_, bottlenecks_);
  archive.check(last_handle_ >= highest_in_use && std::abs(time_) <= limits::kTime, "a crowd");
  for (const auto& [key, group] : nav_groups_) {
    if (group.use_count() == 1) continue;  // The group's last member has left.
    skulk::serialize(archive, group->now, key.profile);
    if (archive.loading() && group->now) {
      group->with_bodies =
          standing_.added_to(*group->now, key.profile.layer, group->now->level_change());
    }
  }
  for (auto& [id, field] : fields_) archive(field);
  for (Agent& agent : pool_.agents()) archive(agent);
  for (MovedBody& body : pool_.bodies()) archive(body);
  long_plans_.serialize(archive, pool_);
}

}  // namespace skulk
