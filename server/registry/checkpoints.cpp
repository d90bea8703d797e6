// How a loaded environment enters the store, is checkpointed there, and leaves.

#include <spdlog/spdlog.h>

#include "server/registry/loaded_environment.hpp"

namespace skulk::service {
namespace {

constexpr std::chrono::milliseconds kCheckpointInterval{750};
/// A larger world is written less often, so that it cannot take the whole disk's bandwidth.
constexpr double kCheckpointBytesPerSecond = 4 << 20;

void add_all(Repeated<store::Receipt>& stored, Receipts& receipts) {
  for (store::Receipt& receipt : stored) receipts.add(std::move(receipt));
}

}  // namespace

void LoadedEnvironment::count_write(v1::WriteStatus* status) {
  status->set_sequence(++sequence_);
  status->set_stored(durable() || has_checkpoint_);
  status->set_stored_sequence(stored_sequence_);
}

void LoadedEnvironment::note_observers_stored(std::uint64_t sequence) {
  if (durable() && !keeps_checkpoints()) stored_sequence_ = sequence;
}

bool LoadedEnvironment::keeps_checkpoints() const {
  return durability() == v1::DURABILITY_CHECKPOINTED ||
         (durable() && (has_checkpoint_ || crowd_.used()));
}

std::uint64_t LoadedEnvironment::version() const {
  return sequence_ + crowd_.version() + snapshot()->revision().change;
}

store::Checkpoint LoadedEnvironment::checkpoint(const Freeze& /*frozen*/) {
  store::Checkpoint checkpoint;
  v1::CheckpointPosition& position = *checkpoint.mutable_position();
  position.set_epoch(epoch());
  position.set_sequence(sequence_);
  position.set_last_event(world_->crowd().last_event());
  crowd_.keep_time(*snapshot());
  checkpoint.set_world(world_->save());
  receipts_.write_all(checkpoint.mutable_change_receipts());
  crowd_.update_receipts().write_all(checkpoint.mutable_crowd_receipts());
  crowd_.step_receipts().write_all(checkpoint.mutable_step_receipts());
  return checkpoint;
}

void LoadedEnvironment::resume_from(store::Checkpoint checkpoint) {
  restored_from_ = checkpoint.position();
  add_all(*checkpoint.mutable_change_receipts(), receipts_);
  add_all(*checkpoint.mutable_crowd_receipts(), crowd_.update_receipts());
  add_all(*checkpoint.mutable_step_receipts(), crowd_.step_receipts());
}

bool LoadedEnvironment::checkpoint_due() const {
  return keeps_checkpoints() && !crowd_.in_mid_step() && version() != checkpoint_version_ &&
         Clock::now() >= next_checkpoint_at_.load();
}

bool LoadedEnvironment::claim_first_checkpoint() {
  return durable() && crowd_.used() && !has_checkpoint_ &&
         !first_checkpoint_claimed_.exchange(true);
}

void LoadedEnvironment::store_checkpoint(const CancelCheck& cancelled) {
  store::Write write;
  std::uint64_t written = 0;
  {
    const Freeze frozen = freeze(cancelled);
    written = version();
    write = head_of(*snapshot());
    write.checkpoint = checkpoint(frozen);
  }
  write.complete = false;
  write.kind = store::Transaction::kAsyncWrite;
  const std::chrono::duration<double> by_size(
      static_cast<double>(write.checkpoint->world().size()) / kCheckpointBytesPerSecond);
  next_checkpoint_at_ =
      Clock::now() +
      std::max(kCheckpointInterval, std::chrono::round<std::chrono::milliseconds>(by_size));
  add_or_write(write);
  checkpoint_version_ = written;
  stored_sequence_ = write.checkpoint->position().sequence();
  has_checkpoint_ = true;
}

void LoadedEnvironment::add_or_write(const store::Write& write) {
  // An unshared store first gets a checkpointed environment with its first checkpoint.
  const bool may_be_new = !store_->shared() && !durable() && !has_checkpoint_;
  has_row_ = true;
  if (!may_be_new || !store_->add(*lease_, write)) store_->write(*lease_, write);
}

bool LoadedEnvironment::enrol() {
  if (store_ == nullptr || (!durable() && !store_->shared())) return true;
  const SnapshotPtr first = snapshot();
  store::Write write = head_of(*first);
  if (durable()) {
    write.level = level_of(*first);
    write.observers = at_rest(*first);
    journal_bytes_ = 0;
    if (keeps_checkpoints()) write.checkpoint = checkpoint(freeze({}));
    write.complete = false;
  } else {
    write.kind = store::Transaction::kAsyncWrite;
  }
  note(write, *first);
  has_row_ = true;
  has_checkpoint_ = write.checkpoint.has_value();
  checkpoint_version_ = has_checkpoint_ ? version() : 0;
  return store_->add(*lease_, write);
}

void LoadedEnvironment::loaded_from(store::Contents contents) {
  const bool ephemeral = durability() == v1::DURABILITY_EPHEMERAL;
  has_row_ = true;
  if (contents.level) {
    add_all(*contents.level->mutable_receipts(), level_receipts_);
    level_receipts_.mark_stored();
    note({.observers = store::MarkedObservers{.stamp = contents.observers.stamp}}, *snapshot());
    restored_from_ = contents.observers.list.position();
  }
  if (contents.checkpoint) {
    resume_from(std::move(*contents.checkpoint));
    has_checkpoint_ = !ephemeral;
    checkpoint_version_ = version();
  }
  if (!store_->shared() && !contents.complete) return;

  // Mark the checkpoint as incomplete, and record the new epoch in a shared store.
  store::Write write = head_of(*snapshot());
  write.complete = false;
  write.drop_level = ephemeral;
  try {
    store_->write(*lease_, write);
  } catch (const Unavailable&) {
    if (store_->shared()) throw;
    spdlog::warn("environment {:?} is served from a store that takes no writes", id());
    checkpoint_version_ = 0;
  }
}

void LoadedEnvironment::hand_over(const Freeze& frozen, store::Transaction kind) {
  const SnapshotPtr last = snapshot();
  const bool observers_stored = !durable() || (settled_ && last->revision().time == stored().time);
  store::Write write = head_of(*last);
  if (!observers_stored) write.observers = at_rest(*last);
  if (keeps_checkpoints() || !durable()) {
    write.complete = true;
    if (!has_checkpoint_ || version() != checkpoint_version_) write.checkpoint = checkpoint(frozen);
  }
  write.kind = kind;
  write.release = true;
  // A shared store may have released the environment even if the write fails.
  if (store_->shared()) open_ = false;
  if (!observers_stored) marked_ = false;
  if (write.observers || write.complete || store_->shared()) {
    checkpoint_version_ = 0;
    add_or_write(write);
  }
  open_ = false;
}

void LoadedEnvironment::destroy() {
  open_ = false;
  if (!has_row_) return;
  try {
    store_->remove(*lease_, id(),
                   durable() ? store::Transaction::kWrite : store::Transaction::kAsyncWrite);
  } catch (const StaleEpoch&) {
    if (!store_->shared()) return;  // The first checkpoint never reached the store.
    open_ = true;
    throw;
  } catch (const Error&) {
    open_ = true;
    throw;
  }
}

}  // namespace skulk::service
