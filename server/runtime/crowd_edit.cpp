#include "server/runtime/crowd_edit.hpp"

#include <fmt/format.h>

#include <unordered_set>

#include "server/engine/level/limits.hpp"
#include "server/runtime/validate_crowd.hpp"

namespace skulk {
namespace {

bool follows(const AgentSpec& agent, const std::string& field_id) {
  return std::ranges::any_of(agent.steering, [&](const Steering& steering) {
    const auto* follow = std::get_if<steer::FollowField>(&steering.behaviour);
    return follow != nullptr && follow->field_id == field_id;
  });
}

/// A field with a smaller radius than the agent, or on another layer, would lead it into walls.
void check_suits(const FieldSpec& field, const AgentSpec& agent, std::string_view place) {
  if (field.radius < agent.radius) {
    throw InvalidInput(place, fmt::format("field '{}' has radius {}, and its follower '{}' has {}",
                                          field.id, field.radius, agent.id, agent.radius));
  }
  if (field.profile.layer != agent.profile.layer && field.profile.layer != Layer::kHuge) {
    throw InvalidInput(place, fmt::format("field '{}' is of another layer than its follower '{}'",
                                          field.id, agent.id));
  }
}

class CrowdEdit {
 public:
  CrowdEdit(const CrowdChanges& changes, const Crowd& crowd, const Minds& minds, Refusals refusals)
      : changes_(changes),
        pool_(changes.clear ? no_one_ : crowd.pool()),
        refusals_(refusals),
        members_(pool_.size()),
        highest_handle_(crowd.last_handle()),
        taken_{.clear = changes.clear} {
    for (const auto& [id, field] : crowd.fields()) {
      if (!changes.clear) fields_[id] = &field.spec();
    }
    if (changes.clear) return;
    library_ = minds.library();
    for (const auto& [id, side] : minds.perception().teams()) teams_.insert(id);
  }

  CrowdChanges take(const Box& bounds, std::size_t most_members) && {
    most_members_ = most_members;
    take_settings();
    take_list("set_fields", &CrowdChanges::set_fields,
              [&](const FieldSpec& field) { check(field, bounds); });
    take_list("set_trees", &CrowdChanges::set_trees, [&](const TreeSpec& tree) { check(tree); });
    take_list("set_teams", &CrowdChanges::set_teams,
              [&](const TeamSpec& team) { check(team, bounds); });
    take_list("remove", &CrowdChanges::remove, [&](const std::string& id) { check_removal(id); });
    take_list("set_agents", &CrowdChanges::set_agents, [&](const auto& agent) { check(agent); });
    take_list("set_bodies", &CrowdChanges::set_bodies, [&](const auto& body) { check(body); });
    take_list("set_goals", &CrowdChanges::set_goals, [&](const auto& change) { check(change); });
    take_list("place", &CrowdChanges::place, [&](const auto& placement) { check(placement); });
    take_list("remove_fields", &CrowdChanges::remove_fields,
              [&](const std::string& id) { check_field_removal(id); });
    take_list("remove_trees", &CrowdChanges::remove_trees,
              [&](const std::string& id) { check_tree_removal(id); });
    take_list("remove_teams", &CrowdChanges::remove_teams, [&](const std::string& id) {
      if (teams_.erase(id) == 0) throw NotFound(fmt::format("no team '{:.200}' has been set", id));
    });
    return std::move(taken_);
  }

 private:
  enum class Sort { kNone, kAgent, kBody };

  static std::string id_of(const std::string& id) { return id; }
  static std::string id_of(const Placement& /*placement*/) { return {}; }
  static std::string id_of(const auto& item) { return item.id; }

  template <typename Item, typename Check>
  void take_list(std::string_view field, std::vector<Item> CrowdChanges::*list,
                 const Check& check_item) {
    const std::vector<Item>& items = changes_.*list;
    for (std::size_t i = 0; i < items.size(); ++i) {
      refusals_.attempt(field, i, id_of(items[i]), [&] {
        check_item(items[i]);
        (taken_.*list).push_back(items[i]);
      });
    }
  }

