#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "server/engine/crowd/agent/agent.hpp"
#include "server/engine/crowd/agent/moved_body.hpp"

namespace skulk {

/// A crowd's agents and bodies, by id, handle and slot. Slots change when members are added,
/// removed or arranged.
class AgentPool {
 public:
  [[nodiscard]] std::vector<Agent>& agents() { return agents_; }
  [[nodiscard]] const std::vector<Agent>& agents() const { return agents_; }
  [[nodiscard]] std::vector<MovedBody>& bodies() { return bodies_; }
  [[nodiscard]] const std::vector<MovedBody>& bodies() const { return bodies_; }
  [[nodiscard]] std::size_t size() const { return places_.size(); }

  /// 0 for an unknown id.
  [[nodiscard]] Handle handle_of(const std::string& id) const;
  [[nodiscard]] std::optional<std::uint32_t> slot_of(Handle handle) const;
  [[nodiscard]] Handle handle_in(std::uint32_t slot) const;
  [[nodiscard]] const std::string& id_in(std::uint32_t slot) const;
  [[nodiscard]] Vec2 position_in(std::uint32_t slot) const;
  [[nodiscard]] const MovedBody& body_in(std::uint32_t slot) const {
    return bodies_[slot - agents_.size()];
  }

  /// Null if the handle is unknown, or belongs to the other kind of member.
  [[nodiscard]] Agent* agent(Handle handle);
  [[nodiscard]] const Agent* agent(Handle handle) const;
  [[nodiscard]] MovedBody* body(Handle handle);

  /// The id and the handle must be unused.
  void add(Agent agent);
  void add(MovedBody body);
  /// The id must be a member's.
  void remove(const std::string& id);

  /// Reorders the agents' slots to match `order`, which lists every member.
  void arrange(std::span<const AgentProxy> order);

  /// Calls `visit(agent)` or `visit(body)` for each member, in order of handle.
  template <typename Visit>
  void visit_all(const Visit& visit) const {
    for (const auto& [handle, place] : places_) {
      place.is_body ? visit(bodies_[place.index]) : visit(agents_[place.index]);
    }
  }

 private:
  struct Place {
    bool is_body = false;
    std::size_t index = 0;
  };

  std::vector<Agent> agents_;
  std::vector<MovedBody> bodies_;
  std::map<Handle, Place> places_;
  std::unordered_map<std::string, Handle> handles_;
};

}  // namespace skulk
