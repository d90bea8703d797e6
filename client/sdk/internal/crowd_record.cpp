#include "client/sdk/internal/crowd_record.hpp"

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "client/sdk/error.hpp"
#include "client/sdk/internal/tree_order.hpp"

namespace skulk::sdk {
namespace {

/// From the pair with this index in a packed array.
template <class Numbers>
void read_pair(const Numbers& numbers, int index, v1::Point& point) {
  point.set_x(numbers[2 * index]);
  point.set_y(numbers[2 * index + 1]);
}

bool same_point(const v1::Point& a, const v1::Point& b) { return a.x() == b.x() && a.y() == b.y(); }

bool has_goal(const v1::Agent& agent, bool any, const v1::Point& goal) {
  return agent.has_goal() == any && same_point(agent.goal(), goal);
}

/// The one whose goals are the agent's. Empty: none.
std::string_view field_of(const v1::Agent& agent) {
  if (agent.has_goal()) return {};
  for (const v1::Steering& steering : agent.steering()) {
    if (steering.has_follow_field()) return steering.follow_field();
  }
  return {};
}

/// Takes those fields, trees or teams out of `kept` that are, or that are not, among `present`.
template <class Kept, class List>
void drop_where(Kept& kept, const List& present, bool is_present) {
  std::erase_if(kept, [&](const auto& named) {
    const auto is_it = [&](const auto& one) { return one.id() == named.first; };
    return std::any_of(present.begin(), present.end(), is_it) == is_present;
  });
}

template <class Kept, class List>
Kept missing_from(const List& present, Kept kept) {
  drop_where(kept, present, true);
  return kept;
}

}  // namespace

const std::string& CrowdRecord::Entry::id() const {
  return std::visit([](const auto& either) -> const std::string& { return either.id(); }, member);
}

v1::ObserverChanges CrowdRecord::note(const v1::CrowdChanges& changes, const Members& members) {
  const std::vector<std::string> observers = observers_in(changes);
  apply(changes, members);
  v1::ObserverChanges gone;
  for (const std::string& id : observers) {
    if (!is_observer(id)) gone.add_remove(id);
  }
  return gone;
}

void CrowdRecord::apply(const v1::CrowdChanges& changes, const Members& members) {
  if (changes.clear()) {
    keep_only([](Handle) { return false; });
    fields_.clear();
    trees_.clear();
    teams_.clear();
  }
  if (changes.has_settings()) settings_ = changes.settings();
  for (const v1::Field& field : changes.set_fields()) set(field);
  for (const v1::Tree& tree : changes.set_trees()) trees_[tree.id()] = tree;
  for (const v1::Team& team : changes.set_teams()) teams_[team.id()] = team;
  for (const std::string& id : changes.remove()) remove(id);

  std::unordered_map<std::string_view, Handle> given;
  for (const v1::Member& member : members) given[member.id()] = member.handle();
  const auto set_each = [&](const auto& list) {
    for (const auto& member : list) {
      if (const Handle handle = given[member.id()]; handle != 0) set(member, handle);
    }
  };
  set_each(changes.set_agents());
  set_each(changes.set_bodies());

  for (const v1::GoalChange& change : changes.set_goals()) {
    v1::Agent* agent = current_agent(change.id());
    if (agent == nullptr || has_goal(*agent, change.has_goal(), change.goal())) continue;
    agent->set_arrived(false);
    agent->clear_goal();
    if (change.has_goal()) *agent->mutable_goal() = change.goal();
  }
  place(changes.place());
  for (const std::string& id : changes.remove_fields()) fields_.erase(id);
  for (const std::string& id : changes.remove_trees()) trees_.erase(id);
  for (const std::string& id : changes.remove_teams()) teams_.erase(id);
}

void CrowdRecord::note(const v1::CrowdState& state, const Events& events) {
  if (state.step() <= state_.step()) return;
  if (entries_.empty()) {
    state_.Clear();
    state_.set_step(state.step());
    return;
  }
  state_ = state;
  std::erase_if(unseen_, [&](Handle handle) { return index_of(handle).has_value(); });
  // The status does not show the arrival of a field's follower while others crowd it out, nor that
  // of one whom its tree has led off again.
  for (const v1::Event& event : events) {
    if (event.kind() != v1::EVENT_KIND_ARRIVED) continue;
    v1::Agent* agent = current_agent(event.agent_id());
    if (agent == nullptr) continue;
    if (!field_of(*agent).empty() || !agent->tree().empty()) agent->set_arrived(true);
  }
}

void CrowdRecord::set(const v1::Field& field) {
  const v1::Field old = std::exchange(fields_.try_emplace(field.id(), field).first->second, field);
  if (std::equal(old.goals().begin(), old.goals().end(), field.goals().begin(), field.goals().end(),
                 same_point)) {
    return;
  }
  for (const auto& [id, handle] : handles_) {
    v1::Agent* agent = current_agent(id);
    if (agent != nullptr && field_of(*agent) == field.id()) agent->set_arrived(false);
  }
}

void CrowdRecord::set(v1::Agent agent, Handle handle) {
  if (const v1::Agent* old = current_agent(agent.id())) {
    if (!agent.has_position() && old->has_position()) *agent.mutable_position() = old->position();
    if (!agent.has_velocity()) *agent.mutable_velocity() = old->velocity();
    if (!agent.has_heading_degrees() && old->has_heading_degrees()) {
      agent.set_heading_degrees(old->heading_degrees());
    }
    if (old->arrived() && has_goal(*old, agent.has_goal(), agent.goal()) &&
        field_of(*old) == field_of(agent) && old->tree().empty() == agent.tree().empty()) {
      agent.set_arrived(true);
    }
  }
  agent.set_handle(handle);
  insert({std::move(agent), state_.step()}, handle);
}

void CrowdRecord::set(v1::Body body, Handle handle) {
  body.set_handle(handle);
  insert({std::move(body), state_.step()}, handle);
}

void CrowdRecord::insert(Entry entry, Handle handle) {
  remove(entry.id());
  // Another client has removed the member that had this handle.
  if (const auto last = entries_.find(handle); last != entries_.end()) remove(last->second.id());
  handles_[entry.id()] = handle;
  unseen_.insert(handle);
  entries_.emplace(handle, std::move(entry));
}

void CrowdRecord::remove(const std::string& id) {
  const auto named = handles_.extract(id);
  if (named.empty()) return;
  unseen_.erase(named.mapped());
  entries_.erase(named.mapped());
}

void CrowdRecord::place(const v1::Placements& placements) {
  for (int i = 0; i < placements.handles_size(); ++i) {
    Entry* entry = current(placements.handles(i));
    if (entry == nullptr) continue;
    if (auto* agent = std::get_if<v1::Agent>(&entry->member)) {
      read_pair(placements.positions(), i, *agent->mutable_position());
      if (agent->has_eyes() && !placements.headings_degrees().empty()) {
        agent->set_heading_degrees(placements.headings_degrees(i));
      }
      if (placements.velocities().empty()) continue;
      read_pair(placements.velocities(), i, *agent->mutable_velocity());
    } else if (auto* body = std::get_if<v1::Body>(&entry->member)) {
      body->clear_patrol();
      read_pair(placements.positions(), i, *body->mutable_position());
      if (placements.headings_degrees().empty()) continue;
      body->set_heading_degrees(placements.headings_degrees(i));
    }
  }
}

std::vector<std::string> CrowdRecord::observers_in(const v1::CrowdChanges& changes) const {
  std::vector<std::string> ids;
  const auto look_at = [&](const std::string& id) {
    if (is_observer(id)) ids.push_back(id);
  };
  if (changes.clear()) {
    for (const auto& [id, handle] : handles_) look_at(id);
    return ids;
  }
  for (const std::string& id : changes.remove()) look_at(id);
  for (const v1::Agent& agent : changes.set_agents()) look_at(agent.id());
  for (const v1::Body& body : changes.set_bodies()) look_at(body.id());
  return ids;
}

bool CrowdRecord::is_observer(const std::string& id) const {
  const auto named = handles_.find(id);
  if (named == handles_.end()) return false;
  const auto* agent = std::get_if<v1::Agent>(&entries_.at(named->second).member);
  return agent != nullptr && agent->has_eyes() && !agent->eyes().covert();
}

std::optional<int> CrowdRecord::index_of(Handle handle) const {
  const auto& handles = state_.handles();
  const auto at = std::lower_bound(handles.begin(), handles.end(), handle);
  if (at == handles.end() || *at != handle) return std::nullopt;
  return at - handles.begin();
}

CrowdRecord::Entry* CrowdRecord::current(Handle handle) {
  const auto found = entries_.find(handle);
  if (found == entries_.end()) return nullptr;
  Entry& entry = found->second;
  if (std::exchange(entry.step, state_.step()) == state_.step()) return &entry;
  const std::optional<int> index = index_of(handle);
  if (!index) return &entry;
  if (auto* agent = std::get_if<v1::Agent>(&entry.member)) {
    read_pair(state_.positions(), *index, *agent->mutable_position());
    read_pair(state_.velocities(), *index, *agent->mutable_velocity());
    if (agent->has_eyes() && !state_.headings_degrees().empty()) {
      agent->set_heading_degrees(state_.headings_degrees(*index));
    }
    if (!agent->tree().empty()) return &entry;  // Its status is about wherever its tree leads it.
    const v1::AgentStatus status = state_.statuses(*index);
    if (status == v1::AGENT_STATUS_ARRIVED) agent->set_arrived(true);
    // A state that is on its way while the goal changes may say so wrongly. The next puts it right.
    if (status == v1::AGENT_STATUS_MOVING && agent->has_goal()) agent->set_arrived(false);
  } else if (auto* body = std::get_if<v1::Body>(&entry.member)) {
    read_pair(state_.positions(), *index, *body->mutable_position());
  }
  return &entry;
}

v1::Agent* CrowdRecord::current_agent(const std::string& id) {
  const auto named = handles_.find(id);
  Entry* entry = named == handles_.end() ? nullptr : current(named->second);
  return entry == nullptr ? nullptr : std::get_if<v1::Agent>(&entry->member);
}

template <class Keep>
void CrowdRecord::keep_only(const Keep& keep) {
  std::vector<std::string> gone;
  for (const auto& [id, handle] : handles_) {
    if (!keep(handle)) gone.push_back(id);
  }
  for (const std::string& id : gone) remove(id);
}

void CrowdRecord::catch_up() {
  keep_only([&](Handle handle) { return unseen_.contains(handle) || index_of(handle); });
  for (const auto& [id, handle] : handles_) current(handle);
}

std::unordered_set<CrowdRecord::Handle> CrowdRecord::found_in(
    const v1::CrowdChanges& present) const {
  std::unordered_set<Handle> found;
  const auto look_in = [&](const auto& list) {
    for (const auto& member : list) {
      const auto named = handles_.find(member.id());
      if (named == handles_.end() && !entries_.contains(member.handle())) continue;
      if (named == handles_.end() || named->second != member.handle()) {
        throw Error(grpc::FAILED_PRECONDITION, "another client has given the handle " +
                                                   std::to_string(member.handle()) + " to '" +
                                                   member.id() + "'");
      }
      found.insert(member.handle());
    }
  };
  look_in(present.set_agents());
  look_in(present.set_bodies());
  return found;
}

v1::CrowdChanges CrowdRecord::repair(const v1::CrowdChanges& present) {
  catch_up();
  v1::CrowdChanges changes;
  if (const std::unordered_set<Handle> found = found_in(present); !found.empty()) {
    keep_only([&](Handle handle) { return found.contains(handle); });
    drop_where(fields_, present.set_fields(), false);
    drop_where(trees_, present.set_trees(), false);
    drop_where(teams_, present.set_teams(), false);
    return changes;
  }
  if (settings_ && present.settings().ByteSizeLong() == 0) *changes.mutable_settings() = *settings_;
  for (const auto& [id, field] : missing_from(present.set_fields(), fields_)) {
    *changes.add_set_fields() = field;
  }
  *changes.mutable_set_trees() = subtrees_first(missing_from(present.set_trees(), trees_));
  for (const auto& [id, team] : missing_from(present.set_teams(), teams_)) {
    *changes.add_set_teams() = team;
  }
  for (const auto& [handle, entry] : entries_) {
    if (const auto* body = std::get_if<v1::Body>(&entry.member)) *changes.add_set_bodies() = *body;
    // One without a position is another client's, which this handle changed and never saw.
    const auto* agent = std::get_if<v1::Agent>(&entry.member);
    if (agent != nullptr && agent->has_position()) *changes.add_set_agents() = *agent;
  }
  return changes;
}

void CrowdRecord::begin() {
  catch_up();
  state_.Clear();
  for (auto& [handle, entry] : entries_) {
    entry.step = 0;
    unseen_.insert(handle);
  }
}

}  // namespace skulk::sdk
