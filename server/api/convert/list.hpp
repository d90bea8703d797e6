#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/api/convert/agent.hpp"
#include "server/api/convert/field.hpp"
#include "server/api/convert/level.hpp"
#include "server/api/convert/observer.hpp"
#include "server/api/convert/team.hpp"
#include "server/api/convert/tree.hpp"
#include "server/api/fields.hpp"

namespace skulk::service {

/// Takes the id of an item that does not convert, and its fault, as at "set[2].position".
using OnFault = std::function<void(const std::string& id, Fault fault)>;

/// Runs `convert`, whose fault goes to `on_fault` if there is one, and is thrown otherwise.
template <typename Convert>
void convert_item(Place place, const std::string& id, const OnFault& on_fault,
                  const Convert& convert) {
  if (!on_fault) {
    within(place, convert);
  } else if (auto fault = fault_of(place, convert)) {
    on_fault(id, std::move(*fault));
  }
}

/// Converts the items of the list `field`. A bad one throws, naming its index. With `on_fault`, it
/// is reported there and becomes a blank item, so that those after it keep their indices.
///
/// Its length is checked first, before discs become outlines. By default it is held to the longest
/// list of a level that can be valid, one of triangles.
template <typename Message>
[[nodiscard]] auto list_from_proto(const Repeated<Message>& messages, std::string_view field,
                                   const OnFault& on_fault = {},
                                   std::size_t most = limits::kObstaclePoints / 3) {
  check_count(messages.size(), most, field);
  std::vector<decltype(from_proto(messages[0]))> items(messages.size());
  for (int i = 0; i < messages.size(); ++i) {
    convert_item({field, i}, messages[i].id(), on_fault,
                 [&] { items[i] = from_proto(messages[i]); });
  }
  return items;
}

}  // namespace skulk::service
