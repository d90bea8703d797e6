#pragma once

#include <span>
#include <string>
#include <string_view>

#include "server/engine/core/error.hpp"
#include "server/engine/geometry/polygon.hpp"

/// Basic validation checks. Each throws an error that names `field`, rejects NaN, and builds no
/// text unless it throws.
namespace skulk::must {

void be_within(double value, double low, double high, std::string_view field);
/// Above 0, and at most `high`.
void be_positive(double value, double high, std::string_view field);
/// From 0 to the limit on coordinates.
void be_length(double value, std::string_view field);
void be_heading(double degrees);
/// `prefix` includes the trailing dot, as in "start.".
void be_point(Vec2 point, std::string_view prefix);
/// From `least` to `most` valid points.
void be_points(std::span<const Vec2> points, std::size_t least, std::size_t most,
               std::string_view field);
/// Every ring has at least 3 points, and the outline encloses some area.
void be_polygon(const Polygon& shape);
/// The length is from `least` bytes to the limit on ids.
void be_name(std::string_view name, std::string_view field, std::size_t least = 1);
void be_names(std::span<const std::string> names, std::string_view field, std::size_t least = 1);
/// Throws LimitExceeded.
void be_few(std::size_t count, std::size_t most, std::string_view field, std::string_view noun);

[[nodiscard]] Fault within_item(const Fault& fault, std::string_view field, std::size_t index);

/// Runs `work`, and prefixes the field of any error that it throws with `field[index]`.
template <typename Work>
void as_item(std::string_view field, std::size_t index, const Work& work) {
  restated([&](const Fault& fault) { return within_item(fault, field, index); }, work);
}

/// Calls `check(item)` for each item.
template <typename Items, typename Check>
void each(const Items& items, std::string_view field, const Check& check) {
  for (std::size_t i = 0; i < items.size(); ++i) as_item(field, i, [&] { check(items[i]); });
}

}  // namespace skulk::must
