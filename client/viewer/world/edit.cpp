#include "client/viewer/world/edit.hpp"

#include <algorithm>
#include <utility>

#include "client/session/scenario_crowd.hpp"

namespace skulk::viewer {
namespace {

template <class Thing>
using Things = google::protobuf::RepeatedPtrField<Thing>;
using Ids = std::set<std::string>;

template <class Thing>
void edit_list(Things<Thing>& things, const Things<Thing>& added, const Ids& chosen, bool remove,
               const Tweak<Thing>& tweak) {
  const auto is_chosen = [&](const Thing& thing) { return chosen.contains(thing.id()); };
  if (remove) things.erase(std::remove_if(things.begin(), things.end(), is_chosen), things.end());
  for (Thing& thing : things) {
    if (tweak && is_chosen(thing)) tweak(thing);
  }
  for (const Thing& thing : added) {
    const auto old = std::ranges::find(things, thing.id(), &Thing::id);
    (old != things.end() ? *old : *things.Add()) = thing;
  }
}

/// Lists the chosen among `present` in `removed` if that is not null, or else tweaked in `set`.
template <class Present, class Thing>
void list_changes(const Present& present, const Ids& chosen, const Tweak<Thing>& tweak,
                  Things<Thing>* set, Things<std::string>* removed) {
  for (const Thing& thing : present) {
    if (!chosen.contains(thing.id())) continue;
    if (removed != nullptr) {
      *removed->Add() = thing.id();
    } else if (tweak) {
      tweak(*set->Add() = thing);
    }
  }
}

void edit_level(const Edit& edit, const sdk::Environment& environment,
                const sdk::CallOptions& options) {
  v1::LevelChanges changes;
  *changes.mutable_set_obstacles() = edit.added.environment().obstacles();
  if (!edit.chosen.obstacles.empty() || !edit.chosen.doors.empty()) {
    v1::GetEnvironmentRequest request;
    request.set_include_environment(true);
    const v1::GetEnvironmentResponse now = environment.get(request, options);
    list_changes(now.environment().obstacles(), edit.chosen.obstacles, edit.obstacle,
                 changes.mutable_set_obstacles(),
                 edit.remove ? changes.mutable_remove_obstacles() : nullptr);
    list_changes(now.environment().doors(), edit.chosen.doors, edit.door,
                 changes.mutable_set_doors(),
                 edit.remove ? changes.mutable_remove_doors() : nullptr);
  }
  if (changes.ByteSizeLong() > 0) environment.update_level(std::move(changes), options);
}

void edit_actors(const Edit& edit, const sdk::Environment& environment,
                 const sdk::CallOptions& options) {
  v1::ObserverChanges observers;
  v1::CrowdChanges crowd;
  *observers.mutable_set() = edit.added.observers();
  *crowd.mutable_set_agents() = edit.added.agents();
  *crowd.mutable_set_bodies() = edit.added.bodies();
  if (const Ids& chosen = edit.chosen.actors; !chosen.empty()) {
    v1::CrowdChanges now = std::move(*environment.get_crowd({}, options).mutable_crowd());
    for (v1::Agent& agent : *now.mutable_set_agents()) {  // So that it goes on as it is.
      agent.clear_position();
      agent.clear_velocity();
      agent.clear_heading_degrees();
    }
    Things<std::string>* const gone = edit.remove ? crowd.mutable_remove() : nullptr;
    list_changes(now.set_agents(), chosen, edit.agent, crowd.mutable_set_agents(), gone);
    list_changes(now.set_bodies(), chosen, edit.body, crowd.mutable_set_bodies(), gone);
    list_changes(guards_among(environment.list_observers({}, options), now), chosen, edit.guard,
                 observers.mutable_set(), edit.remove ? observers.mutable_remove() : nullptr);
  }
  if (observers.ByteSizeLong() > 0) environment.update_observers(std::move(observers), options);
  if (crowd.ByteSizeLong() > 0) environment.update_crowd(std::move(crowd), options);
}

}  // namespace

void apply(const Edit& edit, v1::Scenario& scenario) {
  const auto& [obstacles, doors, actors] = edit.chosen;
  const v1::Scenario& added = edit.added;
  v1::Environment& level = *scenario.mutable_environment();
  edit_list(*level.mutable_obstacles(), added.environment().obstacles(), obstacles, edit.remove,
            edit.obstacle);
  edit_list(*level.mutable_doors(), {}, doors, edit.remove, edit.door);
  edit_list(*scenario.mutable_observers(), added.observers(), actors, edit.remove, edit.guard);
  edit_list(*scenario.mutable_agents(), added.agents(), actors, edit.remove, edit.agent);
  edit_list(*scenario.mutable_bodies(), added.bodies(), actors, edit.remove, edit.body);
}

void apply(const Edit& edit, const sdk::Environment& environment, const sdk::CallOptions& options) {
  edit_level(edit, environment, options);
  edit_actors(edit, environment, options);
}

std::vector<v1::Observer> guards_among(const v1::ListObserversResponse& observers,
                                       const v1::CrowdChanges& crowd) {
  Ids carried;
  for (const v1::Agent& agent : crowd.set_agents()) {
    if (is_observer(agent)) carried.insert(agent.id());
  }
  std::vector<v1::Observer> guards;
  for (const v1::Observer& observer : observers.observers()) {
    if (!carried.contains(observer.id())) guards.push_back(observer);
  }
  return guards;
}

}  // namespace skulk::viewer
