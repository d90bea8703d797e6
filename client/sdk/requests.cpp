#include "client/sdk/requests.hpp"

namespace skulk::sdk {

v1::Probe check_of(const v1::PathQuery& query, const v1::Path& path) {
  v1::Probe probe;
  probe.set_id(query.id());
  probe.set_radius(query.radius());
  if (query.has_sight_radius()) probe.set_sight_radius(query.sight_radius());
  probe.set_layer(query.layer());
  probe.set_stance(query.stance());
  *probe.mutable_keys() = query.keys();
  *probe.mutable_filter() = query.filter();
  if (query.has_hide_from()) *probe.mutable_hide_from() = query.hide_from();
  v1::PathCheckQuestion& check = *probe.mutable_path_check();
  *check.mutable_points() = path.points();
  *check.mutable_links() = path.links();
  if (query.has_stealth_weight()) check.set_stealth_weight(query.stealth_weight());
  return probe;
}

v1::PreviousPath as_previous(const v1::Path& path) {
  v1::PreviousPath previous;
  *previous.mutable_points() = path.points();
  *previous.mutable_links() = path.links();
  return previous;
}

}  // namespace skulk::sdk
