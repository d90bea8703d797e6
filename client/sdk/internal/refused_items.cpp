#include "client/sdk/internal/refused_items.hpp"

#include <grpcpp/support/status_code_enum.h>

#include <string>
#include <unordered_set>
#include <vector>

namespace skulk::sdk {
namespace {

/// `name` is that of `changes` in the frame, and `refused` has names such as "name.move[2]".
void drop_from(google::protobuf::Message& changes, const std::string& name,
               const std::unordered_set<std::string>& refused) {
  if (refused.contains(name)) changes.Clear();
  const google::protobuf::Reflection& lists = *changes.GetReflection();
  for (int f = 0; f < changes.GetDescriptor()->field_count(); ++f) {
    const google::protobuf::FieldDescriptor* list = changes.GetDescriptor()->field(f);
    if (!list->is_repeated()) continue;
    const std::string prefix = name + '.' + list->name() + '[';
    const int size = lists.FieldSize(changes, list);
    int kept = 0;
    for (int i = 0; i < size; ++i) {
      if (refused.contains(prefix + std::to_string(i) + ']')) continue;
      lists.SwapElements(&changes, list, kept++, i);
    }
    for (; kept < size; ++kept) lists.RemoveLast(&changes, list);
  }
}

/// Keeps the numbers of the placements at `kept`, of which there were `count`.
template <class Numbers>
void keep_placements(Numbers& numbers, int count, const std::vector<int>& kept) {
  const int each = numbers.size() / count;
  int end = 0;
  for (const int index : kept) {
    for (int i = 0; i < each; ++i) numbers[end++] = numbers[index * each + i];
  }
  numbers.Truncate(end);
}

void drop_from_crowd(v1::CrowdChanges& changes, const std::unordered_set<std::string>& refused) {
  drop_from(changes, "crowd_changes", refused);
  if (refused.contains("crowd_changes.settings")) changes.clear_settings();
  if (refused.contains("crowd_changes.place")) changes.clear_place();

  const int count = changes.place().handles_size();
  if (count == 0) return;
  std::vector<int> kept;
  for (int i = 0; i < count; ++i) {
    if (!refused.contains("crowd_changes.place.handles[" + std::to_string(i) + ']'))
      kept.push_back(i);
  }
  v1::Placements& place = *changes.mutable_place();
  keep_placements(*place.mutable_handles(), count, kept);
  keep_placements(*place.mutable_positions(), count, kept);
  keep_placements(*place.mutable_velocities(), count, kept);
  keep_placements(*place.mutable_headings_degrees(), count, kept);
}

}  // namespace

void drop_refused_items(const v1::TickResponse& reply, v1::TickRequest& frame) {
  if (reply.errors().empty()) return;
  std::unordered_set<std::string> refused;
  for (const v1::ItemError& error : reply.errors()) {
    const bool gone_already =
        error.code() == grpc::NOT_FOUND && (error.item().starts_with("observer_changes.remove[") ||
                                            error.item().starts_with("crowd_changes.remove["));
    if (!gone_already) refused.insert(error.item());
  }
  drop_from(*frame.mutable_observer_changes(), "observer_changes", refused);
  if (refused.contains("observer_changes.time")) frame.mutable_observer_changes()->clear_time();
  if (refused.contains("step_seconds")) frame.clear_step_seconds();
  drop_from(*frame.mutable_level_changes(), "level_changes", refused);
  drop_from_crowd(*frame.mutable_crowd_changes(), refused);
}

}  // namespace skulk::sdk
