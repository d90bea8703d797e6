#include "server/registry/loaded_environments.hpp"

#include <fmt/core.h>

#include "server/engine/core/wait.hpp"

namespace skulk::service {

LoadedEnvironments::Hold::Hold(LoadedEnvironments& environments, std::string id,
                               const CancelCheck& cancelled)
    : environments_(environments), id_(std::move(id)), held_(true) {
  std::unique_lock lock(environments_.mutex_);
  wait_until(environments_.released_, lock, cancelled,
             [&] { return !environments_.held_.contains(id_); });
  environments_.held_.insert(id_);
}

LoadedEnvironments::Hold::Hold(LoadedEnvironments& environments, std::string id,
                               std::try_to_lock_t /*tag*/)
    : environments_(environments), id_(std::move(id)) {
  const std::scoped_lock lock(environments_.mutex_);
  held_ = environments_.held_.insert(id_).second;
}

LoadedEnvironments::Hold::~Hold() {
  if (!held_) return;
  LoadedPtr closed;  // Destroyed after the unlock.
  const std::scoped_lock lock(environments_.mutex_);
  const auto place = environments_.places_.find(id_);
  if (place != environments_.places_.end() && !(place->second && place->second->open())) {
    closed = std::move(place->second);
    environments_.places_.erase(place);
  }
  environments_.held_.erase(id_);
  environments_.released_.notify_all();
}

void LoadedEnvironments::Hold::reserve() {
  const std::scoped_lock lock(environments_.mutex_);
  if (environments_.places_.size() >= environments_.limit_ &&
      !environments_.places_.contains(id_)) {
    throw LimitExceeded("environments",
                        fmt::format("{} are in memory, which is the limit", environments_.limit_));
  }
  environments_.places_.try_emplace(id_);
}

void LoadedEnvironments::Hold::put(LoadedPtr loaded) {
  const std::scoped_lock lock(environments_.mutex_);
  environments_.places_[id_].swap(loaded);
}

LoadedPtr LoadedEnvironments::find(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto place = places_.find(id);
  return place != places_.end() && place->second && place->second->open() ? place->second : nullptr;
}

std::vector<LoadedPtr> LoadedEnvironments::all() const {
  std::vector<LoadedPtr> open;
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, loaded] : places_) {
    if (loaded && loaded->open()) open.push_back(loaded);
  }
  return open;
}

std::set<std::string> LoadedEnvironments::ids() const {
  std::set<std::string> ids;
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, loaded] : places_) {
    if (!loaded || loaded->open()) ids.insert(id);
  }
  return ids;
}

std::size_t LoadedEnvironments::size() const {
  const std::scoped_lock lock(mutex_);
  return places_.size();
}

}  // namespace skulk::service
