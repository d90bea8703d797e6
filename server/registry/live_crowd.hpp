#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "server/gate/admission.hpp"
#include "server/registry/memory_budget.hpp"
#include "server/registry/receipts.hpp"
#include "server/runtime/world.hpp"

namespace skulk::service {

/// The crowd of one epoch of an environment, shared between threads. The crowd has its own lock, so
/// it never waits for a query. It waits for a level change or the store only to move patrols or
/// agents' eyes.
class LiveCrowd {
 public:
  struct Unlock {
    void operator()(gate::Admission* line) const { line->give_turn_back({}); }
  };
  using Lock = std::unique_ptr<gate::Admission, Unlock>;

  /// Both must outlive the crowd. A step stops once `open` is false.
  LiveCrowd(World& world, const std::atomic<bool>& open)
      : world_(world),
        open_(open),
        size_(world.crowd().size()),
        bytes_(world.crowd().bytes()),
        used_(!world.crowd().empty()),
        paced_(world.crowd().settings().steps_per_second > 0) {}

  /// Callers are served in order, so back-to-back steps starve no one. First finishes a step
  /// that was cancelled. Throws as `step` does.
  [[nodiscard]] Lock lock(const CancelCheck& cancelled);

  /// The number of agents and bodies.
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const std::string& id() const { return world_.environment().id(); }
  /// An estimate of the crowd's memory.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  /// Whether a cancelled step waits for the next holder of the lock.
  [[nodiscard]] bool in_mid_step() const { return in_mid_step_; }
  /// Whether the crowd has ever been changed or stepped, or was not empty at the start.
  [[nodiscard]] bool used() const { return used_; }
  /// Whether the server steps the crowd.
  [[nodiscard]] bool paced() const { return paced_; }
  /// Counts the crowd's steps and changes, from 1.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  /// Counts the changes of `steps_per_second`.
  [[nodiscard]] std::uint64_t pace_version() const { return pace_version_; }
  /// Waits up to `patience` for `version` to pass `seen`. Returns false on a timeout.
  [[nodiscard]] bool wait_past(std::uint64_t seen, std::chrono::milliseconds patience);

  // The rest need the lock.

  /// These methods forward to World. A flow field allocates as it is solved, so the `reservation`
  /// of changes that set a field is kept until then.
  void update(const Snapshot& snapshot, const CrowdChanges& changes,
              const MemoryBudget::Reservation& reservation, std::vector<RefusedChange>* refused);
  void keep_time(const Snapshot& snapshot);
  /// Throws Cancelled, or Unavailable once the environment is closed. The lock must then be
  /// released.
  SnapshotPtr step(double seconds, const ObserverWriter& writer, const std::function<void()>& begun,
                   const CancelCheck& cancelled);
  SnapshotPtr move_eyes(const ObserverWriter& writer) { return world_.move_eyes(writer); }
  [[nodiscard]] FieldMap field_map(const SnapshotPtr& snapshot, std::string_view field_id,
                                   const CancelCheck& cancelled) {
    return world_.crowd().field_map(snapshot, field_id, cancelled);
  }
  [[nodiscard]] const CrowdSystem& crowd_system() const { return world_.crowd(); }
  /// Cached for all readers of this version.
  [[nodiscard]] std::shared_ptr<const CrowdState> state();
  /// The last version that may have given a handle to an id.
  [[nodiscard]] std::uint64_t naming_version() const { return naming_version_; }

  /// Updates and steps have separate receipts, since a frame can fail between the two.
  [[nodiscard]] Receipts& update_receipts() { return update_receipts_; }
  [[nodiscard]] Receipts& step_receipts() { return step_receipts_; }

 private:
  /// Room for the receipt of the largest update, with its handles, and for later receipts.
  static constexpr std::size_t kUpdateReceiptBytes = 8 << 20;

  void keep_for_fields(const CrowdChanges& changes, const MemoryBudget::Reservation& reservation,
                       const std::vector<RefusedChange>* refused);
  /// Calls `advance(check)` to take or finish a step, and publishes the result.
  void take_step(const CancelCheck& cancelled,
                 const std::function<void(const CancelCheck&)>& advance);
  void announce();

  gate::Admission line_{{.most = {.running = 1}}};
  World& world_;
  const std::atomic<bool>& open_;
  std::shared_ptr<const CrowdState> state_;
  std::map<std::string, MemoryBudget::Reservation> unsolved_fields_;
  Receipts update_receipts_{kUpdateReceiptBytes};
  Receipts step_receipts_;
  std::uint64_t naming_version_ = 1;

  std::atomic<std::size_t> size_, bytes_;
  std::atomic<bool> used_, paced_, in_mid_step_ = false;
  std::atomic<std::uint64_t> pace_version_ = 0;

  std::mutex news_mutex_;
  std::condition_variable news_;
  std::atomic<std::uint64_t> version_ = 1;  ///< Written under both locks.
};

}  // namespace skulk::service
