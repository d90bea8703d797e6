#include "server/engine/world/habitats.hpp"

#include "server/engine/world/prospect.hpp"

namespace skulk {

Surroundings Habitats::in(const Snapshot& snapshot) {
  std::erase_if(imagined_, [](const auto& entry) { return entry.second.expired(); });
  const auto habitat_of = [this, &snapshot](const NicheKey& key) -> HabitatPtr {
    const Terrain* terrain = snapshot.level().terrain(key.profile.layer);
    if (terrain == nullptr) return nullptr;
    const Prospect prospect = prospect_of(snapshot, key);
    const ShadingPtr& light = prospect.still;
    const auto sees = [light, origin = snapshot.level().origin()](Vec2 from, Vec2 to) {
      return !light->stage()->sight_ray(from + origin, to + origin, Stance::kStanding).hit;
    };
    const auto scene_of = [light, profile = key.profile](const Ground& ground, double radius,
                                                         double sight_radius) {
      return light->scene(profile.layer, ground,
                          light->stage()->disc_of(profile, radius, sight_radius));
    };
    return std::make_shared<const Habitat>(*terrain->corridors, light->stage()->overlay(),
                                           key.profile, scene_of, sees, prospect.moving);
  };
  const Revision& revision = snapshot.revision();
  return {{revision.change, revision.level_change, vigil_.belief_change()}, habitat_of};
}

Prospect Habitats::prospect_of(const Snapshot& snapshot, const NicheKey& key) {
  const Outlook& outlook = key.profile.outlook;
  Belief belief;
  if (key.own_team)
    belief = vigil_.belief_of(*key.own_team, crowd_.roll(), snapshot.level().origin());
  if (!key.led) belief = {.own = std::move(belief.own)};
  if (key.own_team && !key.own_team->empty() && !outlook.hide_from) {
    for (const auto& view : snapshot.lighting().views()) {
      if (view->observer().team == *key.own_team) belief.own.push_back(view->observer().id);
    }
    std::ranges::sort(belief.own);
  }
  if (belief.empty()) {
    if (key.timed) return snapshot.prospect(outlook, key.time_margin);
    return {snapshot.shading(outlook),
            key.led ? snapshot.forecast(outlook, key.time_margin) : nullptr};
  }
  Prospect prospect =
      snapshot.imagine(outlook, key.time_margin, belief, key.timed, imagined_[key].lock());
  imagined_[key] = prospect.still;
  return prospect;
}

}  // namespace skulk
