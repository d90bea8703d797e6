#include "server/runtime/nav_context_factory.hpp"

#include "server/engine/level/predicted_visibility.hpp"

namespace skulk {

StepInputs NavContextFactory::in(const Snapshot& snapshot, const CancelCheck& cancelled) {
  std::erase_if(believed_, [](const auto& entry) { return entry.second.expired(); });
  const auto nav_context_of = [&](const NavGroupKey& key) -> NavContextPtr {
    throw_if_cancelled(cancelled);
    if (snapshot.level().nav_data(key.profile.layer) == nullptr) return nullptr;
    const PredictedVisibility prediction = prediction_of(snapshot, key, cancelled);
    return std::make_shared<const AgentNavContext>(prediction.still, prediction.moving, key.profile,
                                                   snapshot.revision().total_level_changes());
  };
  const Revision& revision = snapshot.revision();
  return {{revision.total_changes(), revision.total_level_changes(), perception_.belief_change()},
          nav_context_of};
}

PredictedVisibility NavContextFactory::prediction_of(const Snapshot& snapshot,
                                                     const NavGroupKey& key,
                                                     const CancelCheck& cancelled) {
  const ObserverFilter& observer_filter = key.profile.observer_filter;
  Belief belief;
  if (key.own_team)
    belief = perception_.belief_of(*key.own_team, crowd_.pool(), snapshot.level().origin());
  if (!key.has_tree) belief = {.own = std::move(belief.own)};
  if (key.own_team && !key.own_team->empty() && !observer_filter.hide_from) {
    for (const auto& view : snapshot.visibility_field().views()) {
      if (view->observer().team == *key.own_team) belief.own.push_back(view->observer().id);
    }
    std::ranges::sort(belief.own);
  }
  if (belief.empty()) {
    if (key.timed) return snapshot.prediction(observer_filter, key.time_margin, cancelled);
    return {snapshot.exposure_data(observer_filter, cancelled),
            key.has_tree ? snapshot.forecast(observer_filter, key.time_margin) : nullptr};
  }
  PredictedVisibility prediction = snapshot.predict_from_belief(
      observer_filter, key.time_margin, belief, key.timed, believed_[key].lock(), cancelled);
  believed_[key] = prediction.still;
  return prediction;
}

}  // namespace skulk
