#pragma once

#include <atomic>
#include <list>
#include <map>
#include <string>

#include "server/registry/loaded_environments.hpp"
#include "server/store/periodic_task.hpp"

namespace skulk::service {

/// Background upkeep: stores observers and checkpoints, frees caches, expires or unloads idle
/// environments, and gives up environments that another replica wants or has taken.
class Housekeeper {
 public:
  /// `store` may be null. All three must outlive the housekeeper.
  Housekeeper(LoadedEnvironments& environments, MemoryBudget& memory, store::Store* store,
              double unload_seconds);
  /// Stores and closes every environment.
  ~Housekeeper();

 private:
  using Clock = LoadedEnvironment::Clock;

  void compact_levels();
  void write_behind();
  void store_checkpoints();
  void settle();
  void retire_idle();
  void expire_stored();
  void yield_to_replicas();
  /// Runs `work` with the environment held and frozen. A busy environment waits for the next round.
  void attend(const LoadedPtr& loaded,
              const std::function<void(const LoadedEnvironment::Freeze&)>& work);

  LoadedEnvironments& environments_;
  store::Store* store_;
  double unload_seconds_;
  /// When each stored environment that can expire was first seen unused, by sealed summary.
  std::map<std::string, Clock::time_point> unused_since_;
  /// When each environment that was unloaded in this round went idle, by id.
  std::map<std::string, Clock::time_point> unloaded_;
  std::atomic<bool> stopping_ = false;
  std::list<store::PeriodicTask> tasks_;
};

}  // namespace skulk::service
