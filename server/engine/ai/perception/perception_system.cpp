#include "server/engine/ai/perception/perception_system.hpp"

#include <atomic>

#include "server/engine/core/parallel.hpp"

namespace skulk {
namespace {

constexpr double kLookEverySeconds = 0.099;
constexpr std::uint64_t kLooksPerPhantoms = 10;
constexpr std::size_t kSensorsPerTask = 32;

/// The disc and the stance by which an agent or a body is seen.
struct Figure {
  double radius = 0;
  Stance stance = Stance::kStanding;
};

Figure figure_of(const AgentProxy& who, const AgentPool& pool) {
  if (who.motion != MotionState::kBody) {
    const Agent& agent = pool.agents()[who.slot];
    return {agent.detection_radius(), agent.spec->profile.observer_filter.stance};
  }
  const BodySpec& body = pool.body_in(who.slot).spec();
  const double radius = body.size ? std::min(body.size->x, body.size->y) / 2 : body.radius;
  return {std::min(radius, body.sight_radius.value_or(radius)), body.stance};
}

/// What a guard would see if it turned or took a step, as an observer of half the intensity.
Observer turning_round(const Agent& agent, Vec2 origin) {
  Observer guard = observer_of(agent, origin);
  guard.heading_degrees = 0;
  guard.fov_degrees = 360;
  guard.intensity /= 2;
  guard.range = 1.1 * guard.range + agent.self.radius;
  return guard;
}

EventKind event_of(Alertness alertness) {
  constexpr std::array kKinds{EventKind::kCalm, EventKind::kSuspicious, EventKind::kSearching,
                              EventKind::kAlert};
  return kKinds[static_cast<int>(alertness)];
}

}  // namespace

/// One update of one sight sensor.
struct PerceptionSystem::Look {
  SightSensor* sensor;
  const TeamState* team_state;
  Vec2 eye;
  std::array<std::shared_ptr<const View>, 2> views;  ///< For each stance, cast on first use.
  /// For each slot, whether the team sees that member. Empty unless the team keeps a map.
  std::span<std::atomic<bool>> team_sees;
  std::vector<Contact> changed;
  bool is_taken = false;

  const std::shared_ptr<const View>& view(Stance stance, const LevelView& world) {
    auto& cast = views[static_cast<int>(stance)];
    if (!cast) cast = world.cast(sensor->observer, stance);
    return cast;
  }

