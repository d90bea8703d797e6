#pragma once

#include <atomic>
#include <list>
#include <map>
#include <string>

#include "server/registry/loaded_environments.hpp"
#include "server/store/periodic_task.hpp"

namespace skulk::service {

/// Does for environments what no call asks for: it writes their observers and checkpoints behind,
/// lets idle ones go, and gives up those that another replica wants or has taken.
class Housekeeper {
 public:
  /// `store` may be null. It and `environments` must outlive the housekeeper.
  Housekeeper(LoadedEnvironments& environments, store::Store* store, double unload_seconds);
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
  /// Runs `work` with an environment held and frozen. One that is busy is left for the next round.
  void attend(const LoadedPtr& loaded,
              const std::function<void(const LoadedEnvironment::Freeze&)>& work);

  LoadedEnvironments& environments_;
  store::Store* store_;
  double unload_seconds_;
  /// Since when each head of an environment that expires has been seen unused, by its bytes.
  std::map<std::string, Clock::time_point> unused_since_;
  /// Of the environments that were unloaded in this round: since when each has been idle, by id.
  std::map<std::string, Clock::time_point> unloaded_;
  std::atomic<bool> stopping_ = false;
  std::list<store::PeriodicTask> tasks_;
};

}  // namespace skulk::service
