#include "server/registry/crowds.hpp"

#include "server/api/convert/crowd.hpp"
#include "server/api/convert/environment.hpp"
#include "server/api/convert/mind.hpp"
#include "server/api/item_errors.hpp"
#include "server/registry/changes.hpp"
#include "server/registry/crowd_update.hpp"
#include "server/registry/observer_writer.hpp"

namespace skulk::service {

/// One request's access to a crowd. Holds the crowd's lock.
class Crowds::Visit {
  LoadedEnvironment::Use use_;
  LoadedEnvironment& loaded_;
  const Quota& quota_;
  const CancelCheck& cancelled_;

 public:
  Visit(LoadedEnvironment& loaded, const Quota& quota, const CancelCheck& cancelled)
      : use_(loaded),
        loaded_(loaded),
        quota_(quota),
        cancelled_(cancelled),
        crowd(loaded.crowd()),
        lock_(crowd.lock(cancelled)) {
    loaded.check_open();
    snapshot = loaded.snapshot();
    crowd.keep_time(*snapshot);
  }

  /// Afterwards `snapshot` shows the agents' eyes.
  void move_eyes() {
    if (SnapshotPtr moved = crowd.move_eyes(observer_writer(loaded_, quota_, cancelled_))) {
      snapshot = std::move(moved);
    }
  }

  /// Takes a step and returns its receipt. A repeated request id returns the first receipt instead.
  /// A step of 0 seconds only reads, and keeps no receipt. If `lenient`, a step that is refused or
  /// cannot be stored is an error in the receipt.
  store::Receipt step_once(CrowdStepper& stepper, double seconds, const std::string& request_id,
                           bool lenient) {
    if (const store::Receipt* known = crowd.step_receipts().find(request_id)) {
      if (seconds != 0) move_eyes();
      return *known;
    }
    store::Receipt receipt;
    receipt.set_request_id(request_id);
    receipt.set_last_event(crowd.crowd_system().last_event());
    if (seconds == 0) return receipt;
    bool stepped = false;
    const auto refuse = [&](const Error& error) {
      if (stepped || !lenient) throw;
      loaded_.check_open();
      write_error("", "step_seconds", {"step_seconds", error.fault().reason}, code_of(error),
                  receipt.add_errors());
      crowd.step_receipts().add(receipt);
    };
    try {
      snapshot = stepper.step(loaded_, seconds, cancelled_, [&] {
        stepped = true;
        crowd.step_receipts().add(receipt);
      });
    } catch (const InvalidInput& error) {
      refuse(error);
    } catch (const Unavailable& error) {
      refuse(error);
    } catch (const LimitExceeded& error) {
      if (error.fault().field != "seconds") throw;
      refuse(error);
    }
    return receipt;
  }

  /// Unlocks the crowd. Do not use `crowd` afterwards.
  void end() { lock_.reset(); }

  /// Unlocks the crowd, and writes its state and the events numbered above `after`.
  void end_with_report(std::uint64_t after, v1::CrowdState* state_out,
                       Repeated<v1::Event>* events_out) {
    const std::shared_ptr<const CrowdState> state = crowd.state();
    const std::vector<CrowdEvent> events = crowd.crowd_system().events_after(after);
    end();
    write(*state, state_out);
    write(events, events_out);
  }

  LiveCrowd& crowd;
  SnapshotPtr snapshot;  ///< Taken under the lock, so that agents never meet an earlier revision.

