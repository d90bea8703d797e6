#include "server/engine/world/world.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "server/engine/world/validate.hpp"

namespace skulk {

World::World(std::shared_ptr<Renderer> renderer) : renderer_(std::move(renderer)) {}

std::shared_ptr<Environment> World::create(const std::string& id, LevelSpec spec, Features features,
                                           const std::vector<Observer>& observers,
                                           std::optional<GeoOrigin> geo_origin,
                                           const CancelCheck& cancelled) {
  validate_environment_id(id);
  const auto taken = [&] { return AlreadyExists(fmt::format("id: '{}' already exists", id)); };
  std::unique_lock lock(mutex_);
  if (environments_.contains(id)) throw taken();
  const std::uint64_t epoch = next_epoch();
  lock.unlock();

  auto environment =
      std::make_shared<Environment>(id, epoch, level_for(std::move(spec), cancelled), observers,
                                    renderer_, std::move(features), geo_origin, cancelled);
  throw_if_cancelled(cancelled);
  lock.lock();
  if (!environments_.emplace(id, environment).second) throw taken();
  return environment;
}

std::shared_ptr<Environment> World::find(const std::string& id, std::uint64_t epoch) const {
  const std::scoped_lock lock(mutex_);
  return find_locked(id, epoch);
}

std::vector<std::shared_ptr<Environment>> World::list() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<Environment>> all;
  all.reserve(environments_.size());
  for (const auto& [id, environment] : environments_) all.push_back(environment);
  return all;
}

Revision World::remove(const std::string& id, std::uint64_t epoch) {
  std::shared_ptr<Environment> environment;  // Freed after the lock is.
  const std::scoped_lock lock(mutex_);
  environment = find_locked(id, epoch);
  environments_.erase(id);
  return environment->snapshot()->revision();
}

std::shared_ptr<const Level> World::level_for(LevelSpec spec, const CancelCheck& cancelled) const {
  for (const auto& environment : list()) {
    const SnapshotPtr snapshot = environment->snapshot();
    if (snapshot->level().spec() == spec) return snapshot->shared_level();
  }
  return std::make_shared<const Level>(std::move(spec), cancelled);
}

std::shared_ptr<Environment> World::find_locked(const std::string& id, std::uint64_t epoch) const {
  const auto found = environments_.find(id);
  if (found == environments_.end()) {
    throw NotFound(fmt::format("environment_id: no environment '{:.80}'", id));
  }
  if (epoch != 0 && epoch != found->second->epoch()) {
    throw StaleEpoch(fmt::format("epoch: '{}' is now in epoch {}, not {}; send its state again", id,
                                 found->second->epoch(), epoch));
  }
  return found->second;
}

// Microseconds of the wall clock, so that epochs also grow from one run of a server to the next.
std::uint64_t World::next_epoch() {
  const auto now = std::chrono::duration_cast<std::chrono::microseconds>(
      std::chrono::system_clock::now().time_since_epoch());
  return last_epoch_ = std::max<std::uint64_t>(last_epoch_ + 1, now.count());
}

}  // namespace skulk
