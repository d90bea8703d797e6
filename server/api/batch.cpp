#include "server/api/batch.hpp"

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include "server/api/convert/path.hpp"
#include "server/api/convert/probe.hpp"
#include "server/api/convert/tactics.hpp"
#include "server/engine/core/parallel.hpp"

namespace skulk::service {
namespace {

/// Divides a batch's budget among its queries.
class SharedBudget {
 public:
  SharedBudget(Budget budget, std::size_t queries) : budget_(budget) {
    if (queries > 0 && budget.max_expansions != Budget().max_expansions) {
      budget_.max_expansions /= queries;
    }
  }

  /// The budget of a query that starts now. Never 0 seconds, so the query is still validated.
  [[nodiscard]] Budget share() const {
    constexpr double kInstant = 1e-9;
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
    return {std::max(budget_.max_seconds - spent.count(), kInstant), budget_.max_expansions};
  }

 private:
  Budget budget_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace

void plan_item(const Snapshot& snapshot, const v1::PathQuery& message, Place place,
               const Budget& share, const CancelCheck& cancelled, v1::Path* out) {
  throw_if_cancelled(cancelled);
  auto fault = fault_of(place, [&] {
    PathQuery query = from_proto(message);
    query.budget = {std::min(query.budget.max_seconds, share.max_seconds),
                    std::min(query.budget.max_expansions, share.max_expansions)};
    write(message.id(), snapshot.plan(query, cancelled), out);
    write(snapshot.warnings(query.profile), out->mutable_warnings());
  });
  if (fault) write_refusal(message.id(), *fault, out);
}

void plan_batch(const Snapshot& snapshot, const Repeated<v1::PathQuery>& queries,
                const Budget& budget, const CancelCheck& cancelled,
                google::protobuf::Message* reply, int paths_field) {
  const SharedBudget shared(budget, queries.size());
  google::protobuf::UnknownFieldSet* fields = reply->GetReflection()->MutableUnknownFields(reply);
  std::vector<std::string*> encoded(queries.size());
  for (std::string*& bytes : encoded) bytes = fields->AddLengthDelimited(paths_field);

  parallel_for(encoded.size(), [&](std::size_t item) {
    thread_local v1::Path path;  // Reused, to keep the capacity of its points.
    path.Clear();
    const int i = static_cast<int>(item);
    plan_item(snapshot, queries[i], {"queries", i}, shared.share(), cancelled, &path);
    path.SerializeToString(encoded[item]);
  });
}

void probe_batch(const Snapshot& snapshot, const Repeated<v1::Probe>& probes,
                 const CancelCheck& cancelled, Repeated<v1::ProbeResult>* out) {
  if (probes.empty()) return;
  for (const v1::Probe& probe : probes) out->Add()->set_id(probe.id());
  parallel_for(probes.size(), [&](std::size_t item) {
    throw_if_cancelled(cancelled);
    const int i = static_cast<int>(item);
    v1::ProbeResult* result = out->Mutable(i);
    auto fault = fault_of({"probes", i}, [&] {
      const Probe probe = from_proto(probes[i]);
      write(snapshot.probe(probe, cancelled), result);
      write(snapshot.warnings(probe.profile), result->mutable_warnings());
    });
    if (fault) write(*fault, result);
  });
}

void tactics_batch(const Snapshot& snapshot, const Repeated<v1::TacticalQuery>& queries,
                   const CancelCheck& cancelled, Repeated<v1::TacticalResult>* out) {
  if (queries.empty()) return;
  for (const v1::TacticalQuery& query : queries) out->Add()->set_id(query.id());
  parallel_for(queries.size(), [&](std::size_t item) {
    throw_if_cancelled(cancelled);
    const int i = static_cast<int>(item);
    v1::TacticalResult* result = out->Mutable(i);
    auto fault = fault_of({"tactics", i}, [&] {
      const TacticalQuery query = from_proto(queries[i]);
      write(snapshot.run_tactic(query, cancelled), result);
      write(snapshot.warnings(query.profile), result->mutable_warnings());
    });
    if (!fault) return;
    result->set_status(v1::TACTICAL_STATUS_INVALID_QUERY);
    write(*fault, result);
  });
}

}  // namespace skulk::service
