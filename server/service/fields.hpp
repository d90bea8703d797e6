#pragma once

#include <fmt/core.h>

#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>

#include "server/engine/core/error.hpp"

/// Errors name their field relative to the argument at hand, and each caller adds its own part.
namespace skulk::service {

/// The place of a field within its message: "query", or "queries[3]" for an item of a list.
struct Place {
  std::string_view field;
  int index = -1;

  /// Turns "radius: ..." into "queries[3].radius: ...".
  [[nodiscard]] std::string locate(const Error& error) const {
    return index < 0 ? fmt::format("{}.{}", field, error.what())
                     : fmt::format("{}[{}].{}", field, index, error.what());
  }
};

/// Returns `work()`, and adds `place` to any error that names a field.
template <typename Work>
auto within(Place place, const Work& work) {
  try {
    return work();
  } catch (const InvalidInput& error) {
    throw InvalidInput(place.locate(error));
  } catch (const NotFound& error) {
    throw NotFound(place.locate(error));
  } catch (const LimitExceeded& error) {
    throw LimitExceeded(place.locate(error));
  }
}

inline void require(bool is_set, std::string_view field) {
  if (!is_set) throw InvalidInput(fmt::format("{}: is required", field));
}

/// Returns `value`. For where the engine would not check, or would read infinity as "unset".
inline double finite(double value, std::string_view field) {
  if (std::isfinite(value)) return value;
  throw InvalidInput(fmt::format("{}: must be finite, is {}", field, value));
}

inline void check_count(std::size_t count, std::size_t limit, std::string_view field) {
  if (count > limit) {
    throw LimitExceeded(fmt::format("{}: has {} items, the limit is {}", field, count, limit));
  }
}

}  // namespace skulk::service
