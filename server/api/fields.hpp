#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "server/engine/core/error.hpp"
#include "server/engine/level/limits.hpp"

/// Errors name their field relative to the argument at hand, and each caller adds its own part.
namespace skulk::service {

/// The place of a field within its message: "query", or "queries[3]" for an item of a list.
struct Place {
  std::string_view field;
  int index = -1;

  /// Turns the field "radius" into "queries[3].radius".
  [[nodiscard]] Fault locate(const Fault& fault) const {
    return index < 0 ? fault.within(field) : fault.within(fmt::format("{}[{}]", field, index));
  }
};

/// Returns `work()`, and adds `place` to any error that names a field.
template <typename Work>
auto within(Place place, const Work& work) {
  return restated([&](const Fault& fault) { return place.locate(fault); }, work);
}

/// Runs `work` for an item that may fail alone, and returns what is wrong with it, if anything.
template <typename Work>
[[nodiscard]] std::optional<Fault> fault_of(Place place, const Work& work) {
  try {
    work();
    return std::nullopt;
  } catch (const InputError& error) {
    return place.locate(error.fault());
  }
}

/// Gives the result of a query or a probe its `error` and its `error_field`.
template <typename Result>
void write(const Fault& fault, Result* out) {
  out->set_error(fault.message());
  out->set_error_field(fault.field);
}

inline void require(bool is_set, std::string_view field) {
  if (!is_set) throw InvalidInput(field, "is required");
}

template <typename Message>
void require_ends(const Message& message) {
  require(message.has_from(), "from");
  require(message.has_to(), "to");
}

/// Checks an id that the engine never sees.
inline void check_id_size(std::string_view id, std::string_view field = "id") {
  if (id.size() <= limits::kIdBytes) return;
  throw InvalidInput(field,
                     fmt::format("has {} bytes, the limit is {}", id.size(), limits::kIdBytes));
}

/// Returns `value` if finite. Use where the engine does not check, or takes infinity for "unset".
inline double finite(double value, std::string_view field) {
  if (std::isfinite(value)) return value;
  throw InvalidInput(field, fmt::format("must be finite, is {}", value));
}

inline void check_count(std::size_t count, std::size_t limit, std::string_view field,
                        std::string_view noun = "items") {
  if (count > limit) {
    throw LimitExceeded(field, fmt::format("has {} {}, the limit is {}", count, noun, limit));
  }
}

}  // namespace skulk::service
