#include "server/registry/loaded_environment.hpp"

#include <fmt/core.h>

#include <random>
#include <utility>

#include "server/api/convert/environment.hpp"
#include "server/api/convert/observer.hpp"
#include "server/api/difference.hpp"
#include "server/engine/core/wait.hpp"

namespace skulk::service {
namespace {

constexpr std::chrono::seconds kQuietTime{5};
/// A level is written whole once its journal reaches this size, so that loading stays quick.
constexpr std::size_t kJournalBytes = 1 << 20;
constexpr std::size_t kBytesPerChange = 4096;  // Overhead: replaying a change scans a list.

/// On the system clock, because g++ 12's TSan does not see a lock that waits on the steady clock.
auto from_now(std::chrono::milliseconds wait) { return std::chrono::system_clock::now() + wait; }

std::int64_t new_stamp() {
  std::random_device random;
  return std::uniform_int_distribution<std::int64_t>()(random);
}

}  // namespace

LoadedEnvironment::LoadedEnvironment(std::unique_ptr<World> world, Identity identity,
                                     store::Store* store, store::LeasePtr lease)
    : world_(std::move(world)),
      identity_(std::move(identity)),
      store_(store),
      lease_(std::move(lease)) {}

void LoadedEnvironment::summarise(const Snapshot& snapshot, v1::EnvironmentSummary* out) const {
  write(id(), snapshot, out);
  *out->mutable_retention() = identity_.retention;
  out->set_creation_id(identity_.creation_id);
  out->set_intact_since_epoch(out->revision().intact_since_epoch());
  if (restored_from_) *out->mutable_restored_from() = *restored_from_;
  out->set_loaded(true);
}

void LoadedEnvironment::check_open() const {
  lease_->check();
  if (!open_) throw Unavailable(fmt::format("environment '{}' has just left this server", id()));
}

double LoadedEnvironment::idle_seconds() const {
  if (uses_ > 0) return 0;
  return std::chrono::duration<double>(Clock::now() - used_at_.load()).count();
}

LoadedEnvironment::Lock LoadedEnvironment::lock(const CancelCheck& cancelled) {
  Lock held(writer_, std::try_to_lock);
  while (!held && !held.try_lock_until(from_now(kCancelPoll))) throw_if_cancelled(cancelled);
  check_open();
  return held;
}

LoadedEnvironment::Lock LoadedEnvironment::try_lock() {
  constexpr std::chrono::milliseconds kPatience{50};
  Lock held(writer_, from_now(kPatience));
  return held && open_ ? std::move(held) : Lock();
}

LoadedEnvironment::Freeze LoadedEnvironment::freeze(const CancelCheck& cancelled) {
  return {crowd_.lock(cancelled), lock(cancelled)};
}

store::MarkedObservers LoadedEnvironment::marked(const Snapshot& snapshot, store::Mark mark,
                                                 std::uint64_t sequence) const {
  store::MarkedObservers observers{.mark = mark, .stamp = new_stamp()};
  observers.list.set_time(snapshot.revision().time);
  observers.list.mutable_position()->set_epoch(epoch());
  observers.list.mutable_position()->set_sequence(sequence);
  write_observers(snapshot, observers.list.mutable_observers());
  return observers;
}

store::MarkedObservers LoadedEnvironment::at_rest(const Snapshot& snapshot) const {
  return marked(snapshot,
                snapshot.revision().observers_in_doubt ? store::kInDoubt : store::kCurrent,
                sequence_);
}

std::optional<store::MarkedObservers> LoadedEnvironment::unstored_observers(Stored* then) const {
  if (!durable()) return std::nullopt;
  // Read the stamp first, so that observers that need a mark never get the stamp from before it.
  const Stored last = stored();
  const std::uint64_t sequence = sequence_;
  const SnapshotPtr latest = snapshot();
  const Revision& revision = latest->revision();
  if (observers_change_ <= last.change && revision.time == last.time) return std::nullopt;
  *then = {last.stamp, revision.change, revision.time};
  store::MarkedObservers observers = marked(*latest, store::kInDoubt, sequence);
  observers.stamp = last.stamp;
  return observers;
}

void LoadedEnvironment::stored_observers(const Stored& written) {
  const std::scoped_lock lock(stored_mutex_);
  if (written.stamp == stored_.stamp) stored_ = written;
}

LoadedEnvironment::Stored LoadedEnvironment::stored() const {
  const std::scoped_lock lock(stored_mutex_);
  return stored_;
}

void LoadedEnvironment::note(const store::Write& write, const Snapshot& snapshot) {
  if (!write.observers) return;
  const std::scoped_lock lock(stored_mutex_);
  stored_ = {write.observers->stamp, snapshot.revision().change, snapshot.revision().time};
}

bool LoadedEnvironment::ready_to_settle() const {
  if (settled_) return false;
  // A failed attempt to settle would lose the mark, and observers cannot change without it.
  return !marked_ ||
         (Clock::now() - observers_changed_at_.load() > kQuietTime && store_->last_error().empty());
}

Update LoadedEnvironment::update(const LevelChanges& level, const ObserverChanges& observers,
                                 const CancelCheck& cancelled, std::vector<RefusedChange>* refused,
                                 const Approve& approve) {
  bool observers_changed = false;
  const auto store_first = [&](const Snapshot& before, const Snapshot& after) {
    store::Receipt receipt = approve(after);
    const bool level_changed = after.revision().level_change != before.revision().level_change;
    observers_changed = durable() && observers_differ(before, after);
    const bool mark = observers_changed && !marked_;
    if (mark || (durable() && level_changed)) commit(before, after, std::move(receipt), mark);
  };
  Update update = world_->environment().update(level, observers, cancelled, refused, store_first);
  if (observers_changed) {
    observers_changed_at_ = Clock::now();
    observers_change_ = update.snapshot->revision().change;
  }
  return update;
}

void LoadedEnvironment::commit(const Snapshot& before, const Snapshot& after,
                               store::Receipt receipt, bool mark) {
  store::Write write = head_of(after);
  std::optional<std::size_t> journal_bytes = journal_bytes_;
  if (after.revision().level_change != before.revision().level_change) {
    journal_bytes_.reset();  // A write that fails may leave its change in the store.
    if (journal_bytes && *journal_bytes < kJournalBytes) {
      store::StoredChange& change = write.change.emplace();
      write_level_difference(before, after, change.mutable_changes());
      change.set_level_change(after.revision().level_change);
      level_receipts_.write_unstored(change.mutable_receipts());
      *change.add_receipts() = std::move(receipt);
      *journal_bytes += change.ByteSizeLong() + kBytesPerChange;
    } else {
      write.level = level_of(after);
      *write.level->add_receipts() = std::move(receipt);
      journal_bytes = 0;
    }
  }
  if (mark) {
    write.observers = marked(after, static_cast<store::Mark>(epoch()), sequence_);
    observers_changed_at_ = Clock::now();
    settled_ = false;
  }
  store_->write(*lease_, write);
  note(write, after);
  journal_bytes_ = journal_bytes;
  if (write.change || write.level) level_receipts_.mark_stored();
  if (mark) marked_ = true;
}

void LoadedEnvironment::settle() {
  const SnapshotPtr last = snapshot();
  store::Write write = head_of(*last);
  write.observers = at_rest(*last);
  marked_ = false;
  store_->write(*lease_, write);
  note(write, *last);
  settled_ = true;
}

store::Write LoadedEnvironment::head_of(const Snapshot& snapshot) const {
  store::Write write;
  summarise(snapshot, &write.summary);
  write.summary.clear_loaded();
  write.summary.clear_restored_from();
  return write;
}

store::StoredLevel LoadedEnvironment::level_of(const Snapshot& snapshot) const {
  store::StoredLevel level;
  write(environment(), snapshot, level.mutable_environment());
  level.set_level_change(snapshot.revision().level_change);
  level_receipts_.write_all(level.mutable_receipts());
  return level;
}

}  // namespace skulk::service
