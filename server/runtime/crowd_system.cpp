#include "server/runtime/crowd_system.hpp"

#include <fmt/format.h>

#include "server/engine/ai/minds.hpp"
#include "server/engine/crowd/spec/serialize.hpp"
#include "server/engine/environment/unmatched_names.hpp"
#include "server/runtime/crowd_edit.hpp"
#include "server/runtime/nav_context_factory.hpp"

namespace skulk {
namespace {

constexpr std::size_t kMemberBytes = 4000;

void shift_places(Steering& steering, Vec2 offset) {
  const auto shift = [&](std::vector<Vec2>& points) {
    for (Vec2& point : points) point = point + offset;
  };
  if (auto* aim = std::get_if<steer::Aimed>(&steering.behaviour)) {
    if (Vec2* point = std::get_if<Vec2>(&aim->target)) *point = *point + offset;
  }
  if (auto* track = std::get_if<steer::FollowPath>(&steering.behaviour)) shift(track->points);
  if (auto* stay = std::get_if<steer::StayWithin>(&steering.behaviour)) shift(stay->area);
}

void shift_places(NodeSpec& spec, Vec2 offset) {
  auto* move = std::get_if<node::Move>(&spec.kind);
  if (move != nullptr && move->point) move->point = *move->point + offset;
  for (NodeSpec& child : spec.children) shift_places(child, offset);
}

CrowdChanges shifted(CrowdChanges changes, Vec2 offset) {
  const auto shift = [&](std::optional<Vec2>& point) {
    if (point) point = *point + offset;
  };
  for (FieldSpec& field : changes.set_fields) {
    for (Vec2& goal : field.goals) goal = goal + offset;
  }
  for (AgentSpec& agent : changes.set_agents) {
    shift(agent.position);
    shift(agent.goal);
    for (Steering& steering : agent.steering) shift_places(steering, offset);
    for (Waypoint& waypoint : agent.route) waypoint.position = waypoint.position + offset;
    for (Vec2& point : agent.territory) point = point + offset;
  }
  for (TreeSpec& tree : changes.set_trees) shift_places(tree.root, offset);
  for (BodySpec& body : changes.set_bodies) {
    body.position = body.position + offset;
    if (!body.patrol) continue;
    for (Keyframe& keyframe : body.patrol->keyframes)
      keyframe.position = keyframe.position + offset;
  }
  for (GoalChange& change : changes.set_goals) shift(change.goal);
  for (Placement& placement : changes.place) placement.position = placement.position + offset;
  return changes;
}

LevelView level_view_of(const Snapshot& snapshot) {
  return {snapshot.shared_level_state(), snapshot.revision().total_level_changes(),
          snapshot.visibility_field().views()};
}

}  // namespace

CrowdSystem::CrowdSystem(const Snapshot& first, std::size_t most_members)
    : bounds_(first.level().spec().bounds),
      origin_(first.level().origin()),
      most_members_(std::min(most_members, limits::kAgents)),
      crowd_(std::make_unique<Crowd>(bounds_.moved_by(-origin_))),
      minds_(std::make_unique<Minds>()),
      nav_contexts_(std::make_unique<NavContextFactory>(*crowd_, minds_->perception())) {
  keep_time(first);
}

CrowdSystem::~CrowdSystem() = default;

void CrowdSystem::update(const Snapshot& snapshot, const CrowdChanges& changes,
                         std::vector<RefusedChange>* refused) {
  const CrowdChanges taken =
      shifted(acceptable(changes, *crowd_, *minds_, bounds_, most_members_, {refused}), -origin_);
  crowd_->apply(taken, snapshot.shared_level_state());
  minds_->apply(taken, crowd_->pool());
}

bool CrowdSystem::keep_time(const Snapshot& snapshot) {
  const bool differs = snapshot.revision().time != crowd_->time();
  if (differs) crowd_->set_time(snapshot.revision().time);
  return differs;
}

void CrowdSystem::begin_step(const SnapshotPtr& snapshot, double seconds,
                             const std::function<double()>& advance_clock,
                             const CancelCheck& cancelled) {
  constexpr double kLeastSeconds = 1e-9;
  must::be_within(seconds, 0, limits::kStepSeconds, "seconds");
  if (snapshot->revision().time + seconds > limits::kTime) {
    throw InvalidInput("seconds", fmt::format("would take the clock past {:g}", limits::kTime));
  }
  keep_time(*snapshot);
  if (seconds < kLeastSeconds) return;
  const auto think = [this, snapshot](const Substep& substep, const CancelCheck& check) {
    minds_->think(*crowd_, substep, level_view_of(*snapshot), check);
  };
  crowd_->begin_step(nav_contexts_->in(*snapshot, cancelled), seconds, advance_clock, think);
}

void CrowdSystem::finish_step(const CancelCheck& cancelled) { crowd_->finish_step(cancelled); }

bool CrowdSystem::in_mid_step() const { return crowd_->in_mid_step(); }

std::size_t CrowdSystem::most_events(const Snapshot& snapshot, double seconds) const {
  if (!(seconds > 0 && seconds <= limits::kStepSeconds)) return 0;
  return minds_->most_events(seconds, size(), snapshot.visibility_field().views());
}

std::optional<ObserverChanges> CrowdSystem::eyes_to_carry(const Snapshot& snapshot) {
  const AgentPool& pool = crowd_->pool();
  const Views& views = snapshot.visibility_field().views();
  ObserverChanges changes{.carried = true};
  std::erase_if(carried_,
                [&](const std::string& id) { return index_of(views, id) == views.size(); });
  for (const std::string& id : carried_) {
    const Agent* agent = pool.agent(pool.handle_of(id));
    if (agent == nullptr || !agent->is_observer()) changes.remove.push_back(id);
  }
  for (const Handle handle : minds_->perception().sighted()) {
    const Agent& agent = *pool.agent(handle);
    if (!agent.is_observer()) continue;
    Observer observer = observer_of(agent, origin_);
    observer.position = bounds_.nearest(observer.position);
    observer.velocity = capped(observer.velocity, limits::kRate / 2);
    carried_.insert(observer.id);
    if (!view_among(views, observer)) changes.set.push_back(std::move(observer));
  }
  if (changes.set.empty() && changes.remove.empty()) return std::nullopt;
  return changes;
}

std::vector<std::string> CrowdSystem::warnings(const CrowdChanges& changes,
                                               const Snapshot& snapshot) const {
  std::set<std::string_view> teams;
  if (!changes.set_teams.empty() || !changes.set_fields.empty()) {
    for (const Agent& agent : crowd_->pool().agents()) teams.insert(agent.spec->team);
    for (const MovedBody& body : crowd_->pool().bodies()) teams.insert(body.spec().team);
  }
  const auto has_members = [&](const std::string& team) { return teams.contains(team); };
  const auto owner = [](std::string_view kind, const std::string& id) {
    return fmt::format("{} '{:.128}': ", kind, id);
  };
  constexpr std::string_view kEmpty = "agent or body is in the team";

  UnmatchedNames names(snapshot.visibility_field().views(), snapshot.features());
  for (const TeamSpec& team : changes.set_teams) {
    names.check(
        {team.id}, owner("team", team.id), "id", "agent, body or observer is in the team",
        [&](const std::string& id) { return has_members(id) || names.has_observer_in(id); });
    names.check(team.enemies, owner("team", team.id), "enemies", kEmpty, has_members);
  }
  for (const FieldSpec& field : changes.set_fields) {
    names.check(field.profile, owner("field", field.id));
    if (!field.attack_ring) continue;
    names.check(field.attack_ring->teams, owner("field", field.id), "attack_ring.teams", kEmpty,
                has_members);
  }
  for (const AgentSpec& agent : changes.set_agents) {
    const Profile& profile = agent.profile;
    if (profile.observer_filter.hide_from || profile.filter != Filter())
      names.check(profile, owner("agent", agent.id));
  }

  std::map<std::string, bool> heeding;  // By tree id: whether the tree moves to the goal.
  const auto heeds_goal = [&](const std::string& tree) {
    if (!heeding.contains(tree)) heeding[tree] = minds_->library().moves_to_goal(tree);
    return heeding[tree];
  };
  const auto check_goal = [&](const auto& item) {
    const Agent* agent = item.goal ? crowd_->pool().agent(handle_of(item.id)) : nullptr;
    if (agent == nullptr || !agent->has_tree() || heeds_goal(agent->spec->tree)) return;
    names.check({agent->spec->tree}, owner("agent", item.id), "goal",
                "move to the goal is in the tree", heeds_goal);
  };
  std::ranges::for_each(changes.set_agents, check_goal);
  std::ranges::for_each(changes.set_goals, check_goal);
  return std::move(names).take();
}

CrowdState CrowdSystem::state() const {
  CrowdState state = crowd_->state();
  for (MemberState& member : state.members) member.position = member.position + origin_;
  return state;
}

std::uint64_t CrowdSystem::last_event() const { return crowd_->last_event(); }

std::vector<CrowdEvent> CrowdSystem::events_after(std::uint64_t number) const {
  const std::deque<CrowdEvent>& kept = crowd_->events();
  std::vector events(std::ranges::upper_bound(kept, number, {}, &CrowdEvent::number), kept.end());
  for (CrowdEvent& event : events) event.position = event.position + origin_;
  return events;
}

CrowdChanges CrowdSystem::record() const {
  CrowdChanges record = crowd_->record();
  minds_->record(record);
  return shifted(std::move(record), origin_);
}

bool CrowdSystem::is_unsolved(std::string_view field_id) const {
  const auto found = crowd_->fields().find(field_id);
  return found != crowd_->fields().end() && !found->second.solved();
}

FieldMap CrowdSystem::field_map(const SnapshotPtr& snapshot, std::string_view field_id,
                                const CancelCheck& cancelled) {
  if (!crowd_->fields().contains(field_id)) {
    throw NotFound("field_id", fmt::format("no field '{:.200}'", field_id));
  }
  FieldMap map = crowd_->field_map(nav_contexts_->in(*snapshot, cancelled), field_id, cancelled);
  map.grid.origin = bounds_.min;
  return map;
}

std::vector<MindReport> CrowdSystem::minds(const Snapshot& snapshot,
                                           const std::vector<std::string>& ids) const {
  const AgentPool& pool = crowd_->pool();
  const PerceptionSystem& perception = minds_->perception();
  const Views& views = snapshot.visibility_field().views();
  const auto watches = [&](const Observer& observer) {
    return perception.teams().contains(observer.team) && pool.handle_of(observer.id) == 0;
  };
  std::vector<MindReport> reports;
  const auto add = [&](const std::string& id) {
    MindReport& report = reports.emplace_back(minds_->report(id, pool));
    for (ContactReport& contact : report.contacts) contact.last_seen = contact.last_seen + origin_;
  };
  must::each(ids, "ids", [&](const std::string& id) {
    const std::size_t index = index_of(views, id);
    if (pool.handle_of(id) == 0 && (index == views.size() || !watches(views[index]->observer()))) {
      throw NotFound(fmt::format("no agent, body or watching observer '{:.200}'", id));
    }
    add(id);
  });
  if (!ids.empty()) return reports;
  pool.visit_all([&]<typename Member>(const Member& member) {
    if constexpr (std::is_same_v<Member, Agent>) {
      if (member.has_tree() || member.has_eyes || perception.is_detected(member.handle))
        add(member.spec->id);
    } else {
      if (perception.is_detected(member.spec().handle)) add(member.spec().id);
    }
  });
  for (const auto& view : views) {
    if (watches(view->observer())) add(view->observer().id);
  }
  return reports;
}

ProbabilityMap CrowdSystem::probability_map(const SnapshotPtr& snapshot, const std::string& team,
                                            const std::string& enemy_id,
                                            const CancelCheck& cancelled) const {
  const TeamState& side = minds_->perception().team_state_of(team);
  if (!side.spec.probability_map) {
    throw NotFound("team", fmt::format("'{:.200}' has no probability map", team));
  }
  std::vector<Handle> enemies = minds_->perception().enemies_of(team, crowd_->pool());
  if (!enemy_id.empty()) {
    std::erase_if(enemies, [own = handle_of(enemy_id)](Handle enemy) { return enemy != own; });
    if (enemies.empty()) {
      throw NotFound("enemy_id", fmt::format("team '{}' has no enemy '{:.200}'", team, enemy_id));
    }
  }
  std::optional<TeamKnowledge> blank;
  const TeamKnowledge& knowledge =
      side.knowledge
          ? *side.knowledge
          : blank.emplace(level_view_of(*snapshot), *side.spec.probability_map, cancelled);
  ProbabilityMap map{knowledge.occupancy_grid().grid(), knowledge.probabilities(enemies)};
  map.grid.origin = bounds_.min;
  return map;
}

void CrowdSystem::serialize(Archive& archive,
                            const std::function<void(const CrowdChanges&)>& admit) {
  if (in_mid_step()) throw Error("a crowd in mid-step cannot be saved or copied");
  CrowdChanges specs;
  if (!archive.loading()) {
    specs = crowd_->specs();
    minds_->record(specs);
  }
  archive(specs);
  if (archive.loading()) {
    if (const std::size_t members = specs.set_agents.size() + specs.set_bodies.size();
        members > most_members_) {
      throw LimitExceeded(fmt::format("the saved world has {} agents and bodies, the limit is {}",
                                      members, most_members_));
    }
    admit(acceptable(shifted(specs, origin_), *crowd_, *minds_, bounds_, most_members_, {}));
    crowd_->apply(specs, nullptr);
    minds_->apply(specs, crowd_->pool());
  }
  archive(*crowd_, carried_);
  minds_->serialize(archive, crowd_->pool());
}

bool CrowdSystem::empty() const {
  return size() == 0 && field_count() == 0 && minds_->library().count_set() == 0 &&
         minds_->perception().teams().empty();
}

const CrowdSettings& CrowdSystem::settings() const { return crowd_->settings(); }

std::size_t CrowdSystem::size() const { return crowd_->pool().size(); }

std::size_t CrowdSystem::field_count() const { return crowd_->fields().size(); }

Handle CrowdSystem::handle_of(std::string_view id) const {
  return crowd_->pool().handle_of(std::string(id));
}

const std::string& CrowdSystem::id_of(Handle handle) const {
  return crowd_->pool().id_in(*crowd_->pool().slot_of(handle));
}

std::size_t CrowdSystem::bytes_for(const CrowdChanges& changes) const {
  constexpr double kMapBytes = 40 * (TeamKnowledge::kMostMaps + 2);  // For each cell.
  constexpr double kCellBytes = 160;  // Two meshes and two solutions during a refresh.
  std::size_t bytes = minds_->bytes_for(changes, crowd_->pool(), limits::kTreeNodes);
  for (const AgentSpec& agent : changes.set_agents) {
    if (handle_of(agent.id) == 0) bytes += kMemberBytes;
  }
  for (const BodySpec& body : changes.set_bodies) {
    if (handle_of(body.id) == 0) bytes += kMemberBytes;
  }
  for (const FieldSpec& field : changes.set_fields) {
    const Vec2 sides = bounds_.size() / field.cell_size_within(bounds_);
    const double cells = (sides.x + 1) * (sides.y + 1);
    if (cells > 0 && cells < 2 * limits::kFieldCells) {
      bytes += static_cast<std::size_t>(kCellBytes * cells);
    }
  }
  for (const TeamSpec& team : changes.set_teams) {
    if (!team.probability_map) continue;
    const Vec2 sides = bounds_.size() / team.probability_map->cell_size_within(bounds_);
    const double cells = sides.x * sides.y;
    if (cells > 0 && cells <= limits::kProbabilityCells)
      bytes += static_cast<std::size_t>(kMapBytes * cells);
  }
  return bytes;
}

std::size_t CrowdSystem::bytes_replaced_by(const CrowdChanges& changes) const {
  if (changes.clear) return bytes();
  CrowdChanges replaced;
  for (const FieldSpec& field : changes.set_fields) {
    const auto old = crowd_->fields().find(field.id);
    if (old != crowd_->fields().end()) replaced.set_fields.push_back(old->second.spec());
  }
  for (const TeamSpec& team : changes.set_teams) {
    replaced.set_teams.push_back(minds_->perception().team_state_of(team.id).spec);
  }
  return bytes_for(replaced);
}

std::size_t CrowdSystem::bytes() const {
  CrowdChanges held;
  for (const auto& [id, field] : crowd_->fields()) held.set_fields.push_back(field.spec());
  for (const auto& [id, team] : minds_->perception().teams()) held.set_teams.push_back(team.spec);
  return bytes_for(held) + size() * kMemberBytes + minds_->bytes();
}

}  // namespace skulk
