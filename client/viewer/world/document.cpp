#include "client/viewer/world/document.hpp"

#include <fmt/format.h>

#include <utility>

namespace skulk::viewer {

Document::Document(v1::Scenario scenario) : original_(std::move(scenario)) {
  if (!original_.has_environment()) return;
  auto& obstacles = *original_.mutable_environment()->mutable_obstacles();
  std::set<std::string> taken;
  for (const v1::Obstacle& obstacle : obstacles) taken.insert(obstacle.id());
  int number = 0;
  for (v1::Obstacle& obstacle : obstacles) {
    if (!obstacle.id().empty()) continue;
    while (taken.contains(obstacle.id())) obstacle.set_id(fmt::format("#{}", ++number));
    lent_ids_.insert(obstacle.id());
  }
}

void Document::add(Edit edit) {
  if (!edits_.empty() && edit.replaces(edits_.back())) edits_.pop_back();
  edits_.push_back(std::move(edit));
}

bool Document::undo() {
  if (edits_.empty()) return false;
  edits_.pop_back();
  return true;
}

v1::Scenario Document::edited() const {
  v1::Scenario scenario = original_;
  for (const Edit& edit : edits_) viewer::apply(edit, scenario);
  return scenario;
}

v1::Scenario Document::for_saving() const {
  v1::Scenario scenario = edited();
  for (v1::Obstacle& obstacle : *scenario.mutable_environment()->mutable_obstacles()) {
    if (lent_ids_.contains(obstacle.id())) obstacle.clear_id();
  }
  return scenario;
}

}  // namespace skulk::viewer
