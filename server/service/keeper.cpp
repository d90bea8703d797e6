#include "server/service/keeper.hpp"

#include <spdlog/spdlog.h>

namespace skulk::service {
namespace {

using namespace std::chrono_literals;

/// For how long a client can learn that its ephemeral environment was lost, and not deleted.
constexpr double kLostSeconds = 3600;

bool has_crowd(const Resident& resident) {
  const LiveCrowd* crowd = resident.crowd_if_made();
  return crowd != nullptr && !crowd->vacant();
}

/// Visits all, and then throws the first failure.
template <typename Visit>
void for_each_resident(const std::vector<ResidentPtr>& residents, const Visit& visit) {
  std::exception_ptr failure;
  for (const ResidentPtr& resident : residents) {
    try {
      visit(resident);
    } catch (const Error&) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

Keeper::Keeper(Residents& residents, store::Store* store, double unload_seconds)
    : residents_(residents), store_(store), unload_seconds_(unload_seconds) {
  chores_.emplace_back("let idle environments go", 250ms, [this] {
    retire_idle();
    if (store_ != nullptr) expire_stored();
  });
  if (store_ == nullptr) return;
  chores_.emplace_back("store observers", 250ms, [this] { write_behind(); });
  chores_.emplace_back("settle observers", 1s, [this] { settle(); });
  if (!store_->shared()) return;
  chores_.emplace_back("hand over environments", 100ms, [this] { yield_to_replicas(); });
}

Keeper::~Keeper() {
  chores_.clear();
  try {
    if (store_ != nullptr) write_behind();  // All at once, in case time runs out on the rest.
    for (const ResidentPtr& resident : residents_.all()) {
      const Resident::Lock lock = resident->try_lock();
      if (lock && !resident->settled() && resident->lease()->holds()) resident->hand_over();
    }
  } catch (const Error& error) {
    spdlog::error("cannot store the last observers: {:?}", error.what());
  }
  for (const ResidentPtr& resident : residents_.all()) resident->abandon();
}

void Keeper::write_behind() {
  std::map<std::string, store::MarkedObservers> unstored;
  std::vector<std::pair<ResidentPtr, Resident::Stored>> written;
  for (const ResidentPtr& resident : residents_.all()) {
    Resident::Stored then;
    if (auto observers = resident->unstored_observers(&then)) {
      unstored.emplace(resident->id(), std::move(*observers));
      written.emplace_back(resident, then);
    }
  }
  store_->write_behind(unstored);
  for (const auto& [resident, stored] : written) resident->stored_observers(stored);
}

void Keeper::settle() {
  for_each_resident(residents_.all(), [&](const ResidentPtr& resident) {
    if (!resident->ready_to_settle()) return;
    const Resident::Lock lock = resident->try_lock();
    if (lock && resident->ready_to_settle()) resident->settle();
  });
}

void Keeper::retire_idle() {
  for_each_resident(residents_.all(), [&](const ResidentPtr& resident) {
    const double expiry = resident->charter().retention.idle_seconds();
    const double limit = expiry > 0 ? expiry : resident->durable() ? unload_seconds_ : 0;
    // No call can use it while the lease has lapsed.
    if (!resident->lease()->holds()) resident->touch();
    // A crowd is only in memory, so to unload it would lose it.
    const auto due = [&] {
      return resident->idle_seconds() >= limit && (expiry > 0 || !has_crowd(*resident));
    };
    if (limit <= 0 || !due()) return;
    attend(resident, [&] {
      if (!due()) return;
      if (expiry > 0) {
        resident->destroy();
        spdlog::info("environment {:?} has expired", resident->id());
      } else {
        if (!resident->settled()) resident->settle();
        if (!due()) return;  // A crowd does not wait for the store, so one may have come meanwhile.
        resident->hand_over();
        spdlog::info("unloaded environment {:?}", resident->id());
      }
    });
  });
}

void Keeper::expire_stored() {
  std::map<std::string, Clock::time_point> known = std::exchange(unused_since_, {});
  const Clock::time_point now = Clock::now();
  for (const store::Head& head : store_->expiring_heads()) {
    const std::string& id = head.summary.id();
    if (residents_.find(id)) continue;
    const Clock::time_point since = known.try_emplace(head.sealed_summary, now).first->second;
    unused_since_[head.sealed_summary] = since;
    const double expiry = head.whole ? head.summary.retention().idle_seconds() : kLostSeconds;
    if (expiry <= 0 || std::chrono::duration<double>(now - since).count() < expiry) continue;
    const Residents::Hold hold(residents_, id, std::try_to_lock);
    if (hold && !hold.resident() && store_->expire(head)) {
      spdlog::info("environment {:?} has expired", id);
    }
  }
}

void Keeper::yield_to_replicas() {
  // In this order, so that each of these residents has its row among the owned, unless it lost it.
  const std::vector<ResidentPtr> residents = residents_.all();
  const store::LeasePtr lease = store_->lease();
  std::map<std::string, bool> wanted = store_->owned_by(*lease);
  for_each_resident(residents, [&](const ResidentPtr& resident) {
    const auto row = wanted.extract(resident->id());
    if (resident->lease() != lease || row.empty()) {
      const Residents::Hold hold(residents_, resident->id(), std::try_to_lock);
      if (!hold || !resident->open()) return;
      // The row of an ephemeral one did not wait for the disk, so a crash of the store can undo it.
      if (resident->lease() == lease && !resident->durable() && resident->enrol()) return;
      resident->abandon();
      spdlog::warn("lost environment {:?}", resident->id());
    } else if (row.mapped()) {
      attend(resident, [&] {
        resident->hand_over();
        spdlog::info("handed environment {:?} to another replica", resident->id());
      });
    }
  });
  // What is left was claimed by a load or a hand-over that failed, or is being built.
  for (const auto& row : wanted) {
    const Residents::Hold hold(residents_, row.first, std::try_to_lock);
    if (hold && !hold.resident()) store_->release(*lease, row.first);
  }
}

void Keeper::attend(const ResidentPtr& resident, const std::function<void()>& work) {
  const Residents::Hold hold(residents_, resident->id(), std::try_to_lock);
  if (!hold) return;
  if (const Resident::Lock lock = resident->try_lock()) work();
}

}  // namespace skulk::service
