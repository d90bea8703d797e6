#include "server/engine/path/search/usable_links.hpp"

#include <algorithm>
#include <map>

namespace skulk {

UsableLinks::UsableLinks(const QueryContext& context, const Body& body,
                         std::vector<OffMeshArc> arcs, const CancelCheck& cancelled) {
  if (arcs.empty()) return;
  // The ends keep the links' own order, so that agents who pay other prices have equal ends.
  std::vector<Location> places;
  std::map<const Link*, std::uint32_t> next_ends;
  for (const OffMeshArc& arc : arcs) {
    if (next_ends.try_emplace(arc.link, places.size()).second)
      places.insert(places.end(), {arc.from.place, arc.to.place});
  }
  auto data = std::make_shared<Data>(Data{std::move(arcs)});
  std::ranges::stable_sort(data->arcs, {}, &OffMeshArc::cost);
  data->leaving.resize(places.size());
  for (const OffMeshArc& arc : data->arcs) {
    data->leaving[next_ends[arc.link]++] = &arc;
    data->entrances.add(arc.from.place.point);
    data->landings.add(arc.to.place.point);
    data->outruns = data->outruns || arc.outruns();
    const Rooms rooms{context.corridors.room(arc.from.place, body),
                      context.corridors.room(arc.to.place, body)};
    if (rooms.first != rooms.second) data->joined_rooms.insert(rooms);
  }
  data->ends = std::make_shared<const LinkEnds>(context, body, std::move(places), cancelled);
  data_ = std::move(data);
}

UsableLinks LinkCache::get(const QueryContext& context, double radius,
                           const CancelCheck& cancelled) const {
  const NavQuery& nav = context.nav;
  if (nav.overlay().links().empty()) return {};
  return entries_.get({&context.graph, radius, nav.profile().keys, nav.profile().filter}, [&] {
    return UsableLinks(context, context.corridors.body(radius),
                       usable_link_arcs(nav, radius, cancelled), cancelled);
  });
}

}  // namespace skulk
