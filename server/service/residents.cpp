#include "server/service/residents.hpp"

#include <fmt/core.h>

#include "server/engine/core/wait.hpp"

namespace skulk::service {

Residents::Hold::Hold(Residents& residents, std::string id, const CancelCheck& cancelled)
    : residents_(residents), id_(std::move(id)), held_(true) {
  std::unique_lock lock(residents_.mutex_);
  wait_until(residents_.released_, lock, cancelled,
             [&] { return !residents_.held_.contains(id_); });
  residents_.held_.insert(id_);
}

Residents::Hold::Hold(Residents& residents, std::string id, std::try_to_lock_t /*tag*/)
    : residents_(residents), id_(std::move(id)) {
  const std::scoped_lock lock(residents_.mutex_);
  held_ = residents_.held_.insert(id_).second;
}

Residents::Hold::~Hold() {
  if (!held_) return;
  ResidentPtr closed;  // Freed after the lock is.
  const std::scoped_lock lock(residents_.mutex_);
  const auto place = residents_.places_.find(id_);
  if (place != residents_.places_.end() && !(place->second && place->second->open())) {
    closed = std::move(place->second);
    residents_.places_.erase(place);
  }
  residents_.held_.erase(id_);
  residents_.released_.notify_all();
}

void Residents::Hold::reserve() {
  const std::scoped_lock lock(residents_.mutex_);
  if (residents_.places_.size() >= residents_.limit_ && !residents_.places_.contains(id_)) {
    throw LimitExceeded(
        fmt::format("environments: {} are in memory, which is the limit", residents_.limit_));
  }
  residents_.places_.try_emplace(id_);
}

void Residents::Hold::put(ResidentPtr resident) {
  const std::scoped_lock lock(residents_.mutex_);
  residents_.places_[id_].swap(resident);
}

ResidentPtr Residents::find(const std::string& id) const {
  const std::scoped_lock lock(mutex_);
  const auto place = places_.find(id);
  return place != places_.end() && place->second && place->second->open() ? place->second : nullptr;
}

std::vector<ResidentPtr> Residents::all() const {
  std::vector<ResidentPtr> open;
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, resident] : places_) {
    if (resident && resident->open()) open.push_back(resident);
  }
  return open;
}

std::size_t Residents::size() const {
  const std::scoped_lock lock(mutex_);
  return places_.size();
}

}  // namespace skulk::service
