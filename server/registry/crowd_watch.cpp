#include "server/registry/crowd_watch.hpp"

#include <algorithm>

#include "server/api/convert/crowd.hpp"
#include "server/api/convert/environment.hpp"

namespace skulk::service {

CrowdWatch::CrowdWatch(const v1::WatchCrowdRequest& request, LoadedPtr loaded)
    : loaded_(std::move(loaded)), use_(*loaded_), crowd_(loaded_->crowd()) {
  if (request.has_after_event()) seen_event_ = request.after_event();
}

bool CrowdWatch::next(const CancelCheck& cancelled, v1::WatchCrowdResponse* message) {
  constexpr std::chrono::milliseconds kPatience{100};
  if (!crowd_.wait_past(seen_version_, kPatience)) return false;

  LiveCrowd::Lock lock = crowd_.lock(cancelled);
  const SnapshotPtr snapshot = loaded_->snapshot();
  crowd_.keep_time(*snapshot);
  const std::shared_ptr<const CrowdState> state = crowd_.state();
  const std::uint64_t after = seen_event_.value_or(state->last_event);
  const std::vector<CrowdEvent> events = crowd_.crowd_system().events_after(after);
  if (crowd_.naming_version() > seen_version_) name_newcomers(*state, message->mutable_members());
  seen_version_ = crowd_.version();
  lock.reset();

  seen_event_ = std::max(after, state->last_event);
  write(snapshot->revision(), message->mutable_revision());
  write(*state, message->mutable_state());
  write(events, message->mutable_events());
  return true;
}

void CrowdWatch::name_newcomers(const CrowdState& state, Repeated<v1::Member>* out) {
  for (const MemberState& member : state.members) {
    const std::string& id = crowd_.crowd_system().id_of(member.handle);
    std::string& known = named_[member.handle];
    if (known == id) continue;
    known = id;
    v1::Member* newcomer = out->Add();
    newcomer->set_id(id);
    newcomer->set_handle(member.handle);
  }
  // Forget removed members in bulk, so that `named_` stays within twice the crowd's size.
  if (named_.size() <= 2 * state.members.size()) return;
  std::erase_if(named_, [&](const auto& name) {
    return !std::ranges::binary_search(state.members, name.first, {}, &MemberState::handle);
  });
}

}  // namespace skulk::service