  /// `widest` is the largest radius of any agent or body.
  void take(double seconds, double widest, const Substep& substep, const LevelView& world) {
    const Observer& observer = sensor->observer;
    const Team team = team_named(observer.team);
    const auto in_cone = [&](const AgentProxy& who) {
      return distance_to_cone(who.position - eye, radians(observer.heading_degrees),
                              radians(observer.fov_degrees) / 2, kInfinity) <= who.radius;
    };
    std::vector<Spotted> spotted;
    substep.neighbours.visit_within(eye, observer.range + widest, [&](const AgentProxy& who) {
      if (!team_state->opposes(team, who.team) || who.motion == MotionState::kAbsent ||
          !in_cone(who)) {
        return;
      }
      const Handle handle = substep.pool.handle_in(who.slot);
      const Figure figure = figure_of(who, substep.pool);
      const double visibility =
          BodyView(*view(figure.stance, world),
                   world.level_state->disc_anywhere(figure.stance, figure.radius))
              .visibility(who.position) *
          world.overlay.visibility_factor(world.bounds.nearest(who.position));
      if (visibility <= 0 || handle == sensor->handle) return;
      spotted.push_back({handle, &who, visibility});
      if (!team_sees.empty()) team_sees[who.slot].store(true, std::memory_order_relaxed);
    });
    std::ranges::sort(spotted, {}, &Spotted::enemy);
    sensor->awareness.take(spotted, eye, seconds, team_state->spec.detection, substep.pool,
                           changed);
    is_taken = true;
  }
};

Observer observer_of(const Agent& agent, Vec2 origin) {
  const Eyes& eyes = *agent.spec->eyes;
  return {.id = agent.spec->id,
          .position = agent.self.position + origin,
          .heading_degrees = agent.gaze_degrees,
          .fov_degrees = eyes.fov_degrees,
          .range = eyes.range,
          .intensity = eyes.intensity,
          .falloff = eyes.falloff,
          .team = agent.spec->team,
          .velocity = agent.self.velocity,
          .radius = agent.spec->radius};
}

void PerceptionSystem::apply(const CrowdChanges& changes, const AgentPool& pool) {
  if (changes.clear) {
    teams_.clear();
    sensors_.clear();
    detected_.clear();
    news_.clear();
  }
  forget_gone(changes, pool);
  for (const TeamSpec& team : changes.set_teams) {
    TeamState& team_state = teams_[team.id];
    if (team_state.spec.probability_map != team.probability_map) team_state = {};
    team_state.spec = team;
    team_state.enemies.clear();
    for (const std::string& enemy : team.enemies) team_state.enemies.push_back(team_named(enemy));
  }
  for (const std::string& id : changes.remove_teams) teams_.erase(id);
  if (changes.clear || !changes.set_teams.empty() || !changes.remove_teams.empty())
    ++belief_change_;

  for (const AgentSpec& agent : changes.set_agents) {
    if (agent.eyes) sighted_.push_back(pool.handle_of(agent.id));
  }
  std::erase_if(sighted_, [&](Handle handle) {
    const Agent* agent = pool.agent(handle);
    return agent == nullptr || !agent->has_eyes;
  });
  std::ranges::sort(sighted_);
  sighted_.erase(std::unique(sighted_.begin(), sighted_.end()), sighted_.end());
}

void PerceptionSystem::forget_gone(const CrowdChanges& changes, const AgentPool& pool) {
  if (changes.remove.empty() && changes.set_agents.empty() && changes.set_bodies.empty()) return;
  const auto is_gone = [&](const Contact& contact) {
    return pool.handle_of(contact.enemy_id) != contact.enemy;
  };
  for (auto& [id, sensor] : sensors_) {
    std::vector<Contact> changed;
    sensor.awareness.forget(is_gone, changed);
    note(sensor, changed);
    for (const Contact& contact : changed) detected_.erase(contact.enemy);
  }
}

/// One round of looks, and how far the work on it has come.
struct PerceptionSystem::Round {
  std::vector<Look> looks;
  std::vector<TeamState*> teams;                                    ///< The stalest first.
  std::map<const TeamState*, std::vector<std::atomic<bool>>> seen;  ///< For Look::team_sees.
  std::size_t next_caller = 0;
  bool is_reported = false;
  std::size_t next_team = 0;
  bool has_new_map = false;  ///< The next team's knowledge was made in this round.
  /// The enemies that the next team did not see before this round. Unset until that team's turn.
  std::optional<std::vector<std::string>> unseen;
  WorkUnits spent = 0;
};

void PerceptionSystem::keep(Crowd& crowd, const Substep& substep, const LevelView& world,
                            const CancelCheck& cancelled) {
  std::shared_ptr<Round> round = std::exchange(interrupted_, nullptr);
  if (!round) {
    since_look_ += substep.seconds;
    if (since_look_ < kLookEverySeconds) return;
    round = std::make_shared<Round>(Round{gather_sensors(substep, world), age_maps()});
    for (const TeamState* team : round->teams) round->seen.try_emplace(team, substep.pool.size());
    for (Look& look : round->looks) {
      const auto seen = round->seen.find(look.team_state);
      if (seen != round->seen.end()) look.team_sees = seen->second;
    }
  }
  try {
    if (!round->is_reported) take_looks(*round, crowd, substep, world, cancelled);
    update_maps(*round, substep, world, cancelled);
  } catch (const Cancelled&) {
    interrupted_ = round;
    throw;
  }
  since_look_ = 0;
  ++looks_;
}

void PerceptionSystem::update_maps(Round& round, const Substep& substep, const LevelView& world,
                                   const CancelCheck& cancelled) {
  while (round.next_team < round.teams.size() && round.spent < substep.budget.probability_maps()) {
    throw_if_cancelled(cancelled);
    TeamState& team_state = *round.teams[round.next_team];
    if (team_state.knowledge) {
      round.spent += learn(team_state, round, substep, world, cancelled);
      round.has_new_map = false;
      ++round.next_team;
    } else {
      team_state.knowledge.emplace(world, *team_state.spec.probability_map, cancelled);
      round.has_new_map = true;
    }
  }
}

void PerceptionSystem::take_looks(Round& round, Crowd& crowd, const Substep& substep,
                                  const LevelView& world, const CancelCheck& cancelled) {
  std::vector<Look>& looks = round.looks;
  const double widest = substep.neighbours.largest_radius();
  parallel_for(looks.size(), kSensorsPerTask, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      if (looks[i].is_taken) continue;
      throw_if_cancelled(cancelled);
      looks[i].take(since_look_, widest, substep, world);
    }
  });
  if (round.next_caller == 0) {
    for (const Look& look : looks) note(*look.sensor, look.changed);
  }
  while (round.next_caller < looks.size()) {
    const Look& caller = looks[round.next_caller++];
    if (caller.changed.empty()) continue;
    call_others(caller);
    throw_if_cancelled(cancelled);
  }
  for (const Look& look : looks) {
    if (look.sensor->handle == 0) continue;
    NoticedEnemies& enemies = crowd.agent(look.sensor->handle)->enemies;
    enemies.enemy_teams = look.team_state->enemies;
    look.sensor->awareness.list_noticed(enemies.noticed);
  }
  for (CrowdEvent& event : std::exchange(news_, {})) {
    event.position = event.position - world.origin;
    crowd.report(std::move(event));
  }
  report_detected(crowd);
  round.is_reported = true;
}

