#include "server/service/registry.hpp"

#include <spdlog/spdlog.h>

#include <map>
#include <random>

#include "server/engine/world/validate.hpp"
#include "server/service/convert/environment.hpp"
#include "server/service/fields.hpp"

namespace skulk::service {
namespace {

constexpr std::uint64_t kMostFirstLevelChange = std::uint64_t{1} << 53;
constexpr std::size_t kBorrowedLevels = 4;

NotFound unknown(const std::string& id, std::string_view field = "environment_id") {
  return NotFound(fmt::format("{}: no environment '{:.80}'", field, id));
}

/// Checks that it may answer a request of this epoch.
ResidentPtr in_use(ResidentPtr resident, std::uint64_t epoch = 0) {
  resident->lease()->check();
  if (epoch != 0 && epoch != resident->epoch()) {
    throw StaleEpoch(fmt::format("epoch: '{}' is now in epoch {}, not {}; send its state again",
                                 resident->id(), resident->epoch(), epoch));
  }
  resident->touch();
  return resident;
}

}  // namespace

Registry::Registry(std::shared_ptr<Renderer> renderer, const Limits& limits,
                   const StoreOptions& options)
    : store_(store::Store::open(options)),
      builder_(std::move(renderer), limits),
      residents_(limits.environments),
      keeper_(std::in_place, residents_, store_.get(), options.unload_seconds) {}

ResidentPtr Registry::create(const v1::CreateEnvironmentRequest& request,
                             const CancelCheck& cancelled) {
  require(request.has_environment(), "environment");
  validate_environment_id(request.environment().id());
  if (request.level_change() > kMostFirstLevelChange) {
    throw InvalidInput(
        fmt::format("level_change: must be at most 2^53, is {}", request.level_change()));
  }
  const Revision first{.level_change = std::max<std::uint64_t>(request.level_change(), 1),
                       .observers_in_doubt = request.observers_in_doubt(),
                       .time = request.time()};
  const auto make = [&] {
    return builder_.build(request.environment(), request.observers(), first, cancelled);
  };
  const v1::Durability usual = store_ ? v1::DURABILITY_DURABLE : v1::DURABILITY_EPHEMERAL;
  return add(request.environment().id(),
             charter_of(request.retention(), usual, request.request_id()), make, cancelled);
}

ResidentPtr Registry::clone(const v1::CloneEnvironmentRequest& request,
                            const CancelCheck& cancelled) {
  const std::string& id = request.environment_id();
  const std::string& source_id = request.source_id();
  validate_environment_id(id, "environment_id");
  validate_environment_id(source_id, "source_id");
  Resident::Charter charter =
      charter_of(request.retention(), v1::DURABILITY_EPHEMERAL, request.request_id());
  // Found before the clone's id is held, or two clones of each other would wait for ever. To load
  // it from a shared store would take it from the replica that its own calls go to.
  ResidentPtr source = residents_.find(source_id);
  if (!source && !shared()) {
    Residents::Hold hold(residents_, source_id, cancelled);
    source = load(hold, cancelled);
  }
  const auto make = [&] {
    if (source) return builder_.clone(id, in_use(source)->environment());
    return copy_from_store(id, source_id, cancelled);
  };
  return add(id, std::move(charter), make, cancelled);
}

ResidentPtr Registry::find(const std::string& id, std::uint64_t epoch,
                           const CancelCheck& cancelled) {
  if (ResidentPtr resident = residents_.find(id)) return in_use(std::move(resident), epoch);
  // This waits out a deletion, so that one that is half done is not taken for the end of an epoch.
  Residents::Hold hold(residents_, id, cancelled);
  // Loading would begin another epoch. So a stream that stays behind when routing moves never takes
  // its environment back.
  if (ResidentPtr resident = epoch == 0 ? load(hold, cancelled) : hold.resident()) {
    return in_use(std::move(resident), epoch);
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
  for (const ResidentPtr& resident : residents_.all()) {
    if (resident->lease()->holds())
      resident->summarise(*resident->snapshot(), &by_id[resident->id()]);
  }
  std::vector<v1::EnvironmentSummary> summaries;
  summaries.reserve(by_id.size());
  for (auto& entry : by_id) summaries.push_back(std::move(entry.second));
  return summaries;
}

v1::Revision Registry::remove(const std::string& id, std::uint64_t epoch,
                              const CancelCheck& cancelled) {
  const Residents::Hold hold(residents_, id, cancelled);
  if (const ResidentPtr resident = hold.resident()) {
    const Resident::Lock lock = in_use(resident, epoch)->lock(cancelled);
    resident->destroy();
    v1::Revision last;
    write(resident->snapshot()->revision(), &last);
    return last;
  }
  if (epoch != 0) refuse_absent(id, epoch);
  // It is claimed, so that no replica goes on answering for it, and not read, as it may be damaged.
  if (!head_of(id)) throw unknown(id);
  const store::LeasePtr claimant = lease();
  const bool exists = store_->claim(*claimant, id, cancelled);
  const std::optional<store::Head> head = store_->head(id);
  if (!exists || !head) {
    if (head) store_->expire(*head);  // It is lost, and now its client should not restore it.
    throw unknown(id);
  }
  store_->remove(*claimant, id, store::Transaction::kWrite);
  return head->summary.revision();
}

void Registry::close() {
  keeper_.reset();
  if (store_) store_->leave();
}

gate::Holdings Registry::holdings() const {
  gate::Holdings holdings{.environments = residents_.size()};
  if (!store_) return holdings;
  holdings.store = shared() ? "postgresql" : "sqlite";
  holdings.store_error = store_->last_error();
  holdings.ready = store_->lease()->holds();
  return holdings;
}

std::size_t Registry::agent_count() const {
  std::size_t count = 0;
  for (const ResidentPtr& resident : residents_.all()) {
    if (const LiveCrowd* crowd = resident->crowd_if_made()) count += crowd->size();
  }
  return count;
}

ResidentPtr Registry::add(const std::string& id, Resident::Charter charter, const Make& make,
                          const CancelCheck& cancelled) {
  const auto taken = [&] { return AlreadyExists(fmt::format("id: '{}' already exists", id)); };
  Residents::Hold hold(residents_, id, cancelled);
  ResidentPtr resident = hold.resident();
  if (const auto head = resident ? std::nullopt : head_of(id); head && !head->lost()) {
    if (head->summary.creation_id() != charter.creation_id) throw taken();
    resident = load(hold, cancelled);
  }
  if (resident) {
    if (resident->charter().creation_id != charter.creation_id) throw taken();
    return in_use(std::move(resident));
  }

  hold.reserve();
  std::unique_ptr<Environment> environment = make();
  throw_if_cancelled(cancelled);
  const bool enrols = shared() || charter.retention.durability() == v1::DURABILITY_DURABLE;
  resident = std::make_shared<Resident>(std::move(environment), std::move(charter),
                                        enrols ? store_.get() : nullptr, lease());
  if (!resident->enrol()) throw taken();
  hold.put(resident);
  const SnapshotPtr first = resident->snapshot();
  spdlog::info("created environment {:?} (walls: {}, observers: {})", id,
               first->level().summary().wall_count, first->observer_count());
  return resident;
}

ResidentPtr Registry::load(Residents::Hold& hold, const CancelCheck& cancelled) {
  if (ResidentPtr resident = hold.resident()) return resident;
  if (const auto head = head_of(hold.id()); !head || head->lost()) return nullptr;
  hold.reserve();
  store::LeasePtr claimant = lease();
  if (!store_->claim(*claimant, hold.id(), cancelled)) return nullptr;
  std::optional<store::Contents> contents = store_->read(hold.id());
  if (!contents) return nullptr;

  std::unique_ptr<Environment> environment = build(*contents, cancelled);
  Resident::Charter charter{contents->summary.retention(), contents->summary.creation_id()};
  const bool intact = contents->observers.mark == store::kCurrent;
  if (intact) charter.intact_since_epoch = contents->summary.intact_since_epoch();
  auto resident = std::make_shared<Resident>(std::move(environment), std::move(charter),
                                             store_.get(), std::move(claimant));
  for (store::Receipt& receipt : *contents->level.mutable_receipts()) {
    resident->level_receipts().add(std::move(receipt));
  }
  resident->level_receipts().mark_stored();
  resident->loaded_with(contents->observers.stamp);
  if (shared()) resident->take_over();
  hold.put(resident);
  spdlog::info("loaded environment {:?}{}", hold.id(),
               intact ? "" : ", with its observers in doubt");
  return resident;
}

std::unique_ptr<Environment> Registry::build(const store::Contents& contents,
                                             const CancelCheck& cancelled) {
  const Revision last{.epoch = contents.summary.revision().epoch(),
                      .level_change = contents.level.level_change(),
                      .observers_in_doubt = contents.observers.mark != store::kCurrent,
                      .time = contents.observers.list.time()};
  return builder_.build(contents.level.environment(), contents.observers.list.observers(), last,
                        cancelled);
}

std::unique_ptr<Environment> Registry::copy_from_store(const std::string& id,
                                                       const std::string& source_id,
                                                       const CancelCheck& cancelled) {
  std::optional<store::Contents> contents = shared() ? store_->read(source_id) : std::nullopt;
  if (!contents) {
    if (const auto head = head_of(source_id); !head || head->lost())
      throw unknown(source_id, "source_id");
    throw InvalidInput(fmt::format(
        "source_id: '{}' is ephemeral and on another replica; make it durable to clone it",
        source_id));
  }
  contents->level.mutable_environment()->set_id(id);
  contents->level.set_level_change(1);
  std::unique_ptr<Environment> clone = build(*contents, cancelled);

  const std::shared_ptr<const Level> level = clone->snapshot()->shared_level();
  const std::scoped_lock lock(borrowed_mutex_);
  borrowed_levels_.remove(level);
  borrowed_levels_.push_front(level);
  if (borrowed_levels_.size() > kBorrowedLevels) borrowed_levels_.pop_back();
  return clone;
}

Resident::Charter Registry::charter_of(v1::Retention retention, v1::Durability usual,
                                       const std::string& request_id) const {
  check_id_size(request_id, "request_id");
  const v1::Durability asked = retention.durability();
  if (!v1::Durability_IsValid(asked)) {
    throw InvalidInput(
        fmt::format("retention.durability: has no value {}", static_cast<int>(asked)));
  }
  if (asked == v1::DURABILITY_UNSPECIFIED) retention.set_durability(usual);
  if (asked == v1::DURABILITY_DURABLE && !store_) {
    throw InvalidInput("retention.durability: cannot be durable, since this server has no store");
  }
  if (finite(retention.idle_seconds(), "retention.idle_seconds") < 0) {
    throw InvalidInput(fmt::format("retention.idle_seconds: must not be negative, is {}",
                                   retention.idle_seconds()));
  }
  retention.DiscardUnknownFields();
  if (!request_id.empty()) return {std::move(retention), request_id};
  std::random_device random;
  return {std::move(retention),
          fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random())};
}

// An id that cannot be right is kept from the database, which may not take its bytes as text.
std::optional<store::Head> Registry::head_of(const std::string& id) {
  return store_ && is_environment_id(id) ? store_->head(id) : std::nullopt;
}

store::LeasePtr Registry::lease() const {
  store::LeasePtr lease = store_ ? store_->lease() : store::sole_lease();
  lease->check();
  return lease;
}

void Registry::refuse_absent(const std::string& id, std::uint64_t epoch) {
  // A shared store remembers a lost ephemeral environment. A lone server cannot know of one.
  if (!head_of(id) && (shared() || !builder_.predates(epoch))) throw unknown(id);
  throw StaleEpoch(fmt::format(
      "epoch: {} of '{:.80}' has ended; open it anew and send its state again", epoch, id));
}

}  // namespace skulk::service
