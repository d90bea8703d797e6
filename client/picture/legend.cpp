#include "client/picture/legend.hpp"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace skulk::picture {
namespace {

constexpr double kRowHeight = 26;
constexpr double kSampleHeight = 14;
constexpr double kBeforeName = 6;
constexpr double kAfterName = 16;
constexpr double kLongestBar = 100;

}  // namespace

double round_below(double most) {
  const double power = std::pow(10, std::floor(std::log10(most)));
  return power * (most >= 5 * power ? 5 : most >= 2 * power ? 2 : 1);
}

void Legend::add(const std::string& name, Sample sample, double sample_width) {
  const double width = sample_width + kBeforeName + ruler_.text_width(name);
  if (next_.x > 0 && next_.x + width > width_) next_ = {0, next_.y + kRowHeight};
  entries_.push_back({name, std::move(sample), sample_width, next_});
  next_.x += width + kAfterName;
}

void Legend::add_scale_bar(double scale) {
  const double length = round_below(kLongestBar / scale);
  const auto bar = [](Canvas& canvas, Spot low, Spot high) {
    const double top = (low.y + high.y) / 2 - 2;
    const Line line{{low.x, top}, {low.x, top + 6}, {high.x, top + 6}, {high.x, top}};
    canvas.stroke({&line, 1}, {kInk, 1.5});
  };
  add(fmt::format("{:g} {}", length, length == 1 ? "unit" : "units"), bar, length * scale);
}

double Legend::height() const { return next_.y + kRowHeight; }

void Legend::draw(Canvas& canvas, Spot corner) const {
  for (const Entry& entry : entries_) {
    const double left = corner.x + entry.offset.x;
    const double right = left + entry.sample_width;
    const double middle = corner.y + entry.offset.y + kRowHeight / 2;
    entry.sample(canvas, {left, middle - kSampleHeight / 2}, {right, middle + kSampleHeight / 2});
    canvas.text({right + kBeforeName, middle}, entry.name, kInk, kWhite);
  }
}

}  // namespace skulk::picture
