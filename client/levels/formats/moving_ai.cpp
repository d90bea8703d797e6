#include "client/levels/formats/moving_ai.hpp"

#include <fmt/format.h>

#include <string>

#include "client/levels/formats/lines.hpp"
#include "client/levels/text.hpp"

namespace skulk::levels {
namespace {

constexpr std::string_view kFree = ".GSgs";
constexpr std::string_view kBlocked = "@OTWotw";

void read_side(const Lines& lines, std::string_view name, std::string_view text, int& cells) {
  if (cells != 0) lines.fail(fmt::format("{} is given twice", name));
  cells = lines.whole_number(text, name, 1, kMaxGridSide);
}

CellMask read_header(Lines& lines) {
  CellMask mask;
  while (true) {
    const std::string_view line = lines.next();
    if (line.empty()) lines.fail("the file ends before the line \"map\"");
    const std::string key = lower_case(line.substr(0, line.find_first_of(" \t")));
    const std::string_view value = trimmed(line.substr(key.size()));
    if (key == "map" && value.empty()) break;
    if (key == "height") {
      read_side(lines, key, value, mask.height);
    } else if (key == "width") {
      read_side(lines, key, value, mask.width);
    } else if (key != "type") {
      lines.fail(
          fmt::format("a Moving AI header has type, height, width and map, not {}", excerpt(line)));
    }
  }
  if (mask.height == 0) lines.fail("the header has no height");
  if (mask.width == 0) lines.fail("the header has no width");
  return mask;
}

void read_row(const Lines& lines, std::string_view row, CellMask& mask) {
  for (std::size_t x = 0; x < row.size(); ++x) {
    const bool blocked = kBlocked.find(row[x]) != std::string_view::npos;
    if (!blocked && kFree.find(row[x]) == std::string_view::npos) {
      lines.fail(fmt::format("cell {} is {:?}, which is neither free (.GS) nor blocked (@OTW)",
                             x + 1, row.substr(x, 1)));
    }
    mask.blocked.push_back(blocked);
  }
  if (std::ssize(row) != mask.width) {
    lines.fail(fmt::format("the row has {} cells, and the width is {}", row.size(), mask.width));
  }
}

}  // namespace

CellMask parse_moving_ai(std::string_view text) {
  Lines lines(text);
  CellMask mask = read_header(lines);
  for (int y = 0; y < mask.height; ++y) {
    const std::string_view row = lines.next();
    if (row.empty()) lines.fail(fmt::format("the file ends after {} of {} rows", y, mask.height));
    read_row(lines, row, mask);
  }
  if (!lines.next().empty()) {
    lines.fail(fmt::format("there are more rows than the height of {}", mask.height));
  }
  return mask;
}

}  // namespace skulk::levels