  void take_settings() {
    refusals_.attempt([&] {
      const double rate = changes_.settings.value_or(CrowdSettings()).steps_per_second;
      if (rate != 0) must::be_within(rate, 1, 240, "settings.steps_per_second");
      taken_.settings = changes_.settings;
    });
  }

  /// What an id names after the changes accepted so far.
  [[nodiscard]] Sort sort_of(const std::string& id) const {
    if (const auto found = named_.find(id); found != named_.end()) return found->second;
    const auto slot = pool_.slot_of(pool_.handle_of(id));
    if (!slot) return Sort::kNone;
    return *slot < pool_.agents().size() ? Sort::kAgent : Sort::kBody;
  }

  [[nodiscard]] bool in_use(Handle handle) const {
    return chosen_.contains(handle) || (pool_.slot_of(handle) && !freed_.contains(handle));
  }

  void check_once(const std::string& id, std::string_view field) const {
    if (!named_.contains(id)) return;
    throw InvalidInput(field, fmt::format("'{}' appears more than once", id));
  }

  template <typename Item>
  static void check_once(const Item& item, const std::vector<Item>& taken) {
    if (std::ranges::find(taken, item.id, &Item::id) == taken.end()) return;
    throw InvalidInput("id", fmt::format("'{}' appears more than once", item.id));
  }

  void check(const TreeSpec& tree) {
    validate(tree);
    check_once(tree, taken_.set_trees);
    TreeLibrary after = library_;
    after.set(tree);
    must::be_few(after.count_set(), limits::kTrees, "", "trees");
    validate_subtrees(after, tree.id);
    library_ = std::move(after);
  }

  void check(const TeamSpec& team, const Box& bounds) {
    validate(team, bounds);
    check_once(team, taken_.set_teams);
    if (!teams_.contains(team.id)) must::be_few(teams_.size() + 1, limits::kTeams, "", "teams");
    teams_.insert(team.id);
  }

  void check(const FieldSpec& field, const Box& bounds) {
    validate(field, bounds);
    check_once(field, taken_.set_fields);
    if (!fields_.contains(field.id))
      must::be_few(fields_.size() + 1, limits::kFields, "", "fields");
    std::unordered_set<std::string_view> leaving(changes_.remove.begin(), changes_.remove.end());
    for (const AgentSpec& agent : changes_.set_agents) leaving.insert(agent.id);
    for (const Agent& agent : pool_.agents()) {
      if (follows(*agent.spec, field.id) && !leaving.contains(agent.spec->id)) {
        check_suits(field, *agent.spec, "");
      }
    }
    fields_[field.id] = &field;
  }

  void check_removal(const std::string& id) {
    check_once(id, "");
    if (sort_of(id) == Sort::kNone) throw NotFound(fmt::format("no agent or body '{:.200}'", id));
    named_[id] = Sort::kNone;
    freed_.insert(pool_.handle_of(id));
    --members_;
  }

  /// Checks the id, the handle and the member count, and accepts the member. Call it last.
  void admit(const std::string& id, Handle handle, Sort sort) {
    check_once(id, "id");
    const Handle own = pool_.handle_of(id);
    if (handle != 0 && handle != own) {
      if (in_use(handle)) throw InvalidInput("handle", fmt::format("{} is taken", handle));
    }
    if (own == 0) must::be_few(members_ + 1, most_members_, "", "agents and bodies");
    // New handles count up from the highest handle ever used.
    const std::uint64_t new_handles = new_handles_ + (own == 0 && handle == 0 ? 1 : 0);
    if (std::max(highest_handle_, handle) + new_handles > std::numeric_limits<Handle>::max()) {
      throw LimitExceeded("handle", "none is left above the highest of this epoch, so choose one");
    }
    new_handles_ = new_handles;
    highest_handle_ = std::max(highest_handle_, handle);
    if (own == 0) ++members_;
    if (handle != 0 && handle != own) {
      freed_.insert(own);
      chosen_.insert(handle);
    }
    named_[id] = sort;
  }

