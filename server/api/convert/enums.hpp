#pragma once

#include <fmt/core.h>
#include <google/protobuf/generated_enum_reflection.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "server/engine/core/error.hpp"

namespace skulk::service {

/// Pairs the values of a proto's enum with the engine's. The first pair also stands for unset.
template <typename Wire, typename Value, std::size_t Count>
struct EnumTable {
  using Pair = std::pair<Wire, Value>;
  std::array<Pair, Count> pairs;

  /// Throws InvalidInput for an unknown number.
  [[nodiscard]] Value from_proto(Wire wire, std::string_view field) const {
    if (wire == Wire()) return pairs.front().second;
    const auto pair = std::ranges::find(pairs, wire, &Pair::first);
    if (pair != pairs.end()) return pair->second;
    throw InvalidInput(field, fmt::format("{} is not a value of {}", static_cast<int>(wire),
                                          google::protobuf::GetEnumDescriptor<Wire>()->name()));
  }

  [[nodiscard]] Wire to_proto(Value value) const {
    const auto pair = std::ranges::find(pairs, value, &Pair::second);
    return pair != pairs.end() ? pair->first : Wire();
  }
};

}  // namespace skulk::service
