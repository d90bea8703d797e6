#include "client/levels/formats/scen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "client/levels/bad_input.hpp"
#include "client/levels/formats/lines.hpp"
#include "client/levels/shapes/messages.hpp"
#include "client/levels/text.hpp"

namespace skulk::levels {
namespace {

constexpr std::size_t kScenFields = 9;

struct ScenLine {
  std::size_t number = 0;
  std::string map;  ///< In lower case, without folders or extension.
  Vec2 size, start, goal;
};

/// The map's name may hold spaces, so the numbers are counted from the end.
ScenLine read_scen_line(const Lines& lines, std::string_view line) {
  const std::vector<std::string_view> words = words_of(line);
  if (words.size() < kScenFields) {
    lines.fail(fmt::format(
        "needs {} fields (bucket, map, width, height, start x and y, goal x and y, length), has {}",
        kScenFields, words.size()));
  }
  const auto numbers = words.end() - 7;
  std::string_view map(words[1].begin(), numbers[-1].end());
  map.remove_prefix(map.find_last_of("/\\") + 1);
  ScenLine read{.number = lines.line_number(), .map = lower_case(map.substr(0, map.rfind('.')))};
  read.size = {lines.number(numbers[0], "the width"), lines.number(numbers[1], "the height")};
  read.start = {lines.number(numbers[2], "start x"), lines.number(numbers[3], "start y")};
  read.goal = {lines.number(numbers[4], "goal x"), lines.number(numbers[5], "goal y")};
  if (lines.number(numbers[6], "the length") < 0) lines.fail("the length is below 0");
  return read;
}

std::vector<ScenLine> read_scen_lines(std::string_view text) {
  Lines lines(text);
  const std::string header = lower_case(lines.next());
  const std::vector<std::string_view> words = words_of(header);
  if (words.size() != 2 || words[0] != "version" || lines.number(words[1], "the version") != 1) {
    lines.fail(fmt::format("needs \"version 1\" first, has {}", excerpt(header)));
  }
  std::vector<ScenLine> all;
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    all.push_back(read_scen_line(lines, line));
  }
  if (all.empty()) lines.fail("the file ends before its first query");
  return all;
}

}  // namespace

Queries parse_scen(std::string_view text, const ScenTarget& target) {
  std::vector<ScenLine> lines = read_scen_lines(text);
  if (std::ranges::count(lines, lines[0].map, &ScenLine::map) < std::ssize(lines)) {
    const std::string name = lower_case(target.name);
    std::erase_if(lines, [&](const ScenLine& line) { return line.map != name; });
    if (lines.empty()) throw BadInput("is for several maps, and none is " + excerpt(target.name));
  }
  Queries queries;
  const Vec2 offset{target.offset, target.offset};
  for (const ScenLine& line : lines) {
    if (target.grid_size && line.size != to_vec(*target.grid_size)) {
      fail_at_line(
          line.number,
          fmt::format("is for a map of {} x {} cells, and the level has {} x {}", line.size.x,
                      line.size.y, target.grid_size->x(), target.grid_size->y()));
    }
    v1::PathQuery& query = *queries.Add();
    *query.mutable_start() = to_message(line.start + offset);
    *query.mutable_goal() = to_message(line.goal + offset);
  }
  return queries;
}

}  // namespace skulk::levels