  void check(const AgentSpec& agent) {
    validate(agent);
    if (!agent.position && sort_of(agent.id) != Sort::kAgent) {
      throw InvalidInput("position", "is required for a new agent");
    }
    must::each(agent.steering, "steering", [&](const Steering& steering) {
      const auto* follow = std::get_if<steer::FollowField>(&steering.behaviour);
      if (follow == nullptr) return;
      const auto field = fields_.find(follow->field_id);
      if (field == fields_.end()) {
        throw NotFound("follow_field", fmt::format("no field '{}'", follow->field_id));
      }
      check_suits(*field->second, agent, "follow_field");
    });
    if (!agent.tree.empty() && library_.find(agent.tree) == nullptr) {
      throw NotFound("tree", fmt::format("no tree '{}'", agent.tree));
    }
    admit(agent.id, agent.handle, Sort::kAgent);
  }

  void check(const BodySpec& body) {
    validate(body);
    admit(body.id, body.handle, Sort::kBody);
  }

  void check(const GoalChange& change) const {
    if (change.goal) must::be_point(*change.goal, "goal.");
    if (sort_of(change.id) == Sort::kAgent) return;
    throw NotFound("id", fmt::format("no agent '{:.200}'", change.id));
  }

  void check(const Placement& placement) const {
    validate(placement);
    if (in_use(placement.handle)) return;
    throw NotFound("handle", fmt::format("no agent or body has {}", placement.handle));
  }

  void check_field_removal(const std::string& id) {
    if (!fields_.contains(id)) throw NotFound(fmt::format("no field '{:.200}'", id));
    visit_agents([&](const AgentSpec& agent) {
      if (!follows(agent, id)) return;
      throw InvalidInput(fmt::format("agent '{}' still follows '{}'", agent.id, id));
    });
    fields_.erase(id);
  }

  void check_tree_removal(const std::string& id) {
    if (!library_.has_set(id)) throw NotFound(fmt::format("no tree '{:.200}' has been set", id));
    TreeLibrary after = library_;
    after.remove(id);
    visit_agents([&](const AgentSpec& agent) {
      if (agent.tree != id || TreeLibrary::is_built_in(id)) return;
      throw InvalidInput(fmt::format("'{}' still leads agent '{}'", id, agent.id));
    });
    validate_subtrees(after, "");
    library_ = std::move(after);
  }

  /// Visits the agents as they are after the changes accepted so far.
  template <typename Visit>
  void visit_agents(const Visit& visit) const {
    for (const AgentSpec& agent : taken_.set_agents) visit(agent);
    for (const Agent& agent : pool_.agents()) {
      if (!named_.contains(agent.spec->id)) visit(*agent.spec);
    }
  }

  const CrowdChanges& changes_;
  const AgentPool no_one_;
  const AgentPool& pool_;
  Refusals refusals_;
  std::size_t members_;
  std::size_t most_members_ = 0;
  Handle highest_handle_;
  std::uint64_t new_handles_ = 0;
  std::unordered_map<std::string_view, const FieldSpec*> fields_;
  std::unordered_map<std::string_view, Sort> named_;  ///< The ids set or removed so far.
  TreeLibrary library_;
  std::unordered_set<std::string_view> teams_;
  std::unordered_set<Handle> chosen_, freed_;
  CrowdChanges taken_;
};

}  // namespace

CrowdChanges acceptable(const CrowdChanges& changes, const Crowd& crowd, const Minds& minds,
                        const Box& bounds, std::size_t most_members, Refusals refusals) {
  return CrowdEdit(changes, crowd, minds, refusals).take(bounds, most_members);
}

}  // namespace skulk
