#include "server/service/convert_profile.hpp"

#include "server/service/enums.hpp"

namespace skulk::service {
namespace {

constexpr EnumTable<v1::Layer, Layer, 3> kLayerTable{{{{v1::LAYER_GROUND, Layer::kGround},
                                                       {v1::LAYER_AIR, Layer::kAir},
                                                       {v1::LAYER_HUGE, Layer::kHuge}}}};

constexpr EnumTable<v1::Stance, Stance, 2> kStanceTable{
    {{{v1::STANCE_STANDING, Stance::kStanding}, {v1::STANCE_CROUCHED, Stance::kCrouched}}}};

}  // namespace

Layer from_proto(v1::Layer layer) { return kLayerTable.from_proto(layer, "layer"); }

Stance from_proto(v1::Stance stance) { return kStanceTable.from_proto(stance, "stance"); }

ObserverSet from_proto(const v1::ObserverSet& message) {
  return {from_proto(message.teams()), from_proto(message.observer_ids())};
}

Filter from_proto(const v1::Filter& message) {
  Filter filter{.exclude_tags = from_proto(message.exclude_tags())};
  for (const v1::TagPrice& price : message.prices()) {
    filter.prices.push_back({price.tag(), price.has_factor() ? price.factor() : 1, price.extra()});
  }
  return filter;
}

}  // namespace skulk::service
