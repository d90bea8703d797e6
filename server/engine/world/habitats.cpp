#include "server/engine/world/habitats.hpp"

#include "server/engine/timed/forecast.hpp"
#include "server/engine/world/prospect.hpp"

namespace skulk {

Surroundings Habitats::in(const Snapshot& snapshot) {
  std::erase_if(imagined_, [](const auto& entry) { return entry.second.expired(); });
  const auto habitat_of = [this, &snapshot](const NicheKey& key) -> HabitatPtr {
    const Layer layer = key.profile.layer;
    const Terrain* terrain = snapshot.level().terrain(layer);
    if (terrain == nullptr) return nullptr;
    const Prospect prospect = prospect_of(snapshot, key);
    const ShadingPtr& light = prospect.still;
    const auto sees = [light, origin = snapshot.level().origin()](Vec2 from, Vec2 to) {
      return !light->stage()->sight_ray(from + origin, to + origin, Stance::kStanding).hit;
    };
    return std::make_shared<const Habitat>(*terrain, light->stage()->overlay(), light->lighting(),
                                           light->exposures(layer), key.profile, sees,
                                           prospect.moving ? prospect.moving->cautious() : nullptr);
  };
  const Revision& revision = snapshot.revision();
  return {{revision.change, revision.level_change, vigil_.belief_change()}, habitat_of};
}

Prospect Habitats::prospect_of(const Snapshot& snapshot, const NicheKey& key) {
  const Outlook& outlook = key.profile.outlook;
  if (!key.led_team)
    return key.timed ? snapshot.prospect(outlook) : Prospect{snapshot.shading(outlook)};
  const Belief belief = vigil_.belief_of(*key.led_team, crowd_.roll(), snapshot.level().origin());
  if (belief.empty()) {
    return key.timed ? snapshot.prospect(outlook)
                     : Prospect{snapshot.shading(outlook), snapshot.forecast(outlook)};
  }
  Prospect prospect = snapshot.imagine(outlook, belief, key.timed, imagined_[key].lock());
  imagined_[key] = prospect.still;
  return prospect;
}

}  // namespace skulk
