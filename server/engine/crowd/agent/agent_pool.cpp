#include "server/engine/crowd/agent/agent_pool.hpp"

namespace skulk {

Handle AgentPool::handle_of(const std::string& id) const {
  const auto found = handles_.find(id);
  return found == handles_.end() ? 0 : found->second;
}

std::optional<std::uint32_t> AgentPool::slot_of(Handle handle) const {
  const auto found = places_.find(handle);
  if (found == places_.end()) return std::nullopt;
  return found->second.index + (found->second.is_body ? agents_.size() : 0);
}

Handle AgentPool::handle_in(std::uint32_t slot) const {
  return slot < agents_.size() ? agents_[slot].handle : body_in(slot).spec().handle;
}

const std::string& AgentPool::id_in(std::uint32_t slot) const {
  return slot < agents_.size() ? agents_[slot].spec->id : body_in(slot).spec().id;
}

Vec2 AgentPool::position_in(std::uint32_t slot) const {
  return slot < agents_.size() ? agents_[slot].self.position : body_in(slot).spec().position;
}

Agent* AgentPool::agent(Handle handle) {
  const auto slot = slot_of(handle);
  return slot && *slot < agents_.size() ? &agents_[*slot] : nullptr;
}

const Agent* AgentPool::agent(Handle handle) const {
  const auto slot = slot_of(handle);
  return slot && *slot < agents_.size() ? &agents_[*slot] : nullptr;
}

MovedBody* AgentPool::body(Handle handle) {
  const auto slot = slot_of(handle);
  return slot && *slot >= agents_.size() ? &bodies_[*slot - agents_.size()] : nullptr;
}

void AgentPool::add(Agent agent) {
  handles_[agent.spec->id] = agent.handle;
  places_[agent.handle] = {false, agents_.size()};
  agent.self.slot = agents_.size();
  agents_.push_back(std::move(agent));
}

void AgentPool::add(MovedBody body) {
  handles_[body.spec().id] = body.spec().handle;
  places_[body.spec().handle] = {true, bodies_.size()};
  bodies_.push_back(std::move(body));
}

void AgentPool::arrange(std::span<const AgentProxy> order) {
  std::vector<Agent> arranged;
  arranged.reserve(agents_.size());
  std::vector<std::size_t> new_slots(agents_.size());
  for (const AgentProxy& member : order) {
    if (member.slot >= agents_.size()) continue;
    new_slots[member.slot] = agents_[member.slot].self.slot = arranged.size();
    arranged.push_back(std::move(agents_[member.slot]));
  }
  agents_ = std::move(arranged);
  for (auto& [handle, place] : places_) {
    if (!place.is_body) place.index = new_slots[place.index];
  }
}

// Swaps with the last agent or body, and pops.
void AgentPool::remove(const std::string& id) {
  const Handle handle = handles_.extract(id).mapped();
  const Place place = places_.at(handle);
  if (place.is_body) {
    std::swap(bodies_[place.index], bodies_.back());
    places_[bodies_[place.index].spec().handle] = place;
    bodies_.pop_back();
  } else {
    std::swap(agents_[place.index], agents_.back());
    agents_[place.index].self.slot = place.index;
    places_[agents_[place.index].handle] = place;
    agents_.pop_back();
  }
  places_.erase(handle);
}

}  // namespace skulk
