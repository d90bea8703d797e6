#include "server/registry/changes.hpp"

#include <map>
#include <string>

#include "server/api/convert/changes.hpp"
#include "server/api/convert/environment.hpp"
#include "server/api/item_errors.hpp"

namespace skulk::service {
namespace {

template <typename Reply>
void write_update(const Update& update, Reply* reply) {
  write(update.snapshot->revision(), reply->mutable_revision());
  write(update.moved_eyes, reply->mutable_moved_eyes());
}

/// The frame field that holds the fault's list. Level and observer changes share no list name.
std::string part_with(const Fault& fault) {
  const bool of_observers =
      v1::ObserverChanges::descriptor()->FindFieldByName(fault.list()) != nullptr;
  return of_observers ? "observer_changes" : "level_changes";
}

Fault in_frame(const Fault& fault) {
  return fault.field.empty() ? fault : fault.within(part_with(fault));
}

store::Receipt level_part_of(const store::Receipt& receipt) {
  store::Receipt part;
  part.set_request_id(receipt.request_id());
  for (const v1::ItemError& error : receipt.errors()) {
    if (error.item().starts_with("level_changes")) *part.add_errors() = error;
  }
  return part;
}

/// One request's change to an environment. Holds the writer's lock.
class Change {
 public:
  Change(const v1::LevelChanges& level, const v1::ObserverChanges& observers,
         const std::string& request_id, LoadedEnvironment& loaded, Quota& quota,
         const CancelCheck& cancelled)
      : level_(&level),
        observers_(&observers),
        loaded_(loaded),
        quota_(quota),
        cancelled_(cancelled) {
    check_id_size(request_id, "request_id");
    receipt_.set_request_id(request_id);
    lock_ = loaded.lock(cancelled);
  }

  Update apply_whole() {
    return once([&] { return within({"changes"}, [&] { return attempt(false); }); });
  }

  Update apply_leniently(Repeated<v1::ItemError>* errors) {
    Update update = once([&] { return what_can_be_stored(); });
    errors->Swap(receipt_.mutable_errors());
    return update;
  }

 private:
  void drop_level() { level_ = &v1::LevelChanges::default_instance(); }

  template <typename Apply>
  Update once(const Apply& apply) {
    if (const store::Receipt* known = loaded_.receipts().find(receipt_.request_id())) {
      receipt_ = *known;
      // A retry reports every moved eye, which includes those in the first reply.
      const SnapshotPtr snapshot = loaded_.snapshot();
      return {snapshot, snapshot->observers()};
    }
    const bool of_level = level_->ByteSizeLong() > 0;
    if (const store::Receipt* earlier = loaded_.level_receipts().find(receipt_.request_id())) {
      receipt_ = *earlier;
      drop_level();
    }
    Update update = apply();
    loaded_.receipts().add(receipt_);
    if (of_level) loaded_.level_receipts().add(level_part_of(receipt_));
    return update;
  }

  /// Bad items go into the receipt if `lenient`, and throw otherwise.
  Update attempt(bool lenient) {
    const SnapshotPtr before = loaded_.snapshot();
    const std::uint64_t expected = level_->expected_level_change();
    if (expected != 0 && expected != before->revision().level_change) {
      throw StaleLevel(
          "expected_level_change",
          fmt::format("is {}, but the level is at {}", expected, before->revision().level_change));
    }
    const Quota::Reservation reservation =
        quota_.admit(loaded_.id(), *level_, *observers_, *before);

    // The engine refuses an unconverted item for its blank id. Report the real fault instead.
    std::map<std::string, std::pair<std::string, Fault>> unconverted;
    const OnFault keep = [&](const std::string& id, const Fault& fault) {
      unconverted[fault.item()] = {id, fault};
    };
    std::vector<RefusedChange> refused;
    const auto with_refusals = [&] {
      store::Receipt receipt = receipt_;
      for (const RefusedChange& change : refused) {
        const std::string item = change.fault.item();
        const auto& [id, fault] =
            unconverted.try_emplace(item, change.id, change.fault).first->second;
        write_error(id, part_with(fault) + '.' + item, in_frame(fault), code_behind(change),
                    receipt.add_errors());
      }
      return receipt;
    };
    const auto approve = [&](const Snapshot& after) {
      quota_.check(*before, after);
      return level_part_of(with_refusals());
    };
    const OnFault on_fault = lenient ? keep : nullptr;
    Update update = loaded_.update(changes_of(*level_, on_fault), changes_of(*observers_, on_fault),
                                   cancelled_, lenient ? &refused : nullptr, approve);
    receipt_ = with_refusals();
    return update;
  }

  /// If the store fails, drops the level changes first, since observer changes seldom need it.
  Update what_can_be_stored() {
    while (true) {
      try {
        return attempt(true);
      } catch (const StaleLevel& error) {
        write_error("", "level_changes", in_frame(error.fault()), StatusCode::kAborted,
                    receipt_.add_errors());
        drop_level();
      } catch (const Unavailable& error) {
        const bool of_level = level_->ByteSizeLong() > 0;
        if (!of_level && observers_->ByteSizeLong() == 0) throw;
        const std::string item = of_level ? "level_changes" : "observer_changes";
        write_error("", item, error.fault().within(item), StatusCode::kUnavailable,
                    receipt_.add_errors());
        if (!of_level) observers_ = &v1::ObserverChanges::default_instance();
        drop_level();
      }
    }
  }

  const v1::LevelChanges* level_;
  const v1::ObserverChanges* observers_;
  LoadedEnvironment& loaded_;
  Quota& quota_;
  const CancelCheck& cancelled_;
  LoadedEnvironment::Lock lock_;
  store::Receipt receipt_;
};

}  // namespace

void apply(const v1::UpdateLevelRequest& request, LoadedEnvironment& loaded, Quota& quota,
           const CancelCheck& cancelled, v1::UpdateLevelResponse* reply) {
  Change change(request.changes(), v1::ObserverChanges::default_instance(), request.request_id(),
                loaded, quota, cancelled);
  write_update(change.apply_whole(), reply);
}

void apply(const v1::UpdateObserversRequest& request, LoadedEnvironment& loaded, Quota& quota,
           const CancelCheck& cancelled, v1::UpdateObserversResponse* reply) {
  Change change(v1::LevelChanges::default_instance(), request.changes(), request.request_id(),
                loaded, quota, cancelled);
  write_update(change.apply_whole(), reply);
}

SnapshotPtr apply(const v1::TickRequest& frame, LoadedEnvironment& loaded, Quota& quota,
                  const CancelCheck& cancelled, v1::TickResponse* reply) try {
  const bool idle =
      frame.level_changes().ByteSizeLong() == 0 && frame.observer_changes().ByteSizeLong() == 0;
  const Update update = idle ? Update{loaded.snapshot()}
                             : Change(frame.level_changes(), frame.observer_changes(),
                                      frame.request_id(), loaded, quota, cancelled)
                                   .apply_leniently(reply->mutable_errors());
  write_update(update, reply);
  return update.snapshot;
} catch (LimitExceeded& error) {
  error.restate(in_frame(error.fault()));
  throw;
}

}  // namespace skulk::service