std::vector<PerceptionSystem::Look> PerceptionSystem::gather_sensors(const Substep& substep,
                                                                     const LevelView& world) {
  SightSensors before = std::exchange(sensors_, {});
  std::vector<Look> looks;
  const auto post = [&](Handle handle, Observer observer, Vec2 eye) {
    const auto known = before.find(observer.id);
    SightSensor& sensor = known != before.end() && known->second.handle == handle
                              ? sensors_.insert(before.extract(known)).position->second
                              : sensors_[observer.id];
    sensor.handle = handle;
    sensor.observer = std::move(observer);
    looks.push_back({&sensor, &team_state_of(sensor.observer.team), eye});
  };
  for (const Handle handle : sighted_) {
    const Agent& agent = *substep.pool.agent(handle);
    post(handle, observer_of(agent, world.origin), agent.self.position);
  }
  for (const auto& view : world.views) {
    const Observer& given = view->observer();
    if (!teams_.contains(given.team) || sensors_.contains(given.id)) continue;
    // The agents have not moved yet, so the pose is that of the substep's start.
    const Keyframe pose = given.patrol ? given.patrol->pose_at(substep.time - substep.seconds)
                                       : Keyframe{0, given.position, given.heading_degrees};
    post(0,
         {given.id, pose.position, pose.heading_degrees, given.fov_degrees, given.range,
          given.intensity, given.falloff, given.team},
         pose.position == given.position ? view->eye() : pose.position - world.origin);
    if (!given.patrol) looks.back().views[static_cast<int>(Stance::kStanding)] = view;
  }
  for (auto& [id, gone] : before) {
    std::vector<Contact> changed;
    gone.awareness.forget([](const Contact& /*contact*/) { return true; }, changed);
    note(gone, changed);
  }
  return looks;
}

void PerceptionSystem::note(const SightSensor& sensor, std::span<const Contact> changed) {
  for (const Contact& contact : changed) {
    news_.push_back({.kind = event_of(contact.alertness),
                     .agent_id = sensor.observer.id,
                     .handle = sensor.handle,
                     .position = sensor.observer.position,
                     .other_id = contact.enemy_id});
  }
}

void PerceptionSystem::call_others(const Look& look) {
  const Detection& rules = look.team_state->spec.detection;
  const auto found = std::ranges::find(look.changed, Alertness::kAlert, &Contact::alertness);
  if (found == look.changed.end() || rules.call_range == 0) return;
  const Observer& caller = look.sensor->observer;
  Contact told = *found;
  told.alertness = Alertness::kSearching;
  for (auto& [id, other] : sensors_) {
    if (other.handle != 0 &&
        distance(other.observer.position, caller.position) <= rules.call_range &&
        other.observer.team == caller.team && other.awareness.hear_of(told, rules)) {
      note(other, {&told, 1});
    }
  }
}

void PerceptionSystem::report_detected(Crowd& crowd) {
  const std::map<Handle, std::string> before = std::exchange(detected_, {});
  for (const auto& [id, sensor] : sensors_) {
    for (const Contact& contact : sensor.awareness.contacts()) {
      if (contact.alertness == Alertness::kAlert) detected_.try_emplace(contact.enemy, id);
    }
  }
  const auto tell = [&](EventKind kind, Handle handle, const std::string& watcher) {
    const AgentPool& pool = crowd.pool();
    const std::optional<std::uint32_t> slot = pool.slot_of(handle);
    if (!slot) return;
    crowd.report({.kind = kind,
                  .agent_id = pool.id_in(*slot),
                  .handle = handle,
                  .position = pool.position_in(*slot),
                  .other_id = watcher});
  };
  for (const auto& [handle, watcher] : detected_) {
    if (!before.contains(handle)) tell(EventKind::kDetected, handle, watcher);
  }
  for (const auto& [handle, watcher] : before) {
    if (!detected_.contains(handle)) tell(EventKind::kLost, handle, "");
  }
}

