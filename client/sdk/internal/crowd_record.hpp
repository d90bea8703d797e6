#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <variant>
#include <vector>

#include "skulk/v1/crowd.pb.h"
#include "skulk/v1/observer.pb.h"

namespace skulk::sdk {

/// The part of a crowd that one handle has set, as it last saw it. Not thread-safe.
class CrowdRecord {
 public:
  using Members = google::protobuf::RepeatedPtrField<v1::Member>;
  using Events = google::protobuf::RepeatedPtrField<v1::Event>;

  /// Notes acknowledged changes, with the `members` of their reply. Returns the removal of the
  /// observers that went with their agents' eyes. Cost: linear in the changes.
  [[nodiscard]] v1::ObserverChanges note(const v1::CrowdChanges& changes, const Members& members);

  /// Passes over a state that is no later than the last. Cost: one copy of its packed arrays, which
  /// are read only when a member is changed or restored.
  void note(const v1::CrowdState& state, const Events& events);

  [[nodiscard]] bool empty() const {
    return entries_.empty() && fields_.empty() && trees_.empty() && teams_.empty() && !settings_;
  }

  /// Whether it has told the server to step the crowd.
  [[nodiscard]] bool paced() const { return settings_ && settings_->steps_per_second() > 0; }

  /// The changes that bring it back to a server that has the crowd `present`. They replace nothing.
  /// If one of its members is there, another client has restored them: it sends none, and forgets
  /// those that are missing. Throws FAILED_PRECONDITION if an id and its handle have parted.
  [[nodiscard]] v1::CrowdChanges repair(const v1::CrowdChanges& present);

  /// Goes on in a new epoch, whose steps count from 0.
  void begin();

 private:
  using Handle = std::uint32_t;

  struct Entry {
    std::variant<v1::Agent, v1::Body> member;
    std::uint64_t step = 0;  ///< Only the state of a later step is newer than `member`.

    [[nodiscard]] const std::string& id() const;
  };

  void apply(const v1::CrowdChanges& changes, const Members& members);
  void set(const v1::Field& field);
  void set(v1::Agent agent, Handle handle);
  void set(v1::Body body, Handle handle);
  void insert(Entry entry, Handle handle);
  void remove(const std::string& id);
  void place(const v1::Placements& placements);

  /// The ids of its agents that are observers, among those that the changes replace or remove.
  [[nodiscard]] std::vector<std::string> observers_in(const v1::CrowdChanges& changes) const;
  [[nodiscard]] bool is_observer(const std::string& id) const;
  /// Where a handle stands in `state_`.
  [[nodiscard]] std::optional<int> index_of(Handle handle) const;
  /// Brings the entry up to `state_`. Null if there is none.
  Entry* current(Handle handle);
  v1::Agent* current_agent(const std::string& id);
  /// Brings all up to `state_`, and forgets those that another client has removed.
  void catch_up();
  /// The handles of its members that are in `present`.
  [[nodiscard]] std::unordered_set<Handle> found_in(const v1::CrowdChanges& present) const;
  template <class Keep>
  void keep_only(const Keep& keep);

  std::unordered_map<Handle, Entry> entries_;
  std::unordered_map<std::string, Handle> handles_;
  std::unordered_set<Handle> unseen_;  ///< In no state yet: one that lacks them may be older.
  std::map<std::string, v1::Field> fields_;
  std::map<std::string, v1::Tree> trees_;
  std::map<std::string, v1::Team> teams_;
  std::optional<v1::CrowdSettings> settings_;
  v1::CrowdState state_;
};

}  // namespace skulk::sdk
