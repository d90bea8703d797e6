#include "server/engine/tactics/run_tactic.hpp"

#include "server/engine/tactics/questions.hpp"

namespace skulk {

TacticalAnswer run_tactic(const TacticalInputs& inputs, const TacticalQuery& query,
                          const CancelCheck& cancelled) {
  throw_if_cancelled(cancelled);
  const QueryContext& context = inputs.context;
  const std::optional<Endpoint> start =
      snap_endpoint(context.nav, context.corridors.body(query.radius), query.start,
                    query.snap_distance.value_or(2 * query.radius));
  if (!start) return {TacticalStatus::kStartBlocked};

  const auto answer_with = [&](const CancelCheck& stop) {
    const tactics::TacticalContext tactical(inputs, query, *start, stop);
    TacticalAnswer answer = std::visit(
        [&](const auto& question) { return tactics::answer(tactical, question); }, query.question);
    if (!answer.options.empty()) answer.status = TacticalStatus::kFound;
    return answer;
  };
  return within_seconds(query.max_seconds, cancelled, answer_with)
      .value_or(TacticalAnswer{TacticalStatus::kOutOfBudget});
}

}  // namespace skulk
