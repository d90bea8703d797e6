#include "server/engine/tactics/advice.hpp"

#include "server/engine/tactics/questions.hpp"

namespace skulk {

TacticalAnswer advise(const Situation& situation, const TacticalQuery& query,
                      const CancelCheck& cancelled) {
  throw_if_cancelled(cancelled);
  const Scene& scene = situation.scene;
  const std::optional<End> start =
      place_end(scene.ground, scene.corridors.body(query.radius), query.start,
                query.snap_distance.value_or(2 * query.radius));
  if (!start) return {TacticalStatus::kStartBlocked};
  const tactics::Sortie sortie(situation, query, *start, cancelled);
  TacticalAnswer answer = std::visit(
      [&](const auto& question) { return tactics::answer(sortie, question); }, query.question);
  if (!answer.options.empty()) answer.status = TacticalStatus::kFound;
  return answer;
}

}  // namespace skulk
