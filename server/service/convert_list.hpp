#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/service/convert_level.hpp"
#include "server/service/convert_observer.hpp"
#include "server/service/fields.hpp"

namespace skulk::service {

/// Takes the id of an item that does not convert, and its fault: "set[2].position: is required".
using OnFault = std::function<void(const std::string& id, std::string fault)>;

/// Converts the items of the list `field`. A bad one throws, naming its index. With `on_fault`, it
/// is reported there and becomes a blank item, so that those after it keep their indices.
template <typename Message>
[[nodiscard]] auto list_from_proto(const Repeated<Message>& messages, std::string_view field,
                                   const OnFault& on_fault = {}) {
  // The longest list that can be valid, of triangles. It is checked before discs become outlines.
  check_count(messages.size(), limits::kObstaclePoints / 3, field);
  std::vector<decltype(from_proto(messages[0]))> items(messages.size());
  for (int i = 0; i < messages.size(); ++i) {
    const auto convert = [&] { items[i] = from_proto(messages[i]); };
    if (!on_fault) {
      within({field, i}, convert);
    } else if (auto fault = fault_of({field, i}, convert)) {
      on_fault(messages[i].id(), std::move(*fault));
    }
  }
  return items;
}

}  // namespace skulk::service
