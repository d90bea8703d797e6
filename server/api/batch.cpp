#include "server/api/batch.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "server/api/convert/path.hpp"
#include "server/api/convert/probe.hpp"
#include "server/api/convert/tactics.hpp"
#include "server/engine/core/parallel.hpp"
#include "server/engine/level/validate.hpp"

namespace skulk::service {
namespace {

constexpr double kInstant = 1e-9;  ///< Seconds.

}  // namespace

void plan_item(const Snapshot& snapshot, const v1::PathQuery& message, Place place,
               const Budget& share, const CancelCheck& cancelled, v1::Path* out) {
  throw_if_cancelled(cancelled);
  auto fault = fault_of(place, [&] {
    PathQuery query = from_proto(message);
    if (share.max_seconds == 0) {
      validate(query, snapshot.revision().time);
      return write(message.id(), Path{.status = PathStatus::kOutOfBudget, .cut_short = true}, out);
    }
    query.budget = {std::min(query.budget.max_seconds, share.max_seconds),
                    std::min(query.budget.max_expansions, share.max_expansions)};
    write(message.id(), snapshot.plan(query, cancelled), out);
    write(snapshot.warnings(query.profile), out->mutable_warnings());
  });
  if (fault) write_refusal(message.id(), *fault, out);
}

double Batch::seconds_spent() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

double Batch::seconds_left() const {
  if (budget_.max_seconds > limits::kTime) return kInfinity;
  return std::max(budget_.max_seconds - seconds_spent(), kInstant);
}

double Batch::seconds_to_give_up() const {
  if (budget_.max_seconds > limits::kTime) return kInfinity;
  return budget_.max_seconds + Budget::kGraceSeconds - seconds_spent();
}

void Batch::plan(const Repeated<v1::PathQuery>& queries, google::protobuf::Message* reply,
                 int paths_field) {
  if (queries.empty()) return;
  std::uint32_t expansions = budget_.max_expansions;
  if (expansions != Budget().max_expansions) expansions /= queries.size();
  google::protobuf::UnknownFieldSet* fields = reply->GetReflection()->MutableUnknownFields(reply);
  std::vector<std::string*> encoded(queries.size());
  for (std::string*& bytes : encoded) bytes = fields->AddLengthDelimited(paths_field);

  parallel_for(encoded.size(), [&](std::size_t item) {
    thread_local v1::Path path;  // Clearing keeps the memory of its points.
    path.Clear();
    const int i = static_cast<int>(item);
    const double seconds = seconds_to_give_up() > 0 ? seconds_left() : 0;
    plan_item(snapshot_, queries[i], {"queries", i}, {seconds, expansions}, cancelled_, &path);
    path.SerializeToString(encoded[item]);
    size_.add_encoded(encoded[item]->size());
  });
}

void Batch::probe(const Repeated<v1::Probe>& probes, Repeated<v1::ProbeResult>* out) {
  if (probes.empty()) return;
  for (const v1::Probe& probe : probes) out->Add()->set_id(probe.id());
  parallel_for(probes.size(), [&](std::size_t item) {
    throw_if_cancelled(cancelled_);
    const int i = static_cast<int>(item);
    v1::ProbeResult* result = out->Mutable(i);
    const double seconds = seconds_left() == kInstant ? 0 : seconds_to_give_up();
    auto fault = fault_of({"probes", i}, [&] {
      const Probe probe = from_proto(probes[i]);
      const auto answer = within_seconds(seconds, cancelled_, [&](const CancelCheck& stop) {
        return snapshot_.probe(probe, stop);
      });
      if (!answer)
        return write(Fault{"budget.max_seconds", "passed before this probe ended"}, result);
      write(*answer, result);
      write(snapshot_.warnings(probe.profile), result->mutable_warnings());
    });
    if (fault) write(*fault, result);
    size_.add(*result);
  });
}

void Batch::run_tactics(const Repeated<v1::TacticalQuery>& queries,
                        Repeated<v1::TacticalResult>* out) {
  if (queries.empty()) return;
  for (const v1::TacticalQuery& query : queries) out->Add()->set_id(query.id());
  parallel_for(queries.size(), [&](std::size_t item) {
    throw_if_cancelled(cancelled_);
    const int i = static_cast<int>(item);
    v1::TacticalResult* result = out->Mutable(i);
    auto fault = fault_of({"tactics", i}, [&] {
      TacticalQuery query = from_proto(queries[i]);
      query.max_seconds = std::min(query.max_seconds, seconds_left());
      write(snapshot_.run_tactic(query, cancelled_), result);
      write(snapshot_.warnings(query.profile), result->mutable_warnings());
    });
    if (fault) {
      result->set_status(v1::TACTICAL_STATUS_INVALID_QUERY);
      write(*fault, result);
    }
    size_.add(*result);
  });
}

}  // namespace skulk::service
