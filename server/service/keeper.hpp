#pragma once

#include <list>
#include <map>
#include <string>

#include "server/service/residents.hpp"
#include "server/store/chore.hpp"

namespace skulk::service {

/// Does for environments what no call asks for: it writes their observers behind, lets idle ones
/// go, and gives up those that another replica wants or has taken.
class Keeper {
 public:
  /// `store` may be null. It and `residents` must outlive the keeper.
  Keeper(Residents& residents, store::Store* store, double unload_seconds);
  /// Stores the last observers, and closes every environment.
  ~Keeper();

 private:
  using Clock = Resident::Clock;

  void write_behind();
  void settle();
  void retire_idle();
  void expire_stored();
  void yield_to_replicas();
  /// Runs `work` with the resident held and locked. If it is busy, that is left for the next round.
  void attend(const ResidentPtr& resident, const std::function<void()>& work);

  Residents& residents_;
  store::Store* store_;
  double unload_seconds_;
  /// Since when each head of an environment that expires has been seen unused, by its bytes.
  std::map<std::string, Clock::time_point> unused_since_;
  std::list<store::Chore> chores_;
};

}  // namespace skulk::service
