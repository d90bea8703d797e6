#include "client/levels/formats/polygon_list.hpp"

#include <fmt/core.h>

#include <optional>
#include <string>
#include <vector>

#include "client/levels/formats/lines.hpp"
#include "client/levels/shapes/areas.hpp"
#include "client/levels/text.hpp"

namespace skulk::levels {
namespace {

class PolygonListReader {
 public:
  explicit PolygonListReader(std::string_view text) : lines_(text), line_(lines_.next()) {
    while (!line_.empty()) read_section();
    if (border_.empty()) lines_.fail("the file ends with no [BORDER]");
  }

  [[nodiscard]] v1::Environment level() const {
    v1::Environment level = level_with_floors(std::vector<Ring>{scaled(border_)});
    for (const Ring& obstacle : obstacles_) add_obstacle(level, scaled(obstacle));
    return level;
  }

 private:
  void read_section() {
    const std::string name = lower_case(line_);
    if (name == "[obstacle]") {
      obstacles_.push_back(read_ring());
    } else if (name == "[border]") {
      if (!border_.empty()) lines_.fail("[BORDER] is given twice");
      border_ = read_ring();
    } else if (name == "[scale]") {
      if (scale_) lines_.fail("[SCALE] is given twice");
      scale_ = lines_.number(lines_.next(), "the scale");
      if (*scale_ <= 0) lines_.fail(fmt::format("the scale must be above 0, is {}", *scale_));
      line_ = lines_.next();
    } else {
      lines_.fail(fmt::format("needs [SCALE], [BORDER] or [OBSTACLE], has {}", excerpt(line_)));
    }
  }

  Ring read_ring() {
    const std::size_t heading = lines_.line_number();
    Ring ring;
    for (line_ = lines_.next(); !line_.empty() && !line_.starts_with('['); line_ = lines_.next()) {
      const std::vector<std::string_view> words = words_of(line_);
      if (words.size() != 2) {
        lines_.fail(fmt::format("a point needs 2 numbers, has {}", excerpt(line_)));
      }
      ring.push_back({lines_.number(words[0], "x"), lines_.number(words[1], "y")});
    }
    if (ring.size() < 3) {
      fail_at_line(heading, fmt::format("the section needs 3 points, has {}", ring.size()));
    }
    return ring;
  }

  [[nodiscard]] Ring scaled(Ring ring) const {
    for (Vec2& point : ring) point = point * scale_.value_or(1);
    return ring;
  }

  Lines lines_;
  std::string_view line_;  ///< The next line to handle.
  std::optional<double> scale_;
  Ring border_;
  std::vector<Ring> obstacles_;
};

}  // namespace

v1::Environment parse_polygon_list(std::string_view text) {
  return PolygonListReader(text).level();
}

}  // namespace skulk::levels