 private:
  LiveCrowd::Lock lock_;
};

void Crowds::update(const v1::UpdateCrowdRequest& request, const LoadedPtr& loaded,
                    const CancelCheck& cancelled, v1::UpdateCrowdResponse* reply) {
  check_id_size(request.request_id(), "request_id");
  if (request.changes().ByteSizeLong() == 0) {
    return write(loaded->snapshot()->revision(), reply->mutable_revision());
  }
  within({"changes"}, [&] { check_counts(request.changes(), quota_.limits().agents); });
  CrowdUpdate changes(request.changes(), CrowdUpdate::ErrorPolicy::kWhole);

  Visit visit(*loaded, quota_, cancelled);
  const store::Receipt receipt = apply(changes, request.request_id(), loaded, visit);
  visit.move_eyes();
  write(visit.crowd.crowd_system().warnings(changes.changes(), *visit.snapshot),
        reply->mutable_warnings());
  visit.end();
  write(visit.snapshot->revision(), reply->mutable_revision());
  changes.write_members(receipt, reply->mutable_members());
}

void Crowds::step(const v1::StepCrowdRequest& request, LoadedEnvironment& loaded,
                  const CancelCheck& cancelled, v1::StepCrowdResponse* reply) {
  check_id_size(request.request_id(), "request_id");
  Visit visit(loaded, quota_, cancelled);
  const store::Receipt receipt =
      visit.step_once(stepper_, request.seconds(), request.request_id(), false);
  visit.end_with_report(request.has_after_event() ? request.after_event() : receipt.last_event(),
                        reply->mutable_state(), reply->mutable_events());
  write(visit.snapshot->revision(), reply->mutable_revision());
}

void Crowds::get(LoadedEnvironment& loaded, const CancelCheck& cancelled,
                 v1::GetCrowdResponse* reply) const {
  Visit visit(loaded, quota_, cancelled);
  const CrowdChanges record = visit.crowd.crowd_system().record();
  const std::shared_ptr<const CrowdState> state = visit.crowd.state();
  visit.end();
  write(visit.snapshot->revision(), reply->mutable_revision());
  write(record, reply->mutable_crowd());
  write(*state, reply->mutable_state());
}

void Crowds::get_field(const v1::GetFieldRequest& request, LoadedEnvironment& loaded,
                       const CancelCheck& cancelled, const Send<v1::GetFieldResponse>& send) const {
  require(!request.field_id().empty(), "field_id");
  Visit visit(loaded, quota_, cancelled);
  const FieldMap map = visit.crowd.field_map(visit.snapshot, request.field_id(), cancelled);
  visit.end();
  quota_.check_reply(map.costs.size() * (sizeof(float) + sizeof(Vec2)));
  send_field(visit.snapshot->revision(), map, send);
}

void Crowds::get_minds(const v1::GetMindsRequest& request, LoadedEnvironment& loaded,
                       const CancelCheck& cancelled, v1::GetMindsResponse* reply) const {
  check_count(request.ids_size(), quota_.limits().agents + quota_.limits().observers, "ids");
  const std::vector<std::string> ids = from_proto(request.ids());
  Visit visit(loaded, quota_, cancelled);
  const std::vector<MindReport> minds = visit.crowd.crowd_system().minds(*visit.snapshot, ids);
  visit.end();
  write(visit.snapshot->revision(), reply->mutable_revision());
  for (const MindReport& mind : minds) write(mind, reply->add_minds());
}

void Crowds::get_probability_map(const v1::GetProbabilityMapRequest& request,
                                 LoadedEnvironment& loaded, const CancelCheck& cancelled,
                                 v1::GetProbabilityMapResponse* reply) const {
  Visit visit(loaded, quota_, cancelled);
  const ProbabilityMap map = visit.crowd.crowd_system().probability_map(
      visit.snapshot, request.team(), request.enemy_id(), cancelled);
  visit.end();
  write(visit.snapshot->revision(), reply->mutable_revision());
  write(map, reply);
}

SnapshotPtr Crowds::play(const v1::TickRequest& frame, const LoadedPtr& loaded,
                         std::optional<std::uint64_t> seen_event, const CancelCheck& cancelled,
                         v1::TickResponse* reply) {
  // Both parts that touch the crowd share one visit, so that no other step comes between them.
  std::optional<Visit> begun;
  const auto visit = [&]() -> Visit& {
    if (begun) return *begun;
    check_id_size(frame.request_id(), "request_id");
    return begun.emplace(*loaded, quota_, cancelled);
  };

  FrameParts parts;
  parts.change_environment = [&] {
    return service::apply(frame, *loaded, quota_, cancelled, reply);
  };
  if (frame.crowd_changes().ByteSizeLong() > 0) {
    parts.change_crowd = [&] {
      CrowdUpdate changes(frame.crowd_changes(), CrowdUpdate::ErrorPolicy::kLenient);
      const store::Receipt receipt = apply(changes, frame.request_id(), loaded, visit());
      reply->mutable_errors()->MergeFrom(receipt.errors());
      changes.write_members(receipt, reply->mutable_members());
      visit().move_eyes();
      write(visit().crowd.crowd_system().warnings(changes.changes(), *visit().snapshot),
            reply->mutable_warnings());
      return visit().snapshot;
    };
  }
  if (frame.has_step_seconds()) {
    parts.step = [&] {
      const store::Receipt receipt =
          visit().step_once(stepper_, frame.step_seconds(), frame.request_id(), true);
      reply->mutable_errors()->MergeFrom(receipt.errors());
      visit().end_with_report(
          frame.has_after_event() ? frame.after_event() : seen_event.value_or(receipt.last_event()),
          reply->mutable_crowd_state(), reply->mutable_events());
      return visit().snapshot;
    };
  }
  SnapshotPtr snapshot = World::play(parts);
  write(snapshot->revision(), reply->mutable_revision());
  return snapshot;
}

store::Receipt Crowds::apply(CrowdUpdate& changes, const std::string& request_id,
                             const LoadedPtr& loaded, Visit& visit) {
  LiveCrowd& crowd = visit.crowd;
  const std::uint64_t pace = crowd.pace_version();
  store::Receipt receipt = changes.apply(request_id, crowd, *visit.snapshot, quota_);
  if (crowd.pace_version() != pace) stepper_.keep_stepping(loaded);
  return receipt;
}

}  // namespace skulk::service
