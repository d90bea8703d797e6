#include "server/registry/crowd_update.hpp"

#include <unordered_set>

#include "server/api/convert/crowd.hpp"
#include "server/api/convert/placements.hpp"
#include "server/api/item_errors.hpp"

namespace skulk::service {
namespace {

void add_item_error(const std::string& id, const Fault& fault, StatusCode code,
                    store::Receipt& receipt) {
  const auto in_frame = [](const Fault& inner) { return as_packed(inner).within("crowd_changes"); };
  write_error(id, in_frame({fault.item()}).field, in_frame(fault), code, receipt.add_errors());
}

}  // namespace

CrowdUpdate::CrowdUpdate(const v1::CrowdChanges& message, ErrorPolicy policy)
    : message_(message), policy_(policy) {
  const OnFault keep = [&](const std::string& id, const Fault& fault) {
    unconverted_[fault.item()] = {id, fault};
  };
  changes_ = within({"changes"}, [&] {
    return changes_of(message, policy == ErrorPolicy::kLenient ? keep : nullptr);
  });
}

store::Receipt CrowdUpdate::apply(const std::string& request_id, LiveCrowd& crowd,
                                  const Snapshot& snapshot, Quota& quota) {
  if (const store::Receipt* known = crowd.update_receipts().find(request_id)) return *known;
  store::Receipt receipt;
  receipt.set_request_id(request_id);
  if (policy_ == ErrorPolicy::kLenient) {
    apply_leniently(crowd, snapshot, quota, receipt);
  } else {
    within({"changes"}, [&] { quota.check_eyes(changes_, crowd.crowd_system(), snapshot); });
    const Quota::Reservation reservation = quota.admit(crowd.id(), changes_, crowd.crowd_system());
    restated([](const Fault& fault) { return as_packed(fault).within("changes"); },
             [&] { crowd.update(snapshot, changes_, reservation, nullptr); });
    note_handles(crowd.crowd_system(), receipt);
  }
  crowd.update_receipts().add(receipt);
  return receipt;
}

void CrowdUpdate::apply_leniently(LiveCrowd& crowd, const Snapshot& snapshot, Quota& quota,
                                  store::Receipt& receipt) {
  Quota::Reservation reservation;
  try {
    quota.check_eyes(changes_, crowd.crowd_system(), snapshot);
    reservation = quota.admit(crowd.id(), changes_, crowd.crowd_system());
  } catch (const LimitExceeded& error) {
    return write_error("", "crowd_changes", error.fault().within("crowd_changes"), code_of(error),
                       receipt.add_errors());
  }
  std::vector<RefusedChange> refused;
  crowd.update(snapshot, changes_, reservation, &refused);

  // The engine refuses an unconverted item for its blank id. Report the real fault instead.
  for (const RefusedChange& change : refused) {
    const std::string item = change.fault.item();
    auto blank = unconverted_.extract(item);
    const auto& [id, fault] = blank ? blank.mapped() : std::pair(change.id, change.fault);
    add_item_error(id, fault, code_behind(change), receipt);
  }
  for (const auto& [item, cause] : unconverted_) {
    add_item_error(cause.first, cause.second, StatusCode::kInvalidArgument, receipt);
  }
  note_handles(crowd.crowd_system(), receipt);
}

void CrowdUpdate::note_handles(const CrowdSystem& crowd_system, store::Receipt& receipt) const {
  // A refused item gets no handle, even if an existing member has its id.
  std::unordered_set<std::string_view> refused;
  for (const v1::ItemError& error : receipt.errors()) refused.insert(error.item());
  const auto note = [&](const auto& members, std::string_view list) {
    for (std::size_t i = 0; i < members.size(); ++i) {
      const bool left_out =
          !refused.empty() && refused.contains(fmt::format("crowd_changes.{}[{}]", list, i));
      receipt.add_handles(left_out ? 0 : crowd_system.handle_of(members[i].id));
    }
  };
  note(changes_.set_agents, "set_agents");
  note(changes_.set_bodies, "set_bodies");
}

void CrowdUpdate::write_members(const store::Receipt& receipt, Repeated<v1::Member>* out) const {
  const int agents = message_.set_agents_size();
  // The two counts differ if a request id is reused for other changes.
  const int count = std::min(receipt.handles_size(), agents + message_.set_bodies_size());
  for (int i = 0; i < count; ++i) {
    if (receipt.handles(i) == 0) continue;
    v1::Member* member = out->Add();
    member->set_id(i < agents ? message_.set_agents(i).id() : message_.set_bodies(i - agents).id());
    member->set_handle(receipt.handles(i));
  }
}

}  // namespace skulk::service
