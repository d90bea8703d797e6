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

  BudgetLeft budget_left({query.max_seconds}, cancelled);
  const CancelCheck out_of_time = [&] { return !budget_left.has_time(); };
  try {
    throw_if_cancelled(out_of_time);
    const tactics::TacticalContext tactical(inputs, query, *start, out_of_time);
    TacticalAnswer answer = std::visit(
        [&](const auto& question) { return tactics::answer(tactical, question); }, query.question);
    if (!answer.options.empty()) answer.status = TacticalStatus::kFound;
    return answer;
  } catch (const Cancelled&) {
    if (!budget_left.ran_out()) throw;
    return {TacticalStatus::kOutOfBudget};
  }
}

}  // namespace skulk