std::vector<TeamState*> PerceptionSystem::age_maps() {
  std::vector<TeamState*> teams;
  for (auto& [id, team_state] : teams_) {
    if (!team_state.spec.probability_map) continue;
    team_state.stale_seconds += since_look_;
    teams.push_back(&team_state);
  }
  std::ranges::stable_sort(teams, std::greater(), &TeamState::stale_seconds);
  return teams;
}

WorkUnits PerceptionSystem::learn(TeamState& team_state, Round& round, const Substep& substep,
                                  const LevelView& world, const CancelCheck& cancelled) {
  TeamKnowledge::Survey survey{enemies_of(team_state.spec.id, substep.pool)};
  // If any enemy crouches, a cell counts as empty only if a crouched enemy would be seen there.
  const bool some_crouch = std::ranges::any_of(survey.enemies, [&](Handle enemy) {
    const AgentProxy& who = substep.neighbours[*substep.pool.slot_of(enemy)];
    return figure_of(who, substep.pool).stance == Stance::kCrouched;
  });
  const std::vector<std::atomic<bool>>& seen = round.seen.at(&team_state);
  for (std::uint32_t slot = 0; slot < seen.size(); ++slot) {
    if (seen[slot]) survey.spotted.push_back(&substep.neighbours[slot]);
  }
  for (Look& look : round.looks) {
    if (look.team_state != &team_state) continue;
    throw_if_cancelled(cancelled);
    survey.views.push_back(look.view(some_crouch ? Stance::kCrouched : Stance::kStanding, world));
  }
  if (!round.unseen)
    round.unseen = belief_of(team_state.spec.id, substep.pool, world.origin).unseen;
  const WorkUnits work =
      team_state.knowledge->take(survey, team_state.stale_seconds, world, substep.pool,
                                 substep.budget.probability_maps(), cancelled);
  const std::vector<std::string> unseen = *std::exchange(round.unseen, std::nullopt);
  const double seconds = std::exchange(team_state.stale_seconds, 0);
  const bool first = round.has_new_map;
  if (first || seconds > since_look_ || looks_ % kLooksPerPhantoms == 0 ||
      unseen != belief_of(team_state.spec.id, substep.pool, world.origin).unseen) {
    team_state.phantoms = team_state.knowledge->phantoms(substep.pool, world.origin);
    if (!unseen.empty() || !team_state.phantoms.empty()) ++belief_change_;
  }
  return work + (first ? team_state.knowledge->grid_work() : 0);
}

const TeamState& PerceptionSystem::team_state_of(std::string_view team) const {
  static const TeamState usual;
  const auto found = teams_.find(team);
  return found != teams_.end() ? found->second : usual;
}

std::vector<Handle> PerceptionSystem::enemies_of(const std::string& team,
                                                 const AgentPool& pool) const {
  const TeamState& team_state = team_state_of(team);
  const Team own = team_named(team);
  std::vector<Handle> enemies;
  pool.visit_all([&]<typename Member>(const Member& member) {
    if constexpr (std::is_same_v<Member, Agent>) {
      if (team_state.opposes(own, member.self.team)) enemies.push_back(member.handle);
    } else {
      if (team_state.opposes(own, team_named(member.spec().team)))
        enemies.push_back(member.spec().handle);
    }
  });
  return enemies;
}

Belief PerceptionSystem::belief_of(const std::string& team, const AgentPool& pool,
                                   Vec2 origin) const {
  const TeamState& team_state = team_state_of(team);
  Belief belief{.phantoms = team_state.phantoms};
  const Team own = team_named(team);
  for (const Handle handle : sighted_) {
    const Agent& agent = *pool.agent(handle);
    if (!agent.is_observer()) continue;
    if (!team_state.opposes(own, agent.self.team)) {
      if (agent.self.team == own) belief.own.push_back(agent.spec->id);
    } else if (team_state.knows_of(handle)) {
      belief.phantoms.push_back(turning_round(agent, origin));
    } else {
      belief.unseen.push_back(agent.spec->id);
    }
  }
  std::ranges::sort(belief.unseen);
  std::ranges::sort(belief.own);
  return belief;
}

}  // namespace skulk
