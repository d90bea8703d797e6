#include "client/session/scenario_crowd.hpp"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <string_view>
#include <unordered_set>
#include <utility>

#include "client/session/warnings.hpp"

namespace skulk {

bool has_crowd(const v1::Scenario& scenario) {
  return scenario.agents_size() + scenario.bodies_size() + scenario.fields_size() +
             scenario.trees_size() + scenario.teams_size() >
         0;
}

bool is_observer(const v1::Agent& agent) { return agent.has_eyes() && !agent.eyes().covert(); }

v1::CrowdChanges crowd_of(const v1::Scenario& scenario) {
  v1::CrowdChanges crowd;
  crowd.set_clear(true);
  *crowd.mutable_set_fields() = scenario.fields();
  *crowd.mutable_set_trees() = scenario.trees();
  *crowd.mutable_set_teams() = scenario.teams();
  *crowd.mutable_set_agents() = scenario.agents();
  *crowd.mutable_set_bodies() = scenario.bodies();
  return crowd;
}

v1::UpdateCrowdResponse send_crowd(const sdk::Environment& environment, v1::CrowdChanges crowd) {
  try {
    v1::UpdateCrowdResponse reply = environment.update_crowd(std::move(crowd));
    warn_of(reply.warnings());
    return reply;
  } catch (const sdk::Error& error) {
    if (error.field().empty()) throw;
    std::string_view field = error.field();
    for (const std::string_view prefix : {"changes.", "set_"}) {
      if (field.starts_with(prefix)) field.remove_prefix(prefix.size());
    }
    throw sdk::Error::at(std::string(field), error.reason(), error.code());
  }
}

std::optional<std::string> unknown_steering_target(const v1::Scenario& scenario) {
  std::unordered_set<std::string_view> ids;
  for (const v1::Agent& agent : scenario.agents()) ids.insert(agent.id());
  for (const v1::Body& body : scenario.bodies()) ids.insert(body.id());

  const auto* const behaviours = v1::Steering::descriptor()->FindOneofByName("behaviour");
  const google::protobuf::Reflection& fields = *v1::Steering::GetReflection();
  for (int a = 0; a < scenario.agents_size(); ++a) {
    for (int s = 0; s < scenario.agents(a).steering_size(); ++s) {
      const v1::Steering& steering = scenario.agents(a).steering(s);
      const auto* const chosen = fields.GetOneofFieldDescriptor(steering, behaviours);
      if (chosen == nullptr || chosen->message_type() != v1::Aim::descriptor()) continue;
      const auto& aim = dynamic_cast<const v1::Aim&>(fields.GetMessage(steering, chosen));
      if (!aim.has_id() || ids.contains(aim.id())) continue;
      return fmt::format("agents[{}].steering[{}].{}.id: no agent or body is named {:?}", a, s,
                         chosen->name(), aim.id());
    }
  }
  return std::nullopt;
}

void warn_of_unknown_steering_target(const v1::Scenario& scenario) {
  if (const std::optional<std::string> fault = unknown_steering_target(scenario))
    spdlog::warn("{}", *fault);
}

}  // namespace skulk
