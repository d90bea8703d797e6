// How a crowd applies changes, and reports its contents.

#include <numeric>

#include "server/engine/crowd/agent/depenetration.hpp"
#include "server/engine/crowd/crowd.hpp"
#include "server/engine/crowd/following/timed_following.hpp"

namespace skulk {
namespace {

/// A point agent would crawl round corners, so its radius is the distance it covers in this time.
constexpr double kPointRadiusSeconds = 0.01;

/// Teleports an agent, and keeps its velocity.
void put(Agent& agent, Vec2 position, const LevelStatePtr& level) {
  const double moved = distance(std::exchange(agent.self.position, position), position);
  const bool in_link = agent.self.motion == MotionState::kAbsent;
  // A game that echoes its agents' positions must not pull them out of links.
  if (moved == 0 || (in_link && moved < agent.self.radius)) return;
  request_overlap_check(agent, level);
  MoveTask& move_task = agent.move_task;
  if (!move_task.has_destination) {
    if (moved > agent.self.radius / 64) move_task = {.ticket = move_task.ticket};
  } else if (in_link || moved > 2 * agent.self.radius + agent.max_speed) {
    move_task.drop_path();
    move_task.unreachable = false;
  }
  if (in_link) agent.self.motion = MotionState::kMoving;
}

void set_velocity(Agent& agent, Vec2 velocity) {
  agent.self.velocity = capped(velocity, agent.max_speed);
  if (velocity != Vec2{}) agent.facing = unit(velocity);
}

bool follows_planned_path(const Steering& steering) {
  const auto* track = std::get_if<steer::FollowPath>(&steering.behaviour);
  return track != nullptr && track->points.empty();
}

const Polyline* track_of(const std::vector<Steering>& steering, std::size_t index) {
  if (index >= steering.size()) return nullptr;
  const auto* track = std::get_if<steer::FollowPath>(&steering[index].behaviour);
  return track != nullptr ? &track->points : nullptr;
}

/// Rebuilds an agent's steering state. Keeps its progress on a track that is the same as `before`.
void arrange_steering(Agent& agent, const std::vector<Steering>& before,
                      const Crowd::Fields& fields) {
  const std::vector<Steering>& steering = agent.spec->steering;
  agent.memories.resize(steering.size());
  if (steering.empty()) {
    agent.pursuit.reset();
    agent.stall = {};
  }
  for (std::size_t i = 0; i < steering.size(); ++i) {
    const auto* follow = std::get_if<steer::FollowField>(&steering[i].behaviour);
    agent.memories[i].field = follow != nullptr ? &fields.at(follow->field_id) : nullptr;
    agent.memories[i].target = 0;
    const Polyline* was = track_of(before, i);
    const Polyline* is = track_of(steering, i);
    if (was == nullptr || is == nullptr || *was != *is) agent.memories[i].leg = 0;
  }
  // The index past the last stands for the path that a goal implies.
  const bool implied = std::ranges::none_of(steering, follows_planned_path);
  agent.steering_order.resize(steering.empty() ? 0 : steering.size() + (implied ? 1 : 0));
  std::iota(agent.steering_order.begin(), agent.steering_order.end(), 0);
  std::ranges::stable_sort(agent.steering_order, std::greater(), [&](std::size_t index) {
    return index < steering.size() ? steering[index].priority : 0;
  });
}

const FlowField* first_field(const Agent& agent) {
  const auto found = std::ranges::find_if(
      agent.memories, [](const SteeringMemory& memory) { return memory.field != nullptr; });
  return found == agent.memories.end() ? nullptr : found->field;
}

NavGroupKey key_of(const AgentSpec& spec) {
  const bool has_tree = !spec.tree.empty();
  const bool trusts_team = has_tree || (spec.eyes && !spec.profile.observer_filter.hide_from);
  return {with_map_radius(spec.profile, spec.radius), spec.timed, has_tree,
          spec.time_margin.value_or(kDefaultTimeMargin) + kLagSeconds,
          trusts_team ? std::optional(spec.team) : std::nullopt};
}

std::optional<Vec2> goal_of(const Agent& agent) {
  if (agent.has_tree()) return agent.spec->goal;
  return agent.move_task.has_destination ? agent.move_task.goal : std::nullopt;
}

}  // namespace

void Crowd::apply(CrowdChanges changes, const LevelStatePtr& level) {
  members_changed_ = true;
  if (changes.clear) {
    pool_ = {};
    fields_.clear();
  }
  settings_ = changes.settings.value_or(settings_);
  for (FieldSpec& field : changes.set_fields) set(std::move(field));
  for (const std::string& id : changes.remove) pool_.remove(id);
  goals_changed_ = goals_changed_ || !changes.remove.empty();
  // Reserve the requested handles first, so that no new handle collides with them.
  for (const AgentSpec& agent : changes.set_agents) {
    last_handle_ = std::max(last_handle_, agent.handle);
  }
  for (const BodySpec& body : changes.set_bodies)
    last_handle_ = std::max(last_handle_, body.handle);
  for (AgentSpec& agent : changes.set_agents) set(std::move(agent), level);
  for (BodySpec& body : changes.set_bodies) set(std::move(body));
  for (const GoalChange& change : changes.set_goals) {
    Agent& agent = *pool_.agent(pool_.handle_of(change.id));
    if (change.goal != goal_of(agent)) change_goal(agent, change.goal);
  }
  for (const Placement& placement : changes.place) place(placement, level);
  for (const std::string& id : changes.remove_fields) fields_.erase(id);
}

void Crowd::set_time(double time) {
  time_ = time;
  for (MovedBody& body : pool_.bodies()) body.jump_to(time);
}

std::shared_ptr<NavGroup> Crowd::nav_group_of(const NavGroupKey& key) {
  std::shared_ptr<NavGroup>& nav_group = nav_groups_[key];
  if (!nav_group) nav_group = std::make_shared<NavGroup>();
  return nav_group;
}

Handle Crowd::handle_for(const std::string& id, Handle wanted) {
  const Handle own = wanted != 0 ? wanted : pool_.handle_of(id);
  return own != 0 ? own : ++last_handle_;
}

void Crowd::set(FieldSpec spec) {
  const std::string id = spec.id;
  const auto old = fields_.find(id);
  const bool same_goals = old != fields_.end() && old->second.spec().goals == spec.goals;
  std::shared_ptr<NavGroup> nav_group = nav_group_of({with_map_radius(spec.profile, spec.radius)});
  FlowField field(std::move(spec), bounds_, least_radius(), std::move(nav_group));
  const FlowField* set = &fields_.insert_or_assign(id, std::move(field)).first->second;
  if (same_goals) return;
  for (Agent& agent : pool_.agents()) {
    if (agent.move_task.field == set) send(agent, std::nullopt);
  }
}

void Crowd::set(AgentSpec spec, const LevelStatePtr& level) {
  const Handle handle = handle_for(spec.id, spec.handle);
  Agent* old = pool_.agent(pool_.handle_of(spec.id));
  Agent agent = old != nullptr ? std::move(*old) : Agent{.self = {.position = *spec.position}};
  if (pool_.handle_of(spec.id) != 0) pool_.remove(spec.id);

  const double radius = std::max(
      spec.radius > 0 ? spec.radius : kPointRadiusSeconds * spec.max_speed, least_radius());
  const double sight_radius = spec.profile.observer_filter.sight_radius.value_or(spec.radius);
  std::shared_ptr<const NavGroup> nav_group = nav_group_of(key_of(spec));
  if (nav_group != agent.nav_group || radius != agent.self.radius ||
      sight_radius != agent.sight_radius || spec.stealth_weight != agent.spec->stealth_weight ||
      (spec.timed && spec.max_speed != agent.max_speed)) {
    request_overlap_check(agent, level);
    agent.pursuit.reset();
    agent.move_task.drop_path();
    agent.move_task.unreachable = false;
    goals_changed_ = true;
  }
  agent.nav_group = std::move(nav_group);
  agent.self.radius = radius;
  agent.sight_radius = sight_radius;
  agent.self.team = team_named(spec.team);
  agent.self.layer = spec.profile.layer;
  agent.max_speed = spec.max_speed;
  agent.max_acceleration = spec.max_acceleration.value_or(4 * spec.max_speed);
  agent.stealth_weight = spec.stealth_weight;
  agent.has_eyes = spec.eyes.has_value();
  if (std::exchange(agent.handle, handle) != handle) {  // Long plans know an agent by its handle.
    agent.move_task.long_plan = LongPlanState::kNone;
    agent.pursuit.reset();
  }
  agent.priority = spec.priority;
  agent.gaze_degrees = spec.heading_degrees.value_or(agent.gaze_degrees);
  if (spec.position) put(agent, *spec.position, level);
  set_velocity(agent, spec.velocity.value_or(agent.self.velocity));
  const auto before = std::exchange(agent.spec, std::make_unique<AgentSpec>(std::move(spec)));
  arrange_steering(agent, before ? before->steering : std::vector<Steering>(), fields_);

  const std::optional<Vec2> goal = agent.spec->goal;
  const bool was_led = before && !before->tree.empty();
  const bool has_arrived = was_led ? before->arrived && goal == before->goal
                                   : agent.move_task.has_destination && agent.move_task.arrived &&
                                         goal && goal == agent.move_task.goal;
  agent.spec->arrived = agent.spec->arrived || has_arrived;
  if (!agent.has_tree()) {
    const bool same_destination = !was_led && agent.move_task.has_destination &&
                                  goal == agent.move_task.goal &&
                                  agent.move_task.field == (goal ? nullptr : first_field(agent));
    if (!same_destination) send(agent, goal);
    agent.move_task.arrived =
        agent.move_task.arrived || (agent.spec->arrived && agent.move_task.has_destination);
    agent.pace = 1;
  } else if (!was_led || goal != before->goal ||
             (agent.move_task.field != nullptr && agent.move_task.field != first_field(agent))) {
    send(agent, std::nullopt);
  }
  pool_.add(std::move(agent));
}

void Crowd::set(BodySpec spec) {
  spec.handle = handle_for(spec.id, spec.handle);
  MovedBody body(std::move(spec), least_radius(), time_);
  if (const Handle old = pool_.handle_of(body.spec().id); old != 0) {
    if (const MovedBody* before = pool_.body(old)) body.succeed(*before);
    pool_.remove(body.spec().id);
  }
  pool_.add(std::move(body));
}

void Crowd::send(Agent& agent, std::optional<Vec2> goal) {
  goals_changed_ = true;
  if (goal && !agent.move_task.side_trip && agent.move_task.shift_goal(*goal, agent.self.position))
    return;
  const FlowField* field = goal ? nullptr : first_field(agent);
  agent.move_task = {.goal = goal,
                     .field = field,
                     .ticket = ++last_ticket_,
                     .need = goal ? ReplanReason::kUrgent : ReplanReason::kNone,
                     .has_destination = goal || field != nullptr};
}

void Crowd::change_goal(Agent& agent, std::optional<Vec2> goal) {
  if (!agent.has_tree()) return send(agent, goal);
  // Do not report arrival at the old goal any more, but do report arrival at the new goal.
  if (agent.move_task.has_destination && agent.move_task.goal == goal) send(agent, std::nullopt);
  agent.move_task.side_trip = true;
  agent.spec->goal = goal;
  agent.spec->arrived = false;
}

void Crowd::place(const Placement& placement, const LevelStatePtr& level) {
  if (Agent* agent = pool_.agent(placement.handle)) {
    put(*agent, placement.position, level);
    if (placement.velocity) set_velocity(*agent, *placement.velocity);
    agent->gaze_degrees = placement.heading_degrees.value_or(agent->gaze_degrees);
  } else {
    pool_.body(placement.handle)->place(placement);
  }
}

CrowdState Crowd::state() const {
  CrowdState state{steps_, time_, {}, last_event_};
  state.members.reserve(pool_.size());
  pool_.visit_all([&]<typename Member>(const Member& member) {
    if constexpr (std::is_same_v<Member, Agent>) {
      state.members.push_back({member.handle, member.status(), member.self.position,
                               member.self.velocity, member.gaze_degrees});
      state.has_eyes = state.has_eyes || member.has_eyes;
    } else {
      state.members.push_back({member.spec().handle, AgentStatus::kBody, member.spec().position,
                               member.velocity(), member.spec().heading_degrees});
    }
  });
  return state;
}

CrowdChanges Crowd::record() const {
  CrowdChanges record{.clear = true, .settings = settings_};
  for (const auto& [id, field] : fields_) record.set_fields.push_back(field.spec());
  pool_.visit_all([&]<typename Member>(const Member& member) {
    if constexpr (std::is_same_v<Member, Agent>) {
      AgentSpec& spec = record.set_agents.emplace_back(*member.spec);
      const bool in_link = member.self.motion == MotionState::kAbsent;
      spec.position = in_link ? member.traversal->to : member.self.position;
      spec.velocity = member.self.velocity;
      spec.goal = goal_of(member);
      spec.handle = member.handle;
      if (spec.eyes) spec.heading_degrees = member.gaze_degrees;
      if (!member.has_tree())
        spec.arrived = member.move_task.has_destination && member.move_task.arrived;
    } else {
      record.set_bodies.push_back(member.spec());
    }
  });
  return record;
}

}  // namespace skulk
