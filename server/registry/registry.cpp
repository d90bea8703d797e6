#include "server/registry/registry.hpp"

#include <spdlog/spdlog.h>

#include <map>
#include <random>

#include "server/api/convert/environment.hpp"
#include "server/api/fields.hpp"
#include "server/engine/level/validate.hpp"
#include "server/store/sealed.hpp"

namespace skulk::service {
namespace {

constexpr std::uint64_t kMostFirstLevelChange = std::uint64_t{1} << 53;
constexpr std::size_t kBorrowedLevels = 4;

NotFound unknown(const std::string& id, std::string_view field = "environment_id") {
  return NotFound(field, fmt::format("no environment '{:.80}'", id));
}

/// Checks the lease and the request's epoch, and marks the environment as used.
LoadedPtr in_use(LoadedPtr loaded, std::uint64_t epoch = 0) {
  loaded->lease()->check();
  if (epoch != 0 && epoch != loaded->epoch()) {
    throw StaleEpoch("epoch", fmt::format("'{}' is now in epoch {}, not {}; send its state again",
                                          loaded->id(), loaded->epoch(), epoch));
  }
  loaded->touch();
  return loaded;
}

}  // namespace

Registry::Registry(std::shared_ptr<Renderer> renderer, const Limits& limits,
                   const StoreOptions& options, SharesOf shares_of)
    : store_(store::Store::open(options)),
      memory_(limits.memory_bytes,
              [this] {
                for (const LoadedPtr& loaded : environments_.all())
                  loaded->environment().drop_caches();
              }),
      environments_(limits.environments),
      shares_(std::move(shares_of), environments_, store_.get()),
      quota_(limits, memory_, shares_),
      builder_(std::move(renderer), quota_),
      housekeeper_(std::in_place, environments_, memory_, store_.get(), options.unload_seconds) {}

LoadedPtr Registry::create(const v1::CreateEnvironmentRequest& request,
                           const CancelCheck& cancelled) {
  require(request.has_environment(), "environment");
  validate_environment_id(request.environment().id());
  if (request.level_change() > kMostFirstLevelChange) {
    throw InvalidInput("level_change",
                       fmt::format("must be at most 2^53, is {}", request.level_change()));
  }
  const Revision first{.level_change = std::max<std::uint64_t>(request.level_change(), 1),
                       .observers_in_doubt = request.observers_in_doubt(),
                       .time = request.time()};
  const auto make = [&] {
    return builder_.build(request.environment().id(), request.environment(), request.observers(),
                          first, cancelled);
  };
  return add(request.environment().id(), "id",
             identity_of(request.retention(), v1::DURABILITY_DURABLE, request.request_id()), make,
             cancelled);
}

LoadedPtr Registry::clone(const v1::CloneEnvironmentRequest& request,
                          const CancelCheck& cancelled) {
  const std::string& id = request.environment_id();
  const std::string& source_id = request.source_id();
  validate_environment_id(id, "environment_id");
  validate_environment_id(source_id, "source_id");
  LoadedEnvironment::Identity identity =
      identity_of(request.retention(), v1::DURABILITY_CHECKPOINTED, request.request_id());
  // Find the source before holding the clone's id, or two clones of each other would deadlock. Do
  // not load the source from a shared store, which would take it from the replica that serves it.
  LoadedPtr source = environments_.find(source_id);
  if (!source && !shared()) {
    LoadedEnvironments::Hold hold(environments_, source_id, cancelled);
    source = load(hold, cancelled);
  }
  const auto make = [&] {
    if (!source) return copy_from_store(id, source_id, cancelled);
    const LiveCrowd::Lock lock = in_use(source)->crowd().lock(cancelled);
    return builder_.clone(id, source->world(), {});
  };
  return add(id, "environment_id", std::move(identity), make, cancelled);
}

LoadedPtr Registry::load_saved(const v1::LoadEnvironmentRequest& request,
                               const CancelCheck& cancelled) {
  const std::string& id = request.environment_id();
  validate_environment_id(id, "environment_id");
  std::optional<store::Checkpoint> checkpoint;
  if (request.checkpoint() && !store::unseal(request.data(), &checkpoint.emplace())) {
    throw InvalidInput("data", "is damaged, or is no checkpoint");
  }
  const std::string saved = checkpoint ? std::move(*checkpoint->mutable_world()) : std::string();
  const auto make = [&] {
    try {
      return builder_.load(id, request.checkpoint() ? saved : request.data(),
                           {.level_change = 0, .observers_in_doubt = request.observers_in_doubt()},
                           cancelled);
    } catch (const Unreadable& error) {
      if (store::Checkpoint sealed;
          !request.checkpoint() && store::unseal(request.data(), &sealed)) {
        throw InvalidInput("data", "is a checkpoint, and `checkpoint` is not set");
      }
      throw InvalidInput("data", error.what());
    }
  };
  return add(id, "environment_id",
             identity_of(request.retention(), v1::DURABILITY_DURABLE, request.request_id()), make,
             cancelled, std::move(checkpoint));
}

void Registry::finish_write(LoadedEnvironment& loaded, const CancelCheck& cancelled,
                            v1::WriteStatus* status) {
  loaded.count_write(status);
  // Without a checkpoint, the store would pass for complete after a crash.
  if (!loaded.claim_first_checkpoint()) return;
  store::Attempts("store a first checkpoint").make([&] {
    const LoadedEnvironments::Hold hold(environments_, loaded.id(), cancelled);
    loaded.store_checkpoint(cancelled);
  });
}

LoadedPtr Registry::find(const std::string& id, std::uint64_t epoch, const CancelCheck& cancelled) {
  if (LoadedPtr loaded = environments_.find(id)) return in_use(std::move(loaded), epoch);
  // Waits for a deletion to finish, so that it is not mistaken for the end of an epoch.
  LoadedEnvironments::Hold hold(environments_, id, cancelled);
  // Load only for epoch 0, since loading begins a new epoch. So a stream left on this replica after
  // routing moves never takes its environment back.
  if (LoadedPtr loaded = epoch == 0 ? load(hold, cancelled) : hold.loaded()) {
    return in_use(std::move(loaded), epoch);
  }
  if (epoch != 0) refuse_absent(id, epoch);
  throw unknown(id);
}

std::vector<v1::EnvironmentSummary> Registry::list() {
  std::map<std::string, v1::EnvironmentSummary> by_id;
  if (store_) {
    for (store::Head& head : store_->heads()) {
      if (!head.lost()) by_id[head.summary.id()].Swap(&head.summary);
    }
  }
  for (const LoadedPtr& loaded : environments_.all()) {
    if (loaded->lease()->holds()) loaded->summarise(*loaded->snapshot(), &by_id[loaded->id()]);
  }
  std::vector<v1::EnvironmentSummary> summaries;
  summaries.reserve(by_id.size());
  for (auto& entry : by_id) summaries.push_back(std::move(entry.second));
  return summaries;
}

v1::Revision Registry::remove(const std::string& id, std::uint64_t epoch,
                              const CancelCheck& cancelled) {
  const LoadedEnvironments::Hold hold(environments_, id, cancelled);
  if (const LoadedPtr loaded = hold.loaded()) {
    const LoadedEnvironment::Lock lock = in_use(loaded, epoch)->lock(cancelled);
    loaded->destroy();
    v1::Revision last;
    write(loaded->snapshot()->revision(), &last);
    return last;
  }
  if (epoch != 0) refuse_absent(id, epoch);
  // Claim the environment, so that no replica keeps serving it. Do not read it: it may be damaged.
  if (!head_of(id)) throw unknown(id);
  const store::LeasePtr claimant = lease();
  const bool exists = store_->claim(*claimant, id, cancelled);
  const std::optional<store::Head> head = store_->head(id);
  if (!exists || !head) {
    if (head) store_->expire(*head);  // Lost, and its client should no longer restore it.
    throw unknown(id);
  }
  store_->remove(*claimant, id, store::Transaction::kWrite);
  return head->summary.revision();
}

void Registry::close() {
  housekeeper_.reset();
  if (store_) store_->leave();
}

gate::RegistryStatus Registry::registry_status() const {
  gate::RegistryStatus registry_status{.environments = environments_.size()};
  if (!store_) return registry_status;
  registry_status.store = shared() ? "postgresql" : "sqlite";
  registry_status.store_error = store_->last_error();
  registry_status.ready = store_->lease()->holds();
  return registry_status;
}

std::size_t Registry::agent_count() const {
  std::size_t count = 0;
  for (const LoadedPtr& loaded : environments_.all()) {
    count += loaded->crowd().size();
  }
  return count;
}

LoadedPtr Registry::add(const std::string& id, std::string_view id_field,
                        LoadedEnvironment::Identity identity, const Make& make,
                        const CancelCheck& cancelled, std::optional<store::Checkpoint> origin) {
  const auto taken = [&] {
    return AlreadyExists(id_field, fmt::format("'{}' already exists", id));
  };
  LoadedEnvironments::Hold hold(environments_, id, cancelled);
  LoadedPtr loaded = hold.loaded();
  if (const auto head = loaded ? std::nullopt : head_of(id); head && !head->lost()) {
    if (head->summary.creation_id() != identity.creation_id) throw taken();
    loaded = load(hold, cancelled);
  }
  if (loaded) {
    if (loaded->identity().creation_id != identity.creation_id) throw taken();
    return in_use(std::move(loaded));
  }

  hold.reserve();
  shares_.admit_environment(id);
  if (identity.retention.durability() == v1::DURABILITY_CHECKPOINTED) admit_checkpointed();
  std::unique_ptr<World> world = make();
  throw_if_cancelled(cancelled);
  loaded = std::make_shared<LoadedEnvironment>(std::move(world), std::move(identity), store_.get(),
                                               lease());
  if (origin) loaded->resume_from(std::move(*origin));
  if (!loaded->enrol()) throw taken();
  if (opened_) opened_(loaded);
  hold.put(loaded);
  const SnapshotPtr first = loaded->snapshot();
  spdlog::info("created environment {:?} (walls: {}, observers: {})", id,
               first->level().summary().wall_count, first->observer_count());
  return loaded;
}

// Counting is slow compared with a clone, so a count under the limit is cached for a second.
void Registry::admit_checkpointed() {
  const std::size_t most = quota().limits().checkpointed;
  const std::scoped_lock lock(checkpointed_mutex_);
  const auto now = LoadedEnvironment::Clock::now();
  if (checkpointed_ >= most || now > counted_at_ + std::chrono::seconds(1)) {
    std::set<std::string> ids = store_->checkpointed_ids();
    for (const LoadedPtr& loaded : environments_.all()) {
      if (loaded->durability() == v1::DURABILITY_CHECKPOINTED) ids.insert(loaded->id());
    }
    checkpointed_ = ids.size();
    counted_at_ = now;
  }
  if (checkpointed_ >= most) {
    throw LimitExceeded("retention",
                        fmt::format("the store has {} checkpointed environments, the limit is {}; "
                                    "delete clones that "
                                    "are done, or give them idle_seconds",
                                    checkpointed_, most));
  }
  ++checkpointed_;
}

LoadedPtr Registry::load(LoadedEnvironments::Hold& hold, const CancelCheck& cancelled) {
  if (LoadedPtr loaded = hold.loaded()) return loaded;
  if (const auto head = head_of(hold.id()); !head || head->lost()) return nullptr;
  hold.reserve();
  store::LeasePtr claimant = lease();
  if (!store_->claim(*claimant, hold.id(), cancelled)) return nullptr;
  std::optional<store::Contents> contents = store_->read(hold.id());
  if (!contents) return nullptr;

  auto loaded = std::make_shared<LoadedEnvironment>(
      restore(hold.id(), *contents, 0, cancelled),
      LoadedEnvironment::Identity{contents->summary.retention(), contents->summary.creation_id()},
      store_.get(), std::move(claimant));
  loaded->loaded_from(std::move(*contents));
  if (opened_) opened_(loaded);
  hold.put(loaded);
  spdlog::info(
      "loaded environment {:?}{}", hold.id(),
      loaded->snapshot()->revision().observers_in_doubt ? ", with its observers in doubt" : "");
  return loaded;
}

std::unique_ptr<World> Registry::restore(const std::string& id, const store::Contents& contents,
                                         std::uint64_t level_change, const CancelCheck& cancelled) {
  try {
    return builder_.restore(id, contents, level_change, cancelled);
  } catch (const Unreadable& error) {
    spdlog::error("the checkpoint of environment {:?} {}", contents.summary.id(), error.what());
    throw Unreadable(fmt::format("the store's checkpoint of environment '{}' {}",
                                 contents.summary.id(), error.what()));
  }
}

std::unique_ptr<World> Registry::copy_from_store(const std::string& id,
                                                 const std::string& source_id,
                                                 const CancelCheck& cancelled) {
  std::optional<store::Contents> contents = shared() ? store_->read(source_id) : std::nullopt;
  if (!contents) {
    if (const auto head = head_of(source_id); !head || head->lost())
      throw unknown(source_id, "source_id");
    throw InvalidInput(
        "source_id",
        fmt::format("'{}' is only in the memory of another replica; make it durable to clone it",
                    source_id));
  }
  std::unique_ptr<World> clone = restore(id, *contents, 1, cancelled);

  const std::shared_ptr<const Level> level = clone->snapshot()->shared_level();
  const std::scoped_lock lock(borrowed_mutex_);
  borrowed_levels_.remove(level);
  borrowed_levels_.push_front(level);
  if (borrowed_levels_.size() > kBorrowedLevels) borrowed_levels_.pop_back();
  return clone;
}

LoadedEnvironment::Identity Registry::identity_of(v1::Retention retention, v1::Durability usual,
                                                  const std::string& request_id) const {
  check_id_size(request_id, "request_id");
  const v1::Durability asked = retention.durability();
  if (!v1::Durability_IsValid(asked)) {
    throw InvalidInput("retention.durability",
                       fmt::format("has no value {}", static_cast<int>(asked)));
  }
  if (asked == v1::DURABILITY_UNSPECIFIED)
    retention.set_durability(store_ ? usual : v1::DURABILITY_EPHEMERAL);
  if (retention.durability() != v1::DURABILITY_EPHEMERAL && !store_) {
    throw InvalidInput("retention.durability",
                       fmt::format("cannot be {}, since this server has no store",
                                   asked == v1::DURABILITY_DURABLE ? "durable" : "checkpointed"));
  }
  if (finite(retention.idle_seconds(), "retention.idle_seconds") < 0) {
    throw InvalidInput("retention.idle_seconds",
                       fmt::format("must not be negative, is {}", retention.idle_seconds()));
  }
  retention.DiscardUnknownFields();
  if (!request_id.empty()) return {std::move(retention), request_id};
  std::random_device random;
  return {std::move(retention),
          fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random())};
}

// An invalid id never reaches the database, which may reject its bytes as text.
std::optional<store::Head> Registry::head_of(const std::string& id) {
  return store_ && is_environment_id(id) ? store_->head(id) : std::nullopt;
}

store::LeasePtr Registry::lease() const {
  store::LeasePtr lease = store_ ? store_->lease() : store::sole_lease();
  lease->check();
  return lease;
}

void Registry::refuse_absent(const std::string& id, std::uint64_t epoch) {
  const std::optional<store::Head> head = head_of(id);
  // After an outage the epoch may go on at another replica, even if the store has lost the row.
  if (shared() && (!head || head->owned)) store_->lease()->check_takeover();
  // A shared store remembers a lost ephemeral environment. A lone server only knows that the epoch
  // predates its start.
  if (!head && (shared() || !builder_.predates(epoch))) throw unknown(id);
  throw StaleEpoch(
      "epoch",
      fmt::format("{} of '{:.80}' has ended; open it anew and send its state again", epoch, id));
}

}  // namespace skulk::service
