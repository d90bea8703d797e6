#pragma once

#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "server/gate/status.hpp"
#include "server/registry/builder.hpp"
#include "server/registry/housekeeper.hpp"
#include "server/registry/loaded_environments.hpp"
#include "skulk/v1/save.pb.h"

namespace skulk::service {

/// Every environment of a server, in memory or in its store. Thread-safe: building or loading one
/// environment blocks no other. An `epoch` of 0 matches any epoch, and a mismatch throws
/// StaleEpoch. Calls also throw what the store does.
class Registry {
 public:
  /// Throws as opening the store does.
  Registry(std::shared_ptr<Renderer> renderer, const Limits& limits, const StoreOptions& options,
           SharesOf shares_of = {});

  /// `opened` is called with each new or loaded environment, before any call can use it.
  void on_open(std::function<void(const LoadedPtr&)> opened) { opened_ = std::move(opened); }

  /// These throw AlreadyExists, and as Builder::build does.
  LoadedPtr create(const v1::CreateEnvironmentRequest& request, const CancelCheck& cancelled);
  LoadedPtr clone(const v1::CloneEnvironmentRequest& request, const CancelCheck& cancelled);
  /// `request` holds the data of all parts of the stream.
  LoadedPtr load_saved(const v1::LoadEnvironmentRequest& request, const CancelCheck& cancelled);

  /// Call after each completed write.
  void finish_write(LoadedEnvironment& loaded, const CancelCheck& cancelled,
                    v1::WriteStatus* status);

  /// Finds an environment for one call or frame, with every change that any replica has
  /// acknowledged so far. With an epoch of 0, loads the environment if needed. Throws NotFound.
  [[nodiscard]] LoadedPtr find(const std::string& id, std::uint64_t epoch,
                               const CancelCheck& cancelled);

  /// In order of id. Loads no environment.
  [[nodiscard]] std::vector<v1::EnvironmentSummary> list();

  /// Returns the environment's last revision. Throws NotFound.
  v1::Revision remove(const std::string& id, std::uint64_t epoch, const CancelCheck& cancelled);

  /// Stores the last changes and lets go of the store's environments. Call it once the calls have
  /// ended, or there is no time left to wait for them.
  void close();

  [[nodiscard]] Quota& quota() { return quota_; }
  /// Whether this server is a replica with a shared store.
  [[nodiscard]] bool shared() const { return store_ && store_->shared(); }
  /// Does not wait for the store.
  [[nodiscard]] gate::RegistryStatus registry_status() const;
  /// The number of agents and bodies in all crowds. Waits for no crowd's lock.
  [[nodiscard]] std::size_t agent_count() const;

 private:
  using Make = std::function<std::unique_ptr<World>()>;

  LoadedPtr add(const std::string& id, std::string_view id_field,
                LoadedEnvironment::Identity identity, const Make& make,
                const CancelCheck& cancelled, std::optional<store::Checkpoint> origin = {});
  /// Counts one more checkpointed environment. Throws LimitExceeded.
  void admit_checkpointed();
  /// Null if the environment is not in the store, or is lost.
  LoadedPtr load(LoadedEnvironments::Hold& hold, const CancelCheck& cancelled);
  std::unique_ptr<World> restore(const std::string& id, const store::Contents& contents,
                                 std::uint64_t level_change, const CancelCheck& cancelled);
  std::unique_ptr<World> copy_from_store(const std::string& id, const std::string& source_id,
                                         const CancelCheck& cancelled);
  [[nodiscard]] LoadedEnvironment::Identity identity_of(v1::Retention retention,
                                                        v1::Durability usual,
                                                        const std::string& request_id) const;
  [[nodiscard]] std::optional<store::Head> head_of(const std::string& id);
  [[nodiscard]] store::LeasePtr lease() const;
  /// Throws NotFound or StaleEpoch for an environment that is not in memory.
  [[noreturn]] void refuse_absent(const std::string& id, std::uint64_t epoch);

  std::unique_ptr<store::Store> store_;
  MemoryBudget memory_;
  LoadedEnvironments environments_;
  Shares shares_;
  Quota quota_;
  Builder builder_;
  std::mutex borrowed_mutex_;
  /// Keeps the levels of the latest clones from the store in the cache, newest first.
  std::list<std::shared_ptr<const Level>> borrowed_levels_;
  std::mutex checkpointed_mutex_;
  std::size_t checkpointed_ = 0;  ///< The last count, plus those made since.
  LoadedEnvironment::Clock::time_point counted_at_;
  std::function<void(const LoadedPtr&)> opened_;
  std::optional<Housekeeper> housekeeper_;
};

}  // namespace skulk::service
