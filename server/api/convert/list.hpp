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

/// Receives the id of an item that failed to convert, and its fault, such as at "set[2].position".
using OnFault = std::function<void(const std::string& id, Fault fault)>;

/// Runs `convert`. A fault goes to `on_fault` if that is set, and is thrown otherwise.
template <typename Convert>
void convert_item(Place place, const std::string& id, const OnFault& on_fault,
                  const Convert& convert) {
  if (!on_fault) {
    within(place, convert);
  } else if (auto fault = fault_of(place, convert)) {
    on_fault(id, std::move(*fault));
  }
}

/// Converts the items of the list `field`. A bad item throws, naming its index. With `on_fault`, a
/// bad item is reported there and left blank, so that later items keep their indices.
///
/// Checks the list's length against `most` first, before discs become outlines. The default is the
/// longest valid list in a level: obstacles that are all triangles.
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
