#include "server/registry/housekeeper.hpp"

#include <spdlog/spdlog.h>

#include "server/gate/memory.hpp"

namespace skulk::service {
namespace {

using namespace std::chrono_literals;

/// How long a shared store remembers that an ephemeral environment was lost, not deleted.
constexpr double kLostSeconds = 3600;

/// A timeout for waiting on a busy environment.
CancelCheck after(std::chrono::milliseconds patience) {
  using Clock = LoadedEnvironment::Clock;
  return [end = Clock::now() + patience] { return Clock::now() > end; };
}

/// Visits each environment that is not busy, and then rethrows the first failure.
template <typename Visit>
void for_each_loaded(const std::vector<LoadedPtr>& environments, const Visit& visit) {
  std::exception_ptr failure;
  for (const LoadedPtr& loaded : environments) {
    try {
      visit(loaded);
    } catch (const Cancelled&) {
      continue;
    } catch (const Error&) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace

Housekeeper::Housekeeper(LoadedEnvironments& environments, MemoryBudget& memory,
                         store::Store* store, double unload_seconds)
    : environments_(environments), store_(store), unload_seconds_(unload_seconds) {
  tasks_.emplace_back("let idle environments go", 250ms, [this] {
    retire_idle();
    if (store_ != nullptr) expire_stored();
  });
  tasks_.emplace_back("free caches", 50ms, [&memory] { memory.relieve(); });
  tasks_.emplace_back("give back freed memory", 10s, gate::trim_heaps);
  tasks_.emplace_back("compact edited levels", 100ms, [this] { compact_levels(); });
  if (store_ == nullptr) return;
  tasks_.emplace_back("store observers", 250ms, [this] { write_behind(); });
  tasks_.emplace_back("store checkpoints", 250ms, [this] { store_checkpoints(); });
  tasks_.emplace_back("settle observers", 1s, [this] { settle(); });
  if (!store_->shared()) return;
  tasks_.emplace_back("hand over environments", 100ms, [this] { yield_to_replicas(); });
}

Housekeeper::~Housekeeper() {
  stopping_ = true;
  tasks_.clear();
  if (store_ != nullptr) {
    store::Attempts attempts("store the last changes");
    attempts.make([&] { write_behind(); });  // One batch first, in case time runs out below.
    attempts.make([&] {
      for_each_loaded(environments_.all(), [&](const LoadedPtr& loaded) {
        if (loaded->durability() == v1::DURABILITY_EPHEMERAL || !loaded->lease()->holds()) return;
        loaded->hand_over(loaded->freeze(after(1s)), store::Transaction::kAsyncWrite);
      });
    });
    attempts.make([&] { store_->flush(); });
  }
  for (const LoadedPtr& loaded : environments_.all()) loaded->abandon();
}

void Housekeeper::compact_levels() {
  for_each_loaded(environments_.all(), [&](const LoadedPtr& loaded) {
    loaded->snapshot()->level().compacted([&] { return stopping_.load(); });
  });
}

void Housekeeper::write_behind() {
  std::map<std::string, store::MarkedObservers> unstored;
  std::vector<std::pair<LoadedPtr, LoadedEnvironment::Stored>> written;
  std::vector<std::pair<LoadedPtr, std::uint64_t>> sequences;
  for (const LoadedPtr& loaded : environments_.all()) {
    sequences.emplace_back(loaded, loaded->sequence());
    LoadedEnvironment::Stored then;
    if (auto observers = loaded->unstored_observers(&then)) {
      unstored.emplace(loaded->id(), std::move(*observers));
      written.emplace_back(loaded, then);
    }
  }
  store_->write_behind(unstored);
  for (const auto& [loaded, stored] : written) loaded->stored_observers(stored);
  for (const auto& [loaded, sequence] : sequences) loaded->note_observers_stored(sequence);
}

void Housekeeper::store_checkpoints() {
  for_each_loaded(environments_.all(), [&](const LoadedPtr& loaded) {
    if (!loaded->checkpoint_due() || !loaded->lease()->holds()) return;
    const LoadedEnvironments::Hold hold(environments_, loaded->id(), std::try_to_lock);
    if (hold && loaded->open()) loaded->store_checkpoint(after(1s));
  });
}

void Housekeeper::settle() {
  for_each_loaded(environments_.all(), [&](const LoadedPtr& loaded) {
    if (!loaded->ready_to_settle()) return;
    const LoadedEnvironment::Lock lock = loaded->try_lock();
    if (lock && loaded->ready_to_settle()) loaded->settle();
  });
}

void Housekeeper::retire_idle() {
  for_each_loaded(environments_.all(), [&](const LoadedPtr& loaded) {
    const double expiry = loaded->identity().retention.idle_seconds();
    // Time with a lapsed lease is not idle time, since no call can use the environment.
    if (!loaded->lease()->holds()) loaded->touch();
    const auto expired = [&] { return expiry > 0 && loaded->idle_seconds() >= expiry; };
    // Unloading would stop a crowd that the server steps.
    const auto unused = [&] {
      return unload_seconds_ > 0 && loaded->idle_seconds() >= unload_seconds_ &&
             loaded->durability() != v1::DURABILITY_EPHEMERAL && !loaded->crowd().paced();
    };
    if (!expired() && !unused()) return;
    attend(loaded, [&](const LoadedEnvironment::Freeze& frozen) {
      if (expired()) {
        loaded->destroy();
        spdlog::info("environment {:?} has expired", loaded->id());
      } else if (unused()) {
        if (!loaded->settled()) loaded->settle();
        loaded->hand_over(frozen, store::Transaction::kWrite);
        const std::chrono::duration<double> idle(loaded->idle_seconds());
        unloaded_[loaded->id()] = Clock::now() - std::chrono::round<Clock::duration>(idle);
        spdlog::info("unloaded environment {:?}", loaded->id());
      }
    });
  });
}

void Housekeeper::expire_stored() {
  const std::vector<store::Head> heads = store_->expiring_heads();  // First, since it may throw.
  std::map<std::string, Clock::time_point> known = std::exchange(unused_since_, {});
  std::map<std::string, Clock::time_point> unloaded = std::exchange(unloaded_, {});
  const Clock::time_point now = Clock::now();
  for (const store::Head& head : heads) {
    const std::string& id = head.summary.id();
    if (environments_.find(id)) continue;
    const Clock::time_point first_seen = unloaded.try_emplace(id, now).first->second;
    const Clock::time_point since =
        known.try_emplace(head.sealed_summary, first_seen).first->second;
    unused_since_[head.sealed_summary] = since;
    const double expiry = head.whole ? head.summary.retention().idle_seconds() : kLostSeconds;
    if (expiry <= 0 || std::chrono::duration<double>(now - since).count() < expiry) continue;
    const LoadedEnvironments::Hold hold(environments_, id, std::try_to_lock);
    if (hold && !hold.loaded() && store_->expire(head)) {
      spdlog::info("environment {:?} has expired", id);
    }
  }
}

void Housekeeper::yield_to_replicas() {
  // List the environments before the rows, so that a missing row means a lost environment.
  const std::vector<LoadedPtr> environments = environments_.all();
  const store::LeasePtr lease = store_->lease();
  std::map<std::string, bool> wanted = store_->owned_by(*lease);
  for_each_loaded(environments, [&](const LoadedPtr& loaded) {
    const auto row = wanted.extract(loaded->id());
    if (loaded->lease() != lease || row.empty()) {
      const LoadedEnvironments::Hold hold(environments_, loaded->id(), std::try_to_lock);
      if (!hold || !loaded->open()) return;
      // An ephemeral environment's row is written asynchronously, so a store crash can lose it.
      if (loaded->lease() == lease && !loaded->durable() && loaded->enrol()) return;
      loaded->abandon();
      spdlog::warn("lost environment {:?}", loaded->id());
    } else if (row.mapped()) {
      attend(loaded, [&](const LoadedEnvironment::Freeze& frozen) {
        loaded->hand_over(frozen, store::Transaction::kWrite);
        spdlog::info("handed environment {:?} to another replica", loaded->id());
      });
    }
  });
  // The remaining rows belong to a failed load or hand-over, or to a build in progress.
  for (const auto& row : wanted) {
    const LoadedEnvironments::Hold hold(environments_, row.first, std::try_to_lock);
    if (hold && !hold.loaded()) store_->release(*lease, row.first);
  }
}

void Housekeeper::attend(const LoadedPtr& loaded,
                         const std::function<void(const LoadedEnvironment::Freeze&)>& work) {
  const LoadedEnvironments::Hold hold(environments_, loaded->id(), std::try_to_lock);
  if (hold && loaded->open()) work(loaded->freeze(after(250ms)));
}

}  // namespace skulk::service
