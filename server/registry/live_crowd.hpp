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

/// The crowd of one epoch of an environment, as threads share it. Its lock is not the
/// environment's, so it never waits for a query. It waits for a change to the level or the store
/// only when there are patrols to move or eyes to carry.
class LiveCrowd {
 public:
  struct Unlock {
    void operator()(gate::Admission* line) const { line->give_turn_back({}); }
  };
  using Lock = std::unique_ptr<gate::Admission, Unlock>;

  /// The world must outlive it.
  explicit LiveCrowd(World& world)
      : world_(world),
        size_(world.crowd().size()),
        used_(!world.crowd().empty()),
        paced_(world.crowd().settings().steps_per_second > 0) {}

  /// Callers get it in their order of arrival, so steps that follow each other without a pause keep
  /// no one out. Throws Cancelled.
  [[nodiscard]] Lock lock(const CancelCheck& cancelled);

  /// Agents and bodies.
  [[nodiscard]] std::size_t size() const { return size_; }
  /// Whether it has ever been changed or stepped, or came with something in it.
  [[nodiscard]] bool used() const { return used_; }
  /// Whether the server steps it.
  [[nodiscard]] bool paced() const { return paced_; }
  /// Counts its steps and changes, from 1.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  /// Counts the changes of `steps_per_second`.
  [[nodiscard]] std::uint64_t pace_version() const { return pace_version_; }
  /// Whether `version` has passed `seen`, or does within `patience`.
  [[nodiscard]] bool wait_past(std::uint64_t seen, std::chrono::milliseconds patience);

  // The rest need the lock.

  /// These are World's. A field takes its memory only in its first step, so the
  /// `reservation` of changes that set one is kept until then.
  void update(const Snapshot& snapshot, const CrowdChanges& changes,
              const MemoryBudget::Reservation& reservation, std::vector<RefusedChange>* refused);
  void keep_time(const Snapshot& snapshot);
  SnapshotPtr step(double seconds, const ObserverWriter& writer,
                   const std::function<void()>& stepped);
  SnapshotPtr move_eyes(const ObserverWriter& writer) { return world_.move_eyes(writer); }
  [[nodiscard]] FieldMap field_map(const SnapshotPtr& snapshot, std::string_view field_id) {
    return world_.crowd().field_map(snapshot, field_id);
  }
  [[nodiscard]] const CrowdSystem& crowd_system() const { return world_.crowd(); }
  /// Gathered once for all who read this version.
  [[nodiscard]] std::shared_ptr<const CrowdState> state();
  /// The last version that may have given a handle to an id.
  [[nodiscard]] std::uint64_t naming_version() const { return naming_version_; }

  /// Apart, since a frame can fail between its changes and its step.
  [[nodiscard]] Receipts& update_receipts() { return update_receipts_; }
  [[nodiscard]] Receipts& step_receipts() { return step_receipts_; }

 private:
  /// Room for the handles of the largest update, and for those that follow it.
  static constexpr std::size_t kUpdateReceiptBytes = 8 << 20;

  void keep_for_fields(const CrowdChanges& changes, const MemoryBudget::Reservation& reservation,
                       const std::vector<RefusedChange>* refused);
  void announce();

  gate::Admission line_{{.running = 1}, 0, 1};
  World& world_;
  std::shared_ptr<const CrowdState> state_;
  std::map<std::string, MemoryBudget::Reservation> unsolved_fields_;
  Receipts update_receipts_{kUpdateReceiptBytes};
  Receipts step_receipts_;
  std::uint64_t naming_version_ = 1;

  std::atomic<std::size_t> size_;
  std::atomic<bool> used_, paced_;
  std::atomic<std::uint64_t> pace_version_ = 0;

  std::mutex news_mutex_;
  std::condition_variable news_;
  std::atomic<std::uint64_t> version_ = 1;  ///< Written under both locks.
};

}  // namespace skulk::service
