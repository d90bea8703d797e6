#include "client/sdk/refused_items.hpp"

#include <grpcpp/support/status_code_enum.h>

#include <string>
#include <unordered_set>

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

}  // namespace

void drop_refused_items(const v1::TickResponse& reply, v1::TickRequest& frame) {
  if (reply.errors().empty()) return;
  std::unordered_set<std::string> refused;
  for (const v1::ItemError& error : reply.errors()) {
    const bool gone_already =
        error.code() == grpc::NOT_FOUND && error.item().starts_with("observer_changes.remove[");
    if (!gone_already) refused.insert(error.item());
  }
  drop_from(*frame.mutable_observer_changes(), "observer_changes", refused);
  drop_from(*frame.mutable_level_changes(), "level_changes", refused);
}

}  // namespace skulk::sdk
