#include "client/viewer/world/source.hpp"

#include <utility>

#include "client/session/connect.hpp"
#include "client/session/scenario_crowd.hpp"

namespace skulk::viewer {

Source::Source(SessionOptions options, v1::Scenario scenario) : options_(std::move(options)) {
  if (options_.environment_id.empty()) document_.emplace(std::move(scenario));
}

const sdk::Environment& Source::environment() {
  if (environment_) return *environment_;
  if (!document_) {
    return environment_.emplace(connect(options_).environment(options_.environment_id, 0));
  }
  session_.emplace(options_, document_->edited());
  if (has_crowd(session_->scenario())) {
    send_crowd(session_->environment(), crowd_of(session_->scenario()));
  }
  return environment_.emplace(session_->environment());
}

void Source::edit(Edit edit, const sdk::CallOptions& options) {
  viewer::apply(edit, environment(), options);
  if (document_ && edit.lasting) document_->add(std::move(edit));
}

void Source::restart() {
  if (document_) environment_.reset();
}

bool Source::undo() { return document_ && document_->undo(); }

v1::Scenario Source::scenario(const Scene& scene) const {
  if (document_) return document_->for_saving();
  const v1::CrowdChanges& crowd = scene.crowd->specs();
  v1::Scenario scenario;
  *scenario.mutable_environment() = *scene.level;
  scenario.mutable_observers()->Add(scene.guards->begin(), scene.guards->end());
  *scenario.mutable_fields() = crowd.set_fields();
  *scenario.mutable_trees() = crowd.set_trees();
  *scenario.mutable_teams() = crowd.set_teams();
  const auto place = [](auto& spec, const CrowdMember& member) {
    spec.clear_handle();
    *spec.mutable_position() = to_message(member.position);
  };
  for (const CrowdMember& member : scene.crowd->members()) {
    if (member.agent != nullptr) place(*scenario.add_agents() = *member.agent, member);
    if (member.body != nullptr) place(*scenario.add_bodies() = *member.body, member);
  }
  return scenario;
}

}  // namespace skulk::viewer
